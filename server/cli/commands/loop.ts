import { Command } from "commander";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { GoalInput } from "@/lib/model/goal";
import type { GoalView } from "@/lib/operations/replies";
import { type ClientOptions, withClientOptions } from "@/server/cli/client/connection";
import { type Board, boardOf, verbFor } from "@/server/cli/client/request";
import { indent, lines, sayFor } from "@/server/cli/client/terminal";
import { examplesHelp } from "@/server/cli/print/help";
import type { Flag, Verb } from "@/server/cli/verbs/verb";
import { missingRunner } from "@/server/transports/mcp/runners";
import { inputOf, optionsOf } from "./verb";

type LoopKind = NonNullable<GoalInput["loop"]>;

const endingHelp = "\nCtrl-C leaves the goal running. The exit code is 0 only if the loop ends in success.";
const repoFlag: Flag = {
  name: "repo",
  field: "workspace.repo",
  kind: "text",
  help: "A folder, a repository or a git URL. Default: the current folder.",
};

/** `create-goal`, without the flags that a loop's verb settles. */
function loopVerb(): Verb {
  const verb = verbFor("createGoal");
  const settled = ["objective", "loop", "autopilot", repoFlag.field];
  const flags = [repoFlag, ...verb.flags.filter(({ field }) => !settled.includes(field))];
  return { ...verb, flags, positionals: [], defaults: { workspace: { repo: process.cwd() } } };
}

/** Converge has no role that proposes checks, so those that were not given come from the repository. */
async function withSuggestions(board: Board, input: GoalInput): Promise<GoalInput> {
  const { checks, scope } = await board("suggestSetup", { workspace: input.workspace });
  // The suggested report is that of the suggested test command.
  if (input.checks?.test) delete checks.report;
  return { ...input, checks: { ...checks, ...input.checks }, scope: { ...scope, ...input.scope } };
}

function opening({ key, loop, workspace, checks, quota }: GoalView): string {
  const rows = ["setup", "lint", "test", "entry"] as const;
  const unset = loop === "converge" ? rows.filter((row) => row !== "setup" && !checks[row]) : [];
  return lines(
    `${key}: the ${loop} loop, in ${workspace?.repo}, for at most ${quota.rounds} rounds and ${quota.turns} turns.`,
    ...rows.map((row) => checks[row] && indent(`${row}: $ ${checks[row]}`)),
    unset.length > 0 &&
      `Without ${unset.map((row) => `--checks-${row}`).join(" and ")}, a run that fixes code cannot end as clean.`,
  );
}

async function start(loop: LoopKind, objective: string, options: ClientOptions): Promise<void> {
  if (!objective.trim()) refuseField("sentence", 'Say what you want, as in: loopboard run "A tool that counts words"');
  const given = { ...(await inputOf(loopVerb(), [], { ...options })), objective, loop } as GoalInput;
  const board = boardOf(options);
  const missing = missingRunner((await board("listAgents", { limit: 1000 })).items);
  if (missing) refuse("not_eligible", missing);
  const { follow } = await import("./follow");
  const goal = await board("createGoal", loop === "converge" ? await withSuggestions(board, given) : given);
  sayFor(options)(opening(goal));
  await follow(goal.key, 0, options);
}

function loopCommand(name: string, examples: string[]): Command {
  const command = new Command(name);
  const { flags } = loopVerb();
  for (const option of flags.flatMap((flag) => optionsOf(flag, flags))) command.addOption(option);
  return withClientOptions(command).addHelpText("after", lines(endingHelp, examplesHelp(examples)));
}

const run = (): Command =>
  loopCommand("run", ['run "A command that counts words"', 'run "Add CSV export" --repo ../shop --quota-rounds 3'])
    .description("Turn one sentence into verified work with the Build loop, and follow it here.")
    .argument("<sentence...>")
    .action((words: string[], options: ClientOptions) => start("build", words.join(" "), options));

const converge = (): Command =>
  loopCommand("converge", ["converge", 'converge "The checkout flow" --checks-entry "node cli.js --help"'])
    .description("Review and fix what is here with the Converge loop, until two reviews find nothing.")
    .argument("[what to review...]")
    .action((words: string[], options: ClientOptions) =>
      start("converge", words.join(" ") || "Review this project", options),
    );

const follow = (): Command =>
  withClientOptions(new Command("follow"))
    .description("Follow a goal from now until it ends, and answer its questions here.")
    .argument("<goal>")
    .addHelpText("after", lines(endingHelp, examplesHelp(["follow CART"])))
    .action(async (goal: string, options: ClientOptions) => {
      const { key, seq, status, objective } = await boardOf(options)("getGoal", { goal });
      sayFor(options)(`${key} (${status}): ${objective}`);
      await (await import("./follow")).follow(key, seq, options);
    });

export const loopCommands = (): Command[] => [run(), converge(), follow()];
