import { realpath } from "node:fs/promises";
import { z } from "zod";
import type { ConfigOf } from "@/lib/model/runners";
import { startProcess } from "@/server/execution/process/run";
import { withDeadline } from "../deadline";
import { environmentOf } from "../environment";
import { parseJson } from "../json-lines";
import { programOf } from "../programs";
import type { TurnRequest } from "../runner";

const LIST_MS = 15_000;
const LIST_LENGTH = 1_000_000;
const serverList = z.array(z.object({ name: z.string() })).catch([]);

/** A JSON string is also a TOML string. */
const quoted = (text: string): string => JSON.stringify(text);

/** The arguments of `codex exec`, up to the prompt or `resume`. */
export async function argumentsOf(config: ConfigOf<"codex">, turn: TurnRequest): Promise<string[]> {
  const cwd = await realpath(turn.cwd);
  // A worktree would otherwise inherit whatever trust the user gave to its repository.
  const trust = ["-c", `projects={${quoted(cwd)}={trust_level="${config.projectSettings ? "trusted" : "untrusted"}"}}`];
  const theirs = await configuredServers(config, turn, trust);
  // Codex merges two servers of one name, and the user may have added Loopboard with a token of their own.
  const name = theirs.includes("loopboard") ? "loopboard_turn" : "loopboard";
  const off = theirs.filter((server) => !config.projectSettings || server === "loopboard");
  const access = 'bearer_token_env_var="LOOPBOARD_TOKEN",required=true,default_tools_approval_mode="approve"';
  const servers = [
    ...off.map((server) => `${quoted(server)}={enabled=false}`),
    ...(turn.mcp ? [`${name}={url=${quoted(turn.mcp.url)},${access}}`] : []),
  ];
  const sandboxChosen = config.args?.some((arg) => /^(-s|--sandbox|--dangerously-bypass-approvals)/.test(arg));
  return [
    ...["exec", "--json", "--skip-git-repo-check", "-c", "approval_policy=never"],
    ...["-c", "features.unbounded_connection_retries=false"],
    // Without --cd, a resumed thread goes back to its first worktree.
    ...["--cd", cwd],
    // Its own sandbox cannot start inside Loopboard's.
    ...(sandboxChosen ? [] : ["--sandbox", turn.sandbox.confined ? "danger-full-access" : "workspace-write"]),
    ...trust,
    ...(config.projectSettings ? [] : ["-c", "features.plugins=false", "-c", "features.apps=false"]),
    ...["-c", `mcp_servers={${servers.join(",")}}`],
    ...(config.model ? ["--model", config.model] : []),
    ...(config.args ?? []),
  ];
}

async function configuredServers(config: ConfigOf<"codex">, turn: TurnRequest, trust: string[]): Promise<string[]> {
  const { child, ended } = startProcess({
    file: programOf(config),
    // A plugin's servers are in no settings file, so they cannot be switched off by name.
    args: ["mcp", "list", "--json", "-c", "features.plugins=false", ...trust],
    cwd: turn.cwd,
    env: environmentOf(config, { env: {} }),
    launcher: turn.sandbox.launcher,
    tag: turn.tag,
    signal: withDeadline(turn.signal, LIST_MS),
  });
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    if (output.length < LIST_LENGTH) output += text;
  });
  child.stderr.resume();
  child.stdin.end();
  await ended;
  return serverList.parse(parseJson(output)).map(({ name }) => name);
}
