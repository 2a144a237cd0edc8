import { constants, existsSync } from "node:fs";
import { access, readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "@/lib/core/text";
import { describeLack } from "@/lib/decisions/leases/sandbox";
import { english } from "@/lib/messages/render";
import { API_ROOT } from "@/lib/operations/declare";
import { packageRoot, pagesAreBuilt, version } from "@/server/base/package";
import { anyToken, type ClientOptions, dataDirOf, serverUrl } from "@/server/cli/client/connection";
import { call, send } from "@/server/cli/client/request";
import { isAtLeast, requireGit } from "@/server/execution/git/git";
import { findClients } from "@/server/execution/runners/registry";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";

const ANSWER_MS = 5000;

export interface Finding {
  name: string;
  /** A warning is about something that Loopboard can run without. */
  status: "ok" | "warning" | "failed";
  detail: string;
}

function fail(detail: string): never {
  throw new Error(detail);
}

async function node(): Promise<string> {
  const { engines } = JSON.parse(await readFile(join(packageRoot, "package.json"), "utf8"));
  const [found, oldest] = [process.versions.node, engines.node.replace(">=", "")];
  return isAtLeast(found, oldest) ? found : fail(`${found} is too old. Install Node ${oldest} or later.`);
}

async function sandbox(): Promise<Finding> {
  const availability = await sandboxAvailability();
  const name = "sandbox";
  if (availability.state === "missing") return { name, status: "failed", detail: english(describeLack(availability)) };
  return availability.state === "on"
    ? { name, status: "ok", detail: `${availability.program} refused a forbidden read and write.` }
    : { name, status: "warning", detail: "LOOPBOARD_SANDBOX is off, so agents and checks can reach all that you can." };
}

async function dataFolder(folder: string): Promise<string> {
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!(await stat(nearest)).isDirectory()) fail(`${nearest} is a file. Pass another --data.`);
  await access(nearest, constants.W_OK).catch(() => fail(`You may not write to ${nearest}. Pass another --data.`));
  return nearest === folder ? folder : `${folder} will be made at the first start.`;
}

async function pages(): Promise<string> {
  return pagesAreBuilt() ? "Built." : fail(`They are not built. Run \`npm run build\` in ${packageRoot}`);
}

async function server(options: ClientOptions): Promise<string> {
  const url = serverUrl(options);
  const health = await send(`${url}${API_ROOT}/health`, { signal: AbortSignal.timeout(ANSWER_MS) });
  const running = (health as { version: string }).version;
  return running === version ? url : fail(`${url} runs ${running}, and this command is ${version}. Restart it.`);
}

async function token(options: ClientOptions): Promise<string> {
  const connection = { token: anyToken(), url: serverUrl(options) };
  const { kind, name } = await call(connection, "whoami", {}, { signal: AbortSignal.timeout(ANSWER_MS) });
  return `You are ${name} (${kind}).`;
}

async function clients(): Promise<string> {
  const found = (await findClients()).map((client) => `${client.label} ${client.version ?? "(version unknown)"}`);
  return found.join(", ") || fail("None is on PATH. Install Claude Code, Codex or an ACP client, or use a model API.");
}

function check(name: string, result: Promise<string>, otherwise: Finding["status"] = "failed"): Promise<Finding> {
  return result.then(
    (detail) => ({ name, status: "ok", detail }),
    (error) => ({ name, status: otherwise, detail: messageOf(error) }),
  );
}

export async function checkUp(
  options: ClientOptions,
  expects: { server: boolean; token: boolean },
): Promise<Finding[]> {
  const reached = await check("server", server(options), expects.server ? "failed" : "warning");
  const unchecked: Finding = { name: "token", status: "warning", detail: "It cannot be checked without the server." };
  return Promise.all([
    check("node", node()),
    check("git", requireGit()),
    sandbox().catch((error): Finding => ({ name: "sandbox", status: "failed", detail: messageOf(error) })),
    check("data", dataFolder(dataDirOf(options))),
    check("pages", pages()),
    reached,
    reached.status === "ok" ? check("token", token(options), expects.token ? "failed" : "warning") : unchecked,
    check("clients", clients(), "warning"),
  ]);
}
