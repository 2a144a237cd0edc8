import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { Command, InvalidArgumentError, Option } from "commander";
import { messageOf } from "@/lib/core/text";
import { listed } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import { routeOf } from "@/lib/operations/declare";
import { type Connection, connect, setting, withClientOptions } from "@/server/cli/client/connection";
import { call, verbFor } from "@/server/cli/client/request";
import { decisionHelp, exitCodeOfReply, print } from "@/server/cli/client/terminal";
import { examplesHelp } from "@/server/cli/print/help";
import { viewOf } from "@/server/cli/print/views";
import type { Flag, Verb } from "@/server/cli/verbs/verb";
import { confirmDeletion } from "./deletion";

async function onlyGoal(connection: Connection): Promise<string> {
  const { items } = await call(connection, "listGoals", {});
  const keys = items.map(({ key }) => key);
  if (keys.length === 0) refuseField("goal", "There is none yet. Make one on the board, or with create-goal.");
  return keys.length === 1 ? (keys[0] as string) : refuseField("goal", `Name one of ${english(listed(keys, 20))}.`);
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
    if (field === "goal" && verb.operation !== "deleteGoal") input.goal ??= await onlyGoal(connection);
    if (!input[field]) refuseField(field, `Name it, as in: loopboard ${verb.name} ${field.toUpperCase()}`);
  }
  const endings = verb.flags.filter((flag) => flag.continuation).map((flag) => `--${flag.name}`);
  if (endings.length > 0 && !(input.continuation as Input | undefined)?.type) {
    refuseField("continuation", `Say what happens to the card next, with one of ${endings.join(", ")}.`);
  }
  if (verb.operation === "deleteGoal" && !options.yes) await confirmDeletion(connection, String(input.goal));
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

export type Input = Record<string, unknown>;

function number(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("Give a number.");
  return Number(text);
}

function json(text: string): unknown {
  try {
    // Wrapped, since commander takes a parsed null for a missing value.
    return { json: JSON.parse(text) };
  } catch (error) {
    throw new InvalidArgumentError(`Give JSON. ${messageOf(error)}`);
  }
}

const repeated = (text: string, earlier: unknown): unknown => [...((earlier as string[]) ?? []), text];
const parsers: Partial<Record<Flag["kind"], (text: string, earlier: unknown) => unknown>> = {
  number,
  json,
  list: repeated,
  texts: repeated,
};

const attributeOf = ({ name }: Flag): string => new Option(`--${name}`).attributeName();

export function optionsOf(flag: Flag, all: Flag[]): Option[] {
  const { name, kind, help } = flag;
  if (kind === "boolean") {
    return [new Option(`--${name}`, `${help} Or --no-${name}.`.trim()), new Option(`--no-${name}`).hideHelp()];
  }
  const value = kind === "switch" ? "" : ` <${kind === "number" || kind === "json" ? kind : "text"}>`;
  const option = new Option(`--${name}${value}`, help);
  const parser = parsers[kind];
  if (parser) option.argParser(parser);
  if (flag.continuation) option.conflicts(all.filter((other) => other.continuation && other !== flag).map(attributeOf));
  return [option];
}

function put(input: Input, field: string, value: unknown): void {
  const [name = "", ...rest] = field.split(".");
  const inner = { ...(input[name] as object) };
  if (rest.length > 0) put(inner, rest.join("."), value);
  input[name] = rest.length > 0 ? inner : value;
}

function fieldValue({ kind, field }: Flag, given: unknown): unknown {
  if (kind === "json") return (given as { json: unknown }).json;
  if (kind === "texts") return (given as string[]).map((text) => ({ text }));
  // The server would look for a relative path in its own folder.
  return (field === "workspace.repo" || field === "folder") && existsSync(given as string)
    ? resolve(given as string)
    : given;
}

async function readBody(file: string): Promise<object> {
  const { parseJsonObject } = await import("@/lib/model/parse");
  let bytes: Buffer;
  try {
    bytes = file === "-" ? await buffer(process.stdin) : readFileSync(file);
  } catch (error) {
    refuseField("--input", `Name a JSON file, or - for standard input. ${messageOf(error)}`);
  }
  return parseJsonObject(bytes);
}

function readUpload(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    return refuseField("filename", `Name the goal, then a file that exists. ${messageOf(error)}`);
  }
}

/** A turn's card, and its fence for that card only. */
function applyTurn(verb: Verb, input: Input): void {
  const [card, fence] = [setting("LOOPBOARD_CARD"), setting("LOOPBOARD_FENCE")];
  if (verb.positionals.includes("card")) input.card ??= card;
  const sameCard = !card || String(input.card).toUpperCase() === card.toUpperCase();
  if (fence && sameCard && verb.flags.some(({ field }) => field === "fence")) input.fence ??= Number(fence);
}

/** Arguments win over flags, flags over --input, and that over the environment. */
export async function inputOf(verb: Verb, args: (string | undefined)[], options: Input): Promise<Input> {
  const body = typeof options.input === "string" ? await readBody(options.input) : {};
  const input: Input = { ...verb.defaults, ...body };
  for (const flag of verb.flags) {
    const given = options[attributeOf(flag)];
    if (given === undefined) continue;
    if (flag.field) put(input, flag.field, fieldValue(flag, given));
    if (flag.continuation) put(input, "continuation.type", flag.continuation);
  }
  for (const [place, field] of verb.positionals.entries()) input[field] = args[place] ?? input[field];
  if (verb.upload) input.content = readUpload(String(input.filename ?? ""));
  applyTurn(verb, input);
  return input;
}
