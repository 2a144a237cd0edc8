import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { InvalidArgumentError, Option } from "commander";
import { messageOf } from "@/lib/core/text";
import { refuseField } from "@/lib/messages/refusal";
import { setting } from "@/server/cli/client/connection";
import type { Flag, Verb } from "@/server/cli/verbs/verb";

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

async function readUpload(file: string): Promise<string> {
  if (!existsSync(file)) refuseField("filename", "Name the goal, then a file that exists.");
  const { decodeFile } = await import("@/lib/model/parse");
  return decodeFile(readFileSync(file));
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
  if (verb.upload) input.content = await readUpload(String(input.filename ?? ""));
  applyTurn(verb, input);
  return input;
}
