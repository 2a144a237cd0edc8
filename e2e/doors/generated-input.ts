import fc from "fast-check";
import { z } from "zod";
import { limits } from "@/lib/core/limits";
import type { Json } from "../support/client";

/** A JSON Schema. The generator reads only this, so it does not ask the parser under test what is wrong. */
type Schema = Json;
/** Good values, by field name. */
export type Known = Record<string, unknown>;

export const schemaOf = (input: z.ZodType): Schema => z.toJSONSchema(input, { io: "input", unrepresentable: "any" });

function variantsOf(schema: Schema): Schema[] {
  const listed = schema.anyOf ?? schema.oneOf;
  if (listed) return listed.flatMap(variantsOf);
  return Array.isArray(schema.type) ? schema.type.map((type: string) => ({ ...schema, type })) : [schema];
}

const texts = ["x", "X", "1", "abcdef1", "a.js:1", "/x", "2030-01-01T00:00:00Z"];

function goodText({ pattern = "", format, allOf = [] }: Schema): string {
  if (format === "uri") return "http://127.0.0.1/";
  const patterns: string[] = [pattern, ...allOf.map((part: Schema) => part.pattern)];
  return texts.find((text) => patterns.every((each) => new RegExp(each, "u").test(text))) ?? "x";
}

/** The least that the schema accepts. */
export function goodValue(any: Schema, known: Known, name = ""): unknown {
  const [schema] = variantsOf(any);
  if (schema.type === "string" && name in known) return known[name];
  if ("const" in schema || schema.enum) return schema.const ?? schema.enum[0];
  if (schema.type === "array") return [goodValue(schema.items, known)];
  if (schema.type === "object") {
    const fields: string[] = schema.required ?? [];
    return Object.fromEntries(fields.map((field) => [field, goodValue(schema.properties[field], known, field)]));
  }
  if (schema.type === "string") return goodText(schema);
  return schema.type === "boolean" ? true : Math.max(schema.minimum ?? 1, 1);
}

const word = fc.stringMatching(/^q[a-z]{3,12}$/);
const around = (middle: fc.Arbitrary<string>) => fc.tuple(word, middle, word).map((parts) => parts.join(""));
const ofType: Record<string, fc.Arbitrary<unknown>> = {
  string: word,
  number: fc.integer(),
  boolean: fc.boolean(),
  null: fc.constant(null),
  array: fc.array(fc.array(fc.nat(), { maxLength: 2 }), { maxLength: 2 }),
  object: fc.constantFrom({}, { toString: 0 }, { length: 1 }, { constructor: { prototype: {} } }),
};

/** Each way in which a value can be wrong here. In a query or a path, all values are text. */
function faultsOf(any: Schema, name: string, asText: boolean): Record<string, fc.Arbitrary<unknown> | false> {
  const variants = variantsOf(any);
  const types = variants.map(({ type }) => (type === "integer" ? "number" : type));
  const as = (type: string): Schema => variants[types.indexOf(type)];
  const [string, number, array] = [as("string"), as("number"), as("array")];
  const others = Object.keys(ofType).filter((type) => !types.includes(type) && (!asText || type === "string"));
  const longest = string?.maxLength;
  return {
    "a wrong type": !types.includes(undefined) && others.length > 0 && fc.oneof(...others.map((type) => ofType[type])),
    NUL: around(fc.constant("\0")),
    "a lone surrogate": !asText && around(fc.integer({ min: 0xd800, max: 0xdfff }).map(String.fromCharCode)),
    "too long": longest <= limits.text && fc.integer({ min: 1, max: 99 }).map((more) => "x".repeat(longest + more)),
    blank: string?.minLength > 0 && fc.constantFrom(" ", " \t\n"),
    "not a choice": Boolean(string?.enum) && word,
    "not its format": Boolean(string?.format) && around(fc.constantFrom(" ", "-13-", ":alert(1)")),
    "too low": number?.minimum !== undefined && fc.integer({ min: 2 }).map((less) => number.minimum - less),
    "too high": number?.maximum !== undefined && fc.integer({ min: 2 }).map((more) => number.maximum + more),
    "a fraction": number?.type === "integer" && fc.nat(9).map((whole) => whole + 1.5),
    "too many": Boolean(array?.maxItems) && fc.constant(Array(array.maxItems + 1).fill(goodValue(array.items, {}))),
    "a bad cursor": name === "cursor" && fc.oneof(word, fc.constantFrom("-1", "1e3", "1.5", "9".repeat(20))),
    "a bad glob":
      ["writeScope", "allow", "protect", "copy", "outputs"].includes(name) &&
      around(fc.constantFrom("[", "{a,", "(", "[z-a]", "*a".repeat(12))).map((glob) => [glob]),
  };
}

