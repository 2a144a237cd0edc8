import { realpathSync } from "node:fs";
import { appendFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import which from "which";
import { messageOf } from "@/lib/core/text";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { publicUrlOf } from "@/server/auth/guard";
import { defaultDataDir, runningServer } from "@/server/base/data-folder";
import { packageRoot } from "@/server/base/package";
import { readSettings } from "@/server/base/settings";
import { allowedEnvironment } from "@/server/execution/process/environment";
import type { Manager, ServiceState } from "./managers";

export interface InstallOptions {
  port: number;
  host: string;
  publicUrl?: string;
  data?: string;
  env?: string[];
}

export interface ServiceStatus {
  ok: boolean;
  state: ServiceState | "not installed";
  manager: string;
  file: string;
  dataDir: string | null;
  logFile: string | null;
  url: string | null;
  signIn: string | null;
  notes: string[];
}

const START_MS = 30_000;
const envFileIn = (dataDir: string): string => join(dataDir, "service.env");
const logFileIn = (dataDir: string): string => join(dataDir, "service.log");
const textOf = (file: string): Promise<string | null> => readFile(file, "utf8").catch(() => null);

const MARK = "Written by loopboard service install, for the data folder ";
/** An XML comment may not hold two hyphens in a row. */
const markOf = (dataDir: string): string => MARK + encodeURI(dataDir).replaceAll("--", "-%2D");

/** Null where no service is installed. A file that a person wrote is never touched. */
async function installedDataDir({ file }: Manager): Promise<string | null> {
  const text = await textOf(file);
  if (text === null) return null;
  const encoded = new RegExp(`${MARK}(\\S+)`).exec(text)?.[1];
  return encoded ? decodeURI(encoded) : refuse("illegal_move", `Loopboard did not write ${file}. Move it away first.`);
}

/** These belong to one terminal or one log-in, or the system sets them. */
const OF_SESSION = /^(PATH|HOME|USER|LOGNAME|TERM|TMPDIR|XDG_(?!\w+_(HOME|DIRS)$)\w+|LOOPBOARD_(TOKEN|URL))$/;
/** Keys, and where they go: without its gateway's address, a key would be sent to the provider. */
const OF_ACCOUNT = /_(API_KEY|AUTH_TOKEN|OAUTH_TOKEN|BASE_URL)$|^(GH|GITHUB)_((ENTERPRISE_)?TOKEN|HOST)$/;
const LOGIN_FOLDERS = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GH_CONFIG_DIR"];

/** How to find tools, and Loopboard's settings. A key is written to disk only if a person names it. */
function variablesFor(named: string[]): Record<string, string> {
  const missing = named.find((name) => !/^[a-z_]\w*$/i.test(name) || process.env[name] === undefined);
  if (missing !== undefined) {
    const name = missing.split("=")[0];
    refuseField("--env", `Give only the name of a variable that is set in this shell. Export ${name} first.`);
  }
  const settings = Object.keys(process.env).filter((name) => name.startsWith("LOOPBOARD_"));
  const usual = [...Object.keys(allowedEnvironment(LOGIN_FOLDERS)), ...settings].filter(
    (name) => /^\w+$/.test(name) && !OF_SESSION.test(name),
  );
  return Object.fromEntries([...usual, ...named].map((name) => [name, process.env[name] ?? ""]));
}

/** systemd and sh read this alike. */
const assignments = (variables: Record<string, string>): string =>
  Object.entries(variables)
    .map(([name, value]) => `${name}="${value.replace(/["\\$`]/g, "\\$&")}"\n`)
    .join("");

/** Homebrew removes a version's own folder when it upgrades, and keeps the link to it. */
function nodeProgram(): string {
  const linked = process.execPath.includes("/Cellar/") && which.sync("node", { nothrow: true });
  return linked && realpathSync(linked) === process.execPath ? linked : process.execPath;
}

