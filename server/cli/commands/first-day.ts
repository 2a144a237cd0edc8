import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { firstDayBudget } from "@/lib/core/first-day-budget";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { agentId } from "@/lib/model/agent";
import type { OutputOf } from "@/lib/operations";
import type { AgentView } from "@/lib/operations/replies";
import { mintToken } from "@/server/auth/tokens";
import { runningServer } from "@/server/base/data-folder";
import { packageRoot } from "@/server/base/package";
import { type Connection, connect, dataDirOf, setting } from "@/server/cli/client/connection";
import { call } from "@/server/cli/client/request";
import { exitCodeOfReply, exitCodes, lines, print, sayFor } from "@/server/cli/client/terminal";
import { checkLines } from "@/server/cli/print/views";
import { removeWhole } from "@/server/execution/files";
import { findClients } from "@/server/execution/runners/registry";
import type { TryOptions } from "./try";

/** Runs the task against a server of its own, with this terminal's environment, and leaves nothing behind. */
async function withOwnServer(task: (connection: Connection) => Promise<void>): Promise<void> {
  const [data, token] = [await mkdtemp(join(tmpdir(), "loopboard-try-")), mintToken("lbo")];
  const kept = Object.entries(process.env).filter(([name]) => !/^LOOPBOARD_(?!SANDBOX$)/.test(name));
  const args = [join(packageRoot, "bin", "loopboard.js"), "serve", "--port", "0", "--data", data, "--no-open"];
  const server = spawn(process.execPath, args, {
    env: { ...Object.fromEntries(kept), LOOPBOARD_OWNER_TOKEN: token } as never,
  });
  const closed = once(server, "close");
  const end = async (): Promise<void> => {
    server.kill();
    await closed;
    await removeWhole(data);
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => end().then(() => process.exit(exitCodes.interrupted)));
  let output = "";
  const listening = new Promise<string>((resolve) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        const [, url] = /is running at (\S+)\n/.exec(output) ?? [];
        if (url) resolve(url);
      });
    }
  });
  try {
    const url = await Promise.race([listening, closed.then(() => null)]);
    await task({ url: url ?? refuse("unavailable", `The check's server did not start: ${output}`), token });
  } finally {
    await end();
  }
}

const report = ({ ok, steps }: OutputOf<"tryAgent">): string =>
  lines(checkLines(steps), ok ? "\nIt is ready for real cards." : "\nMend the step that failed, then try again.");

async function runCheck(
  connection: Connection,
  { name, payer }: AgentView,
  where: string,
  options: TryOptions,
): Promise<void> {
  const { costUsd } = options;
  const { tokens, turnSeconds } = firstDayBudget;
  const budget = `$${costUsd}, ${tokens.toLocaleString("en")} tokens or ${turnSeconds / 60} minutes`;
  sayFor(options)(
    lines(
      `${name} gets one turn to fix a small bug, ${where}.`,
      `It is stopped at ${budget}. ${payer?.detail ?? ""}\n`,
    ),
  );
  const result = await call(connection, "tryAgent", { agent: name, costUsd });
  print(result, options, report);
  process.exitCode = exitCodeOfReply(result);
}

/** The running server's own agent comes first, since its environment may differ from the terminal's. */
export async function firstDay(wanted: string | undefined, options: TryOptions): Promise<void> {
  const hasToken = setting("LOOPBOARD_TOKEN") ?? setting("LOOPBOARD_OWNER_TOKEN");
  const asksServer = options.server || (hasToken && (setting("LOOPBOARD_URL") || runningServer(dataDirOf(options))));
  const connection = asksServer ? connect(options) : null;
  const listed = connection ? (await call(connection, "listAgents", { limit: 1000 })).items : [];
  const agents = listed.filter(({ runnerLabel, scripted }) => runnerLabel && !scripted);
  const isWanted = ({ name }: { name: string }): boolean => agentId(name) === agentId(wanted ?? "");
  const agent = agents.find(isWanted);
  if (connection && agent) return runCheck(connection, agent, `on ${connection.url}`, options);

  const clients = await findClients();
  const client = clients.find(isWanted);
  if (!client) {
    const names = [...new Set([...agents, ...clients].map(({ name }) => name))];
    const choose =
      names.length > 0 ? `Name one of: ${names.join(", ")}.` : "No client is on PATH. Install Claude Code or Codex.";
    refuseField("agent", `${choose}${connection ? "" : " For an agent of a running server, set LOOPBOARD_TOKEN."}`);
  }
  await withOwnServer(async (own) => {
    const added = await call(own, "createAgent", { name: client.name, runner: client.runner });
    await runCheck(own, added, "on a server that is deleted afterwards", options);
  });
}