export interface BadInput {
  fault: string;
  /** The refusal has to name this. */
  field: string;
  input: Json;
}

interface Options {
  known: Known;
  seed: number;
  /** Whether a top-level field travels in the path or the query. */
  isText(field: string): boolean;
}

/** For every place in the schema, however deep, and every fault that it can have: good input with that one fault. */
export function badInputs(root: Schema, { known, seed, isText }: Options): BadInput[] {
  const cases: BadInput[] = [];
  const draw = <Value>(from: fc.Arbitrary<Value>): Value =>
    fc.sample(from, { seed: seed + cases.length, numRuns: 1 })[0];

  function visit(any: Schema, path: string[], inPlace: (value: unknown) => unknown, inUnion: boolean): void {
    const [top, name = ""] = [path[0], path.at(-1)];
    const variants = variantsOf(any);
    // A union that has no tag cannot tell which of its members was meant, so only the field that holds it is named.
    const loose = inUnion || Boolean(any.anyOf);
    const add = (fault: string, value: unknown, inner?: string): void => {
      const field = loose ? top : [...path, ...(inner ? [inner] : [])].join(".");
      cases.push({ fault, field, input: inPlace(value) });
    };
    for (const [fault, values] of top ? Object.entries(faultsOf(any, name, isText(top))) : []) {
      if (values) add(fault, draw(values));
    }
    for (const schema of variants) {
      if (schema.type === "array") visit(schema.items, [...path, "0"], (item) => inPlace([item]), loose);
      if (schema.type !== "object") continue;
      const good = goodValue(schema, known) as object;
      const unknown = draw(word);
      if (!schema.additionalProperties) add("an unknown field", { ...good, [unknown]: 1 }, unknown);
      add("__proto__", { ...good, ["__proto__"]: { polluted: true } }, "__proto__");
      for (const field of schema.required ?? []) add("missing", { ...good, [field]: undefined }, field);
      for (const [field, inner] of Object.entries(schema.properties ?? {})) {
        visit(inner, [...path, field], (value) => inPlace({ ...good, [field]: value }), loose);
      }
    }
  }
  visit(root, [], (input) => input, false);
  return cases;
}

const oddTexts = [
  "__proto__",
  "constructor",
  "toString",
  "../..",
  "-rf",
  "%",
  "'; --",
  "<b>",
  "$&",
  "\\",
  "*",
  "!",
  "/",
  "0",
];

/** Input of the right shape, with odd values. Every command in it is `true`. */
export function oddInput(any: Schema, known: Known, name = ""): fc.Arbitrary<unknown> {
  const variants = variantsOf(any);
  if (variants.length > 1) return fc.oneof(...variants.map((variant) => oddInput(variant, known, name)));
  const [schema] = variants;
  if ("const" in schema || schema.enum) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (schema.type === "array") return fc.array(oddInput(schema.items, known, name), { maxLength: 2 });
  if (schema.type === "object") {
    const fields = Object.entries(schema.properties ?? {}).map(([field, inner]) => {
      const value = oddInput(inner, known, field);
      const sometimes = fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, value);
      return [field, schema.required?.includes(field) ? value : sometimes];
    });
    return fc.record(Object.fromEntries(fields));
  }
  if (schema.type === "number" || schema.type === "integer") {
    return fc.constantFrom(schema.minimum ?? 0, 1, 1, schema.maximum ?? Number.MAX_VALUE);
  }
  if (schema.type !== "string") return ofType[schema.type] ?? fc.jsonValue({ maxDepth: 2 });
  if (schema.maxLength === limits.command) return fc.constant("true");
  if (schema.format) return fc.constant(goodText(schema));
  const odd = fc.oneof(fc.constantFrom(...oddTexts), fc.string({ unit: "grapheme", minLength: 1 }));
  const usual = name in known ? known[name] : goodText(schema);
  return fc.oneof({ arbitrary: fc.constant(usual), weight: name in known ? 5 : 1 }, odd);
}
