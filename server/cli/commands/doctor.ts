import { Command } from "commander";
import { type ClientOptions, setting, withClientOptions } from "@/server/cli/client/connection";
import { exitCodeOfReply } from "@/server/cli/client/exit-codes";
import { print } from "@/server/cli/client/terminal";
import type { Finding } from "./checkup";

const view = ({ checks }: { checks: Finding[] }): string =>
  checks.map(({ status, name, detail }) => `${status.padEnd(9)}${name.padEnd(9)}${detail}`).join("\n");

async function run(options: ClientOptions): Promise<void> {
  const { checkUp } = await import("./checkup");
  // Before the first start there is neither, and nothing is wrong.
  const checks = await checkUp(options, {
    server: Boolean(options.server ?? setting("LOOPBOARD_URL")),
    token: Boolean(setting("LOOPBOARD_TOKEN") ?? setting("LOOPBOARD_OWNER_TOKEN")),
  });
  const report = { ok: checks.every(({ status }) => status !== "failed"), checks };
  print(report, options, view);
  process.exitCode = exitCodeOfReply(report);
}

export const doctorCommand = withClientOptions(new Command("doctor"))
  .description("Check Node, git, the data folder, the pages, the server, your token and the agent clients.")
  .action(run);
