import { Command } from "commander";
import { plural } from "@/lib/core/text";
import type { GateView, GoalView } from "@/lib/operations/replies";
import { type ClientOptions, connect, setting, withClientOptions } from "@/server/cli/client/connection";
import { call } from "@/server/cli/client/request";
import { exitCodeOfReply, indent, lines, print, table } from "@/server/cli/client/terminal";
import { examplesHelp } from "@/server/cli/print/help";
import { checkLines, goalLines } from "@/server/cli/print/views";
import type { Finding } from "./checkup";

const LONGEST_PAGE = 1000;

interface Status {
  url: string;
  goals: GoalView[];
  gates: GateView[];
}

function statusView({ url, goals, gates }: Status): string {
  const questions = lines(
    `${plural(gates.length, "question")} for you. Read with \`loopboard gates\`, and reply with \`loopboard answer\`.`,
    indent(table(gates.map(({ key, question }) => [key, question]))),
  );
  const closing = goals.length === 0 ? "There is no goal yet." : gates.length > 0 ? questions : "Nothing needs you.";
  return [`Loopboard is running at ${url}`, ...goals.map(goalLines), closing].join("\n\n");
}

async function status(goal: string | undefined, options: ClientOptions): Promise<void> {
  const connection = connect(options);
  const goals = goal
    ? [await call(connection, "getGoal", { goal })]
    : (await call(connection, "listGoals", { limit: LONGEST_PAGE })).items;
  const { items: gates } = await call(connection, "listGates", { goal, status: "open", limit: LONGEST_PAGE });
  print({ url: connection.url, goals, gates }, options, statusView);
}

export const statusCommand = withClientOptions(new Command("status"))
  .description("Show each goal's cards and spend, and the questions that wait for a person.")
  .argument("[goal]")
  .addHelpText("after", examplesHelp(["status", "status CART --json"]))
  .action(status);

const doctorView = ({ checks }: { checks: Finding[] }): string => checkLines(checks);

async function doctor(options: ClientOptions): Promise<void> {
  const { checkUp } = await import("@/server/cli/commands/checkup");
  // Before the first start there is neither, and nothing is wrong.
  const checks = await checkUp(options, {
    server: Boolean(options.server ?? setting("LOOPBOARD_URL")),
    token: Boolean(setting("LOOPBOARD_TOKEN") ?? setting("LOOPBOARD_OWNER_TOKEN")),
  });
  const report = { ok: checks.every(({ status }) => status !== "failed"), checks };
  print(report, options, doctorView);
  process.exitCode = exitCodeOfReply(report);
}

export const doctorCommand = withClientOptions(new Command("doctor"))
  .description("Check Node, git, the data folder, the pages, the server, your token and the agent clients.")
  .action(doctor);
