import { existsSync } from "node:fs";
import { mkdir, mkdtemp } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { isWithin, outsidePaths } from "@/lib/core/shell";
import { describeLack } from "@/lib/decisions/leases/sandbox";
import { refuse } from "@/lib/messages/refusal";
import type { SandboxPolicy } from "@/lib/model/sandbox";
import type { Workspace } from "@/lib/model/settings";
import { defaultDataDir, defaultWorkerDir } from "@/server/base/data-folder";
import { digest } from "@/server/base/digest";
import { type Host, workDirOf } from "@/server/base/host";
import { fromHome, realPath, removeWhole } from "@/server/execution/files";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { type Launcher, runProcess } from "@/server/execution/process/run";
import type { Client } from "@/server/execution/runners/common/runner";
import { sandboxAvailability } from "./availability";
import { cacheVariables, LINK_SCRIPT, makeCache, missingLinks } from "./caches";
import {
  type ClientHome,
  clientSessionFolder,
  clientSessionsRoot,
  openClientHome,
  otherClientsFiles,
} from "./client-home";
import { confine } from "./confine";
import { canBeHeld, credentials, runtimeFolders, SETUP_LOGIN, searchPath } from "./places";
import { type Rule, rulesFor } from "./rules";

type Machine = Pick<Host, "dataDir" | "workDir" | "processTag">;

/** Whose command it is, and so what it may reach. */
export interface Confinement {
  /** Turns have one package cache and checks another. Only `hidden` reads what the hidden check names. */
  purpose: "turn" | "check" | "hidden";
  /** The folder that it may write. It may start in one below. */
  root: string;
  workspace: Workspace | null;
  policy: SandboxPolicy;
  /** It is the goal's set-up command. */
  setup?: boolean;
  /** It may not read the repository's objects. */
  blind?: boolean;
  /** Folders of Loopboard's own that it may read. */
  read?: string[];
  /** The agent clients that it runs, and a name under which their sessions last from turn to turn. */
  clients?: { own: Client[]; session?: string };
}

export interface Sandbox {
  /** False where the sandbox is off, and for the sample on a machine that has none. */
  confined: boolean;
  /** A folder that only its commands can reach, under the same path inside and outside. */
  scratch: string;
  /** The variables that it sets. */
  variables: Record<string, string>;
  launcher: Launcher;
  /** Call it once its processes are gone. */
  close(): Promise<void>;
}

/** Holds every command's scratch folder. */
export const scratchRoot = ({ workDir }: Pick<Host, "workDir">): string => join(workDir, "tmp");

export const removeScratch = (folder: string): Promise<void> => removeWhole(folder).catch(() => {});

/** Later rules win over earlier ones for the same path. */
function rulesOf(host: Machine, confinement: Confinement, own: { read: string[]; write: string[] }): Rule[] {
  const { purpose, root, workspace, policy, setup, read = [], clients } = confinement;
  const needed = [root, host.dataDir, ...(workspace?.checkout ? [workspace.checkout] : [])];
  const holding = (paths: string[]): Rule[] => rulesFor("hide", paths).filter(({ path }) => canBeHeld(path, needed));
  const home = realPath(homedir()) ?? homedir();
  const secret = rulesFor("hide", [
    ...credentials(),
    ...runtimeFolders(),
    ...otherClientsFiles(clients?.own ?? []),
    ...(setup ? [] : [SETUP_LOGIN]),
  ]).filter(({ path }) => ![home, realPath("/tmp") ?? "/tmp"].some((common) => isWithin(common, path)));
  const otherInstalls = [defaultDataDir(), defaultWorkerDir()].flatMap((folder) => [folder, workDirOf(folder)]);
  const data = rulesFor("hide", [host.dataDir, host.workDir, ...otherInstalls, clientSessionsRoot()]);
  // Any member can name a path in a check, so that opens only what a hidden check closed.
  const isOpenable = ({ path }: Rule): boolean => ![...secret, ...data].some((rule) => isWithin(path, rule.path));
  const shared = rulesFor("read", policy.shared).filter(isOpenable);
  const held = holding(policy.held).filter(({ path }) => !shared.some((rule) => rule.path === path));
  const ownHeld = purpose === "hidden" ? rulesFor("read", policy.held).filter(isOpenable) : [];
  const history =
    workspace && !confinement.blind ? ["objects", "lfs/objects"].map((name) => join(workspace.gitDir, name)) : [];
  return [
    ...holding(policy.heldElsewhere).filter(({ path }) => !ownHeld.some((rule) => isWithin(path, rule.path))),
    ...secret,
    ...rulesFor("read", policy.read),
    ...rulesFor("write", policy.write),
    ...(purpose === "hidden" ? ownHeld : held),
    ...shared,
    ...data,
    ...rulesFor("read", [...history, join(host.dataDir, "sample"), ...read, ...own.read]),
    ...rulesFor("write", [root, ...own.write]),
  ];
}

