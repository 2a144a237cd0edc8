import { Command, CommanderError } from "commander";
import { rendered } from "@/lib/messages/render";
import { version } from "@/server/base/package";
import { problemOf } from "./client/request";
import { exitCodeOfProblem, exitCodes, print, printable } from "./client/terminal";
import { attachmentCommands } from "./commands/attachments";
import { dataCommands, moveCommand } from "./commands/data";
import { loopCommands } from "./commands/loop";
import { hookCommand, proveCommand } from "./commands/prove";
import { mcpCommand, serveCommand, workerCommand, workerRoleCommand } from "./commands/serve";
import { serviceCommand } from "./commands/service";
import { doctorCommand, statusCommand } from "./commands/status";
import { tryCommand } from "./commands/try";
import { verbCommand } from "./commands/verb";
import { topHelp } from "./print/help";
import { verbs } from "./verbs/table";

const program = new Command("loopboard")
  .version(version)
  .enablePositionalOptions()
  .exitOverride()
  .configureHelp({ formatHelp: topHelp });

/** Not commander's default command, which would take a mistyped verb for an argument of `serve`. */
function withDefaultVerb(args: string[]): string[] {
  const [first = "--"] = args;
  return first.startsWith("-") && !["-h", "--help", "-V", "--version"].includes(first) ? ["serve", ...args] : args;
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode && exitCodes.usage;
  const problem = rendered(problemOf(error));
  if (program.commands.some((command) => command.opts().json)) print(problem, { json: true }, String);
  console.error(printable(`loopboard: ${problem.detail}${problem.code === "internal" ? "" : ` (${problem.code})`}`));
  return exitCodeOfProblem(problem);
}

const args = withDefaultVerb(process.argv.slice(2));
// Setting up every verb takes longer than a call, and only help and suggestions need them all.
const named = verbs.filter(({ name }) => name === args[0]);
const derived =
  named.length > 0
    ? named.map(verbCommand)
    : [...loopCommands(), ...dataCommands(), ...attachmentCommands(), ...verbs.map(verbCommand)];
const own = [serveCommand, workerCommand, workerRoleCommand, statusCommand, doctorCommand, mcpCommand, moveCommand];
for (const command of [proveCommand, hookCommand, serviceCommand, tryCommand, ...own, ...derived]) {
  program.addCommand(command.exitOverride().showHelpAfterError(`See: loopboard ${command.name()} --help`));
}

// A server that failed to start may hold a port or a timer, so the process has to be ended.
await program.parseAsync(args, { from: "user" }).catch((error) => {
  process.exitCode = report(error);
  process.stdout.write("", () => process.exit());
});
