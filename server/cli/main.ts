import { Command, CommanderError } from "commander";
import { version } from "@/server/version";
import { dataCommands } from "./data";
import { doctorCommand } from "./doctor";
import { exitCodeOfProblem, exitCodes } from "./exit-codes";
import { topHelp } from "./help";
import { loopCommands } from "./loop/commands";
import { mcpCommand } from "./mcp";
import { moveCommand } from "./move-to-postgres";
import { print, printable } from "./print/terminal";
import { problemOf } from "./request";
import { serveCommand } from "./serve";
import { statusCommand } from "./status";
import { verbCommand } from "./verbs/command";
import { verbs } from "./verbs/table";
import { workerCommand, workerRoleCommand } from "./worker";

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
  const problem = problemOf(error);
  if (program.commands.some((command) => command.opts().json)) print(problem, { json: true }, String);
  console.error(printable(`loopboard: ${problem.detail}${problem.code === "internal" ? "" : ` (${problem.code})`}`));
  return exitCodeOfProblem(problem);
}

const args = withDefaultVerb(process.argv.slice(2));
// Setting up every verb takes longer than a call, and only help and suggestions need them all.
const named = verbs.filter(({ name }) => name === args[0]);
const derived =
  named.length > 0 ? named.map(verbCommand) : [...loopCommands(), ...dataCommands(), ...verbs.map(verbCommand)];
for (const command of [
  serveCommand,
  workerCommand,
  workerRoleCommand,
  statusCommand,
  doctorCommand,
  mcpCommand,
  moveCommand,
  ...derived,
]) {
  program.addCommand(command.exitOverride().showHelpAfterError(`See: loopboard ${command.name()} --help`));
}

// A server that failed to start may hold a port or a timer, so the process has to be ended.
await program.parseAsync(args, { from: "user" }).catch((error) => {
  process.exitCode = report(error);
  process.stdout.write("", () => process.exit());
});
