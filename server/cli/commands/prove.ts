import { Command, Option } from "commander";
import { cardKinds } from "@/lib/core/columns";
import { examplesHelp } from "@/server/cli/print/help";
import type { ProveOptions } from "@/server/cli/prove/command";

const endingHelp = `
The checks are those of loopboard.json on the base, or else those that the project's files suggest.
The exit code is 0 for proven or checked, 1 for failed, 11 where a person has to decide,
5 where the checks could not run, and 2 for wrong input.`;

export const proveCommand = new Command("prove")
  .description("Judge this checkout's work, committed or not. It needs no server, and changes nothing here.")
  .requiredOption("--base <ref>", "the branch or commit that the work started from, such as main")
  .addOption(
    new Option("--kind <kind>", "what the work claims to be")
      .choices(cardKinds.filter((kind) => kind !== "monitor"))
      .default("task"),
  )
  .option("--json", "print the verdict as JSON")
  .option("--summary <file>", "also append the verdict to this file, as Markdown")
  .addHelpText(
    "after",
    endingHelp + examplesHelp(["prove --base main", "prove --base origin/main --kind fix --json"]).replace(/^/, "\n"),
  )
  .action(async (options: ProveOptions) => (await import("@/server/cli/prove/command")).prove(options));

export const hookCommand = new Command("hook")
  .description("Answer Claude Code's UserPromptSubmit or Stop hook, whose event is on standard input.")
  .action(async () => (await import("@/server/cli/prove/hook")).answerHook());