/** fnm, for one, puts a link in the session's folder on the PATH. */
function reachablePath(): Record<string, string> {
  const isHidden = (entry: string): boolean => runtimeFolders().some((folder) => isWithin(entry, folder));
  const entries = process.env.PATH?.split(delimiter) ?? [];
  if (!entries.some(isHidden)) return {};
  return { PATH: entries.map((entry) => (isHidden(entry) && realPath(entry)) || entry).join(delimiter) };
}

async function enclose(
  host: Machine,
  confinement: Confinement,
  { program, scratch, homes, command }: { program: string; scratch: string; homes: ClientHome[]; command: string },
): Promise<Pick<Sandbox, "launcher" | "variables">> {
  const { purpose, root, workspace, policy } = confinement;
  const cache = join(host.workDir, "caches", purpose === "turn" ? "turns" : "checks");
  makeCache(cache);
  // What does not exist yet cannot be hidden, and another card's client may start at any moment.
  const toMake = [clientSessionsRoot(), ...policy.write.map(fromHome)].filter((path) => !existsSync(path));
  await Promise.all(toMake.map((path) => mkdir(path, { recursive: true }).catch(() => {})));
  const writable = homes.flatMap((home) => home.writable);
  const rules = rulesOf(host, confinement, {
    read: homes.map((home) => home.readable),
    write: [scratch, cache, ...writable],
  });
  const named = [...policy.read, ...policy.held, ...policy.shared, ...outsidePaths(command)];
  const needed = [homedir(), workspace?.checkout ?? [], searchPath()].flat();
  const inUse = [...needed, ...named].flatMap((path) => realPath(path) ?? []);
  const confined = confine(program, { scratch, rules, inUse, keychain: homes.length > 0 });
  const variables = Object.assign(cacheVariables(cache, root), reachablePath(), ...homes.map((home) => home.variables));
  const launcher: Launcher = (launch) => confined({ ...launch, env: { ...launch.env, ...variables } });

  const links = missingLinks(cache).flat();
  if (links.length > 0) {
    await runProcess({
      file: "/bin/sh",
      args: ["-c", LINK_SCRIPT, "sh", ...links],
      cwd: root,
      env: { ...allowedEnvironment(), PATH: "/usr/bin:/bin" },
      launcher: confined,
      tag: `${host.processTag}/links`,
      timeoutMs: 60_000,
    });
  }
  return { launcher, variables };
}

/**
 * Prepares a sandbox for one check, or for all the commands of one turn. Refuses where none can start: only
 * LOOPBOARD_SANDBOX=off and the sample run without. `command` is what will run, where that is known.
 */
export async function openSandbox(
  host: Machine,
  confinement: Confinement,
  { command = "", parent = scratchRoot(host) } = {},
): Promise<Sandbox> {
  const availability = await sandboxAvailability();
  if (availability.state === "missing" && !confinement.policy.sample) {
    refuse("unavailable", describeLack(availability));
  }
  await mkdir(parent, { recursive: true, mode: 0o700 });
  const scratch = await mkdtemp(`${parent}/`);
  const homes: ClientHome[] = [];
  const close = async (): Promise<void> => {
    await Promise.all(homes.map((home) => home.close()));
    await removeScratch(scratch);
  };
  try {
    if (availability.state !== "on") {
      // A client's own sandbox lets it write to TMPDIR, and so to the writeback file.
      const variables = { TMPDIR: scratch };
      const launcher: Launcher = (launch) => ({ ...launch, env: { ...launch.env, ...variables } });
      return { confined: false, scratch, variables, launcher, close };
    }
    const { own = [], session } = confinement.clients ?? {};
    for (const client of own) {
      const sessions = session ? await clientSessionFolder(digest(host.dataDir, session)) : scratch;
      homes.push(await openClientHome(client, sessions, scratch));
    }
    const enclosed = await enclose(host, confinement, { program: availability.program, scratch, homes, command });
    return { confined: true, scratch, close, ...enclosed };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function inSandbox<Value>(
  host: Machine,
  confinement: Confinement,
  command: string,
  task: (sandbox: Sandbox) => Promise<Value>,
): Promise<Value> {
  const sandbox = await openSandbox(host, confinement, { command });
  try {
    return await task(sandbox);
  } finally {
    await sandbox.close();
  }
}