export async function statusOf(manager: Manager): Promise<ServiceStatus> {
  const dataDir = await installedDataDir(manager);
  const status = { manager: manager.name, file: manager.file, dataDir, logFile: null, url: null, signIn: null };
  if (!dataDir)
    return { ok: false, state: "not installed", ...status, notes: ["Install it: loopboard service install"] };
  const [state, logFile, other] = [await manager.state(), logFileIn(dataDir), runningServer(dataDir)];
  const printed = ((await textOf(logFile)) ?? "").trimEnd().split("\n");
  const url = (state === "running" && other?.url) || null;
  const link = printed.findLast((line) => line.startsWith("Sign in: "))?.replace("Sign in: ", "");
  const notes = [
    state === "failing" && `Its log ends:\n${printed.slice(-5).join("\n")}`,
    state !== "running" &&
      other &&
      `Another server (process ${other.pid}) has this data folder. Stop that one, and run: loopboard service install`,
    manager.advice(),
  ].flatMap((note) => note || []);
  return { ok: url !== null, state, ...status, logFile, url, signIn: (url && link) || null, notes };
}

/** Waits for as long as the service runs and has not said where. */
async function started(manager: Manager, logFile: string, logged: number): Promise<void> {
  for (const end = Date.now() + START_MS; Date.now() < end; ) {
    await sleep(300);
    if (/^(Sign in: |Loopboard is standing by)/m.test((await textOf(logFile))?.slice(logged) ?? "")) return;
    if ((await manager.state()) !== "running") return;
  }
}

export async function install(manager: Manager, options: InstallOptions): Promise<ServiceStatus> {
  const { port, host, publicUrl, env = [] } = options;
  // What would stop the server is said here, and not in a log.
  const settings = readSettings();
  publicUrlOf(host, publicUrl ?? settings.LOOPBOARD_PUBLIC_URL);
  if (port === 0) refuseField("--port", "A service needs a port that stays the same.");
  if (packageRoot.includes("/_npx/")) refuse("illegal_move", "npx may remove this copy. Install Loopboard first.");
  const before = await installedDataDir(manager);
  const dataDir = resolve(options.data ?? before ?? defaultDataDir());
  const flags = [
    "--no-open",
    "--port",
    String(port),
    "--host",
    host,
    ...(publicUrl ? ["--public-url", publicUrl] : []),
  ];
  const command = [nodeProgram(), join(packageRoot, "bin", "loopboard.js"), "serve", ...flags, "--data", dataDir];
  const path = [...new Set([...(process.env.PATH ?? "").split(delimiter), dirname(process.execPath)])]
    .filter(isAbsolute)
    .join(delimiter);
  if (/\p{Cc}/u.test([...command, path].join(""))) refuse("invalid", "A path or an option holds a control character.");
  const variables = variablesFor(env);
  const [envFile, logFile] = [envFileIn(dataDir), logFileIn(dataDir)];
  const isTaken = runningServer(dataDir) !== null && !(before === dataDir && (await manager.state()) === "running");

  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await rm(envFileIn(before ?? dataDir), { force: true });
  await writeFile(envFile, assignments(variables), { mode: 0o600 });
  await appendFile(logFile, "", { mode: 0o600 });
  await mkdir(dirname(manager.file), { recursive: true });
  await writeFile(manager.file, manager.render({ command, path, envFile, logFile, mark: markOf(dataDir) }), {
    mode: 0o644,
  });
  const logged = (await textOf(logFile))?.length ?? 0;
  try {
    await manager.enable();
    if (!isTaken) await manager.start();
  } catch (error) {
    const remedy = `Run this again in a session that has ${manager.name}, or undo it with: loopboard service uninstall`;
    throw new Error(`${manager.file} is written, but was not started. ${messageOf(error)}\n${remedy}`);
  }
  if (!isTaken) await started(manager, logFile, logged);
  const status = await statusOf(manager);
  const keys = Object.keys(process.env).filter((name) => OF_ACCOUNT.test(name) && !(name in variables));
  if (keys.length > 0)
    status.notes.push(`It does not get ${keys.join(", ")}. If it needs one, install it again with --env NAME.`);
  return status;
}

/** Returns what to tell the person. The data stays. */
export async function uninstall(manager: Manager): Promise<string> {
  const dataDir = await installedDataDir(manager);
  if (!dataDir) return "No service is installed.";
  // With no manager to ask there is nothing to stop, and the file must still go.
  await manager.disable().catch(async (error) => {
    if ((await manager.state()) === "running") throw error;
  });
  for (const file of [manager.file, envFileIn(dataDir)]) await rm(file, { force: true });
  await manager.forget().catch(() => {});
  return `The service is removed. Its data stays in ${dataDir}`;
}
