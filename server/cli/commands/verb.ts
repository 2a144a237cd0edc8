import { Command } from "commander";
import { listed } from "@/lib/core/text";
import { refuseField } from "@/lib/messages/refusal";
import type { OutputOf } from "@/lib/operations";
import { routeOf } from "@/lib/operations/declare";
import { type Connection, connect, withClientOptions } from "@/server/cli/client/connection";
import { decisionHelp, exitCodeOfReply } from "@/server/cli/client/exit-codes";
import { call, verbFor } from "@/server/cli/client/request";
import { print } from "@/server/cli/client/terminal";
import { examplesHelp } from "@/server/cli/print/help";
import { viewOf } from "@/server/cli/print/views";
import type { Verb } from "@/server/cli/verbs/verb";
import { type Input, inputOf, optionsOf } from "./input";

async function onlyGoal(connection: Connection): Promise<string> {
  const { items } = (await call(connection, "listGoals", {})) as OutputOf<"listGoals">;
  const keys = items.map(({ key }) => key);
  if (keys.length === 0) refuseField("goal", "There is none yet. Make one on the board, or with create-goal.");
  return keys.length === 1 ? (keys[0] as string) : refuseField("goal", `Name one of ${listed(keys, 20)}.`);
}

/** `claim` also takes a goal, for its next card. Only a card's key has a hyphen. */
function resolveClaim(verb: Verb, { card, ...rest }: Input): [Verb, Input] {
  if (verb.operation !== "claim" || (!rest.goal && String(card).includes("-"))) return [verb, { card, ...rest }];
  return [verbFor("claimNext"), { goal: card, ...rest }];
}

async function run(named: Verb, command: Command): Promise<void> {
  const options = command.opts();
  const [verb, input] = resolveClaim(named, await inputOf(named, command.args, options));
  const connection = connect(options);
  for (const field of routeOf(verb).parameters) {
    if (field === "goal") input.goal ??= await onlyGoal(connection);
    if (!input[field]) refuseField(field, `Name it, as in: loopboard ${verb.name} ${field.toUpperCase()}`);
  }
  const endings = verb.flags.filter((flag) => flag.continuation).map((flag) => `--${flag.name}`);
  if (endings.length > 0 && !(input.continuation as Input | undefined)?.type) {
    refuseField("continuation", `Say what happens to the card next, with one of ${endings.join(", ")}.`);
  }
  const reply = await call(connection, verb.operation, input, { idempotencyKey: options.idempotencyKey });
  print(reply, options, viewOf(verb));
  process.exitCode = exitCodeOfReply(reply as object);
}

export function verbCommand(verb: Verb): Command {
  const command = new Command(verb.name).description(verb.summary);
  if (verb.alias) command.alias(verb.alias);
  for (const field of verb.positionals) command.argument(verb.operation === "claim" ? "[card|goal]" : `[${field}]`);
  for (const option of verb.flags.flatMap((flag) => optionsOf(flag, verb.flags))) command.addOption(option);
  command
    .optionsGroup("Common options:")
    .option("--input <file>", "Read the whole input as JSON; - is standard input.");
  if (!verb.route.startsWith("GET")) command.option("--idempotency-key <key>", "Make the call safe to repeat.");
  if (["next", "claim", "claimNext"].includes(verb.operation)) command.addHelpText("after", decisionHelp);
  return withClientOptions(command)
    .addHelpText("after", examplesHelp(verb.examples))
    .action(() => run(verb, command));
}
