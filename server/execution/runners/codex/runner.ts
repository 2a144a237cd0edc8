import { realpath } from "node:fs/promises";
import { z } from "zod";
import { tryJson } from "@/lib/core/json";
import { say } from "@/lib/messages/message";
import type { Fault } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import { fromHome } from "@/server/execution/files";
import { runProcess } from "@/server/execution/process/run";
import {
  briefing,
  type ClientTurn,
  resumeOrStart,
  startClient,
  withProgram,
} from "@/server/execution/runners/common/client";
import { faultOf } from "@/server/execution/runners/common/faults";
import { picturesToSend, withCaptions } from "@/server/execution/runners/common/pictures";
import {
  type Client,
  launchOf,
  type Program,
  type Runner,
  type TurnResult,
} from "@/server/execution/runners/common/runner";
import { lastWords, sessionId, tokenCount, usageEvent } from "@/server/execution/runners/common/usage";
import { accountOf } from "./account";
import { CodexMeter, codexMessage, eventsOf } from "./reader";

type Config = ConfigOf<"codex">;

const METER_MS = 500;
const OPEN_CALLS = 1000;

/** The thread, with the totals that the next turn's count starts from. */
const sessionSchema = z.object({
  thread: sessionId,
  tokens: z.object({ input: tokenCount, cached: tokenCount, output: tokenCount }),
});
type Session = z.infer<typeof sessionSchema>;

const client: Client = {
  id: "codex",
  agent: { name: "codex", runner: { kind: "codex" } },
  file: "codex",
  install: "`npm install -g @openai/codex`",
  signIn: say("runner.signIn.codex"),
  variables: "CODEX_HOME CODEX_API_KEY OPENAI_API_KEY OPENAI_BASE_URL".split(" "),
  files: () => ({
    folder: process.env.CODEX_HOME || fromHome("~/.codex"),
    settings:
      "config.toml *.config.toml .env AGENTS.md AGENTS.override.md hooks.json agents rules prompts skills plugins",
    logins: ["auth.json", ".credentials.json"],
    variables: (own) => ({ CODEX_HOME: own }),
  }),
  account: (env) => accountOf(client.files(), env),
};

const programOf = ({ path = client.file, args = [] }: Config): Program => ({ file: path, args, client });

export const runner: Runner<"codex"> = {
  kind: "codex",
  clients: [client],
  programOf,
  run: (config, request) =>
    withProgram(config, programOf(config), request, async (turn) => {
      const args = await argumentsOf(config, turn);
      const earlier = sessionSchema.safeParse(tryJson(turn.session ?? "")).data;
      return resumeOrStart(turn, earlier, (session) => runOnce(config, turn, args, session));
    }),
};

async function runOnce(config: Config, turn: ClientTurn, args: string[], earlier?: Session): Promise<TurnResult> {
  const meter = new CodexMeter(turn.sandbox.variables.CODEX_HOME ?? client.files().folder, earlier?.tokens, (used) =>
    turn.emit(usageEvent(used, config.prices)),
  );
  const pictures = picturesToSend(turn, earlier !== undefined);
  const openCalls = new Set<string>();
  let thread: string | undefined;
  let fault: Fault | null | undefined;
  let lastMessage: string | null = null;

  const { stdin, ended } = startClient(turn, {
    args: [
      ...args,
      ...(earlier ? ["resume", earlier.thread] : []),
      "-",
      ...pictures.map(({ path }) => `--image=${path}`),
    ],
    schema: codexMessage,
    onMessage(message) {
      if (!message) return;
      if (message.type === "thread.started") thread = message.thread_id;
      else if (message.type === "error") turn.emit({ type: "output", text: `${message.message}\n` });
      else if (message.type === "turn.failed") fault = faultOf(turn.speaker, { text: message.error.message });
      else if (message.type === "turn.completed") {
        fault = null;
        meter.set(message.usage);
      } else {
        const { start, end } = eventsOf(message.item);
        // Some tools are announced only once they are complete.
        if (start && !openCalls.delete(start.id)) turn.emit(start);
        if (message.type === "item.completed") {
          if (end.type === "message") lastMessage = lastWords(end.text);
          turn.emit(end);
        } else if (start && openCalls.size < OPEN_CALLS) openCalls.add(start.id);
      }
    },
  });
  const text = briefing(turn, { resumed: earlier !== undefined, projectSettings: config.projectSettings });
  stdin.end(withCaptions(text, pictures));
  const timer = setInterval(() => thread && meter.readRecord(thread), METER_MS);
  const unexplained = await ended;
  clearInterval(timer);
  if (thread) await meter.readRecord(thread);
  const session = thread ? JSON.stringify({ thread, tokens: meter.total } satisfies Session) : null;
  return { fault: fault === undefined ? unexplained : fault, session, lastMessage };
}

const LIST_MS = 15_000;
const LIST_LENGTH = 1_000_000;
const serverList = z.array(z.object({ name: z.string() })).catch([]);

/** A JSON string is also a TOML string. */
const quoted = (text: string): string => JSON.stringify(text);

/** The arguments of `codex exec`, up to the prompt or `resume`. */
async function argumentsOf(config: Config, turn: ClientTurn): Promise<string[]> {
  const cwd = await realpath(turn.cwd);
  // A card's folder would otherwise inherit whatever trust the user gave to its repository.
  const trust = ["-c", `projects={${quoted(cwd)}={trust_level="${config.projectSettings ? "trusted" : "untrusted"}"}}`];
  const theirs = await configuredServers(turn, trust);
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
    // Without --cd, a resumed thread goes back to its first folder.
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

async function configuredServers(turn: ClientTurn, trust: string[]): Promise<string[]> {
  const { output } = await runProcess({
    ...launchOf({ ...turn, env: {} }),
    file: turn.program.file,
    // A plugin's servers are in no settings file, so they cannot be switched off by name.
    args: ["mcp", "list", "--json", "-c", "features.plugins=false", ...trust],
    timeoutMs: LIST_MS,
    keep: LIST_LENGTH,
    onlyStdout: true,
  });
  return serverList.parse(tryJson(output)).map(({ name }) => name);
}
