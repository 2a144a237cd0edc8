import { Command } from "commander";
import { plural } from "@/lib/core/text";
import type { GateView } from "@/lib/model/gate";
import type { OutputOf } from "@/lib/operations";
import type { GoalView } from "@/lib/views/goal";
import { type ClientOptions, connect, withClientOptions } from "@/server/cli/client/connection";
import { call } from "@/server/cli/client/request";
import { print } from "@/server/cli/client/terminal";
import { examplesHelp } from "@/server/cli/print/help";
import { indent, lines, table } from "@/server/cli/print/layout";
import { goalLines } from "@/server/cli/print/resources";

const LONGEST_PAGE = 1000;

interface Status {
  url: string;
  goals: GoalView[];
  gates: GateView[];
}

function view({ url, goals, gates }: Status): string {
  const questions = lines(
    `${plural(gates.length, "question")} for you. Read with \`loopboard gates\`, and reply with \`loopboard answer\`.`,
    indent(table(gates.map(({ key, question }) => [key, question]))),
  );
  const closing = goals.length === 0 ? "There is no goal yet." : gates.length > 0 ? questions : "Nothing needs you.";
  return [`Loopboard is running at ${url}`, ...goals.map(goalLines), closing].join("\n\n");
}

async function run(goal: string | undefined, options: ClientOptions): Promise<void> {
  const connection = connect(options);
  const goals = goal
    ? [(await call(connection, "getGoal", { goal })) as GoalView]
    : ((await call(connection, "listGoals", { limit: LONGEST_PAGE })) as OutputOf<"listGoals">).items;
  const open = await call(connection, "listGates", { goal, status: "open", limit: LONGEST_PAGE });
  print({ url: connection.url, goals, gates: (open as OutputOf<"listGates">).items }, options, view);
}

export const statusCommand = withClientOptions(new Command("status"))
  .description("Show each goal's cards and spend, and the questions that wait for a person.")
  .argument("[goal]")
  .addHelpText("after", examplesHelp(["status", "status CART --json"]))
  .action(run);
