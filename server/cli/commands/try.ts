import { Command, InvalidArgumentError } from "commander";
import { firstDayBudget } from "@/lib/core/first-day-budget";
import { type ClientOptions, withClientOptions } from "@/server/cli/client/connection";
import { examplesHelp } from "@/server/cli/print/help";

export type TryOptions = ClientOptions & { costUsd: number };

function dollars(text: string): number {
  const amount = Number(text);
  if (amount > 0 && amount <= 100) return amount;
  throw new InvalidArgumentError("Give a number above 0, and up to 100.");
}

export const tryCommand = withClientOptions(new Command("try"))
  .description("Have an agent fix a small bug with your own login, and say what worked. It needs no server.")
  .argument("[agent]", "an agent of the running server, or an installed client such as claude or codex")
  .option("--cost-usd <dollars>", "the most to spend", dollars, firstDayBudget.costUsd)
  .addHelpText("after", examplesHelp(["try claude", "try codex --cost-usd 0.5 --json"]))
  .action(async (agent: string | undefined, options: TryOptions) =>
    (await import("./first-day")).firstDay(agent, options),
  );
