// The build replaces this module with the value of `verbs`: see scripts/setup/server.js.
import { z } from "zod";
import { type OperationName, operationNamed, operationNames } from "@/lib/operations";
import { routeOf } from "@/lib/operations/declare";
import { cardSchema } from "@/lib/views/card";
import { gateSchema } from "@/lib/views/gate";
import { goalSchema } from "@/lib/views/goal";
import { shortcuts } from "./shortcuts";
import type { Flag, Verb } from "./verb";

const ownVerbs = ["serve", "status", "doctor", "mcp", "help", "run", "converge", "follow"];
/** A field with one of these names is given through --input. */
const ownFlags = ["json", "input", "server", "data", "help", "idempotency-key"];

const replies = new Map<z.ZodType, Verb["reply"]>([
  [cardSchema, "card"],
  [gateSchema, "gate"],
  [goalSchema, "goal"],
]);

const shortName = (operation: string): string => kebab(operation).replace(/^(get|list)-/, "");

/** `listGates` is `gates` and `getCard` is `card`, unless that name is also another verb's. */
function namesOf(operation: OperationName): Pick<Verb, "name" | "alias"> {
  const [short, full] = [shortName(operation), kebab(operation)];
  const taken = [...ownVerbs, ...operationNames.filter((other) => other !== operation).map(shortName)];
  return short === full || taken.includes(short) ? { name: full } : { name: short, alias: full };
}

function verbOf(operation: OperationName): Verb {
  const { summary, route, upload, input, output } = operationNamed(operation);
  const { parameters } = routeOf({ route });
  const usual = upload ? [...parameters, "filename"] : parameters;
  const { positionals = usual, flags = [], defaults = {}, examples = [] } = shortcuts[operation] ?? {};
  const topField = (flag: Flag): string | undefined => flag.field?.split(".")[0];
  const covered = [...parameters, ...flags.map(topField), ...(upload ? ["filename", "content"] : [])];
  const derived = flagsOf(z.toJSONSchema(input, { io: "input" })).filter(
    (flag) => !covered.includes(topField(flag)) && !ownFlags.includes(flag.name),
  );
  return {
    ...namesOf(operation),
    operation,
    summary,
    route,
    upload,
    positionals,
    flags: [...derived, ...flags],
    defaults,
    examples,
    reply: replies.get(output),
  };
}

type Schema = z.core.JSONSchema.JSONSchema;

const kebab = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`).replaceAll(".", "-");

const variantsOf = (schema: Schema): Schema[] => (schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ?? [schema];
const typesOf = (schema: Schema): unknown[] => variantsOf(schema).flatMap(({ type }) => type ?? []);

function kindOf(schema: Schema): Flag["kind"] {
  const types = typesOf(schema);
  if (types.includes("boolean")) return "boolean";
  if (types.includes("number") || types.includes("integer")) return "number";
  const holdsStrings = ({ items }: Schema): boolean => Boolean(items) && typesOf(items as Schema).includes("string");
  if (variantsOf(schema).some(holdsStrings)) return "list";
  return types.includes("string") ? "text" : "json";
}

function helpOf(schema: Schema, required: boolean): string {
  const fields = variantsOf(schema).flatMap((variant) => Object.keys((variant.items as Schema)?.properties ?? {}));
  return [
    required && "Required.",
    schema.enum && `One of ${schema.enum.join(", ")}.`,
    schema.description,
    schema.default !== undefined && `Default: ${schema.default}.`,
    kindOf(schema) === "list" && "Repeat it for more.",
    kindOf(schema) === "json" && fields.length > 0 && `A list of {${fields.join(", ")}}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** A flag for each field. Those of a nested object get its name first, as in --checks-test. */
function flagsOf({ properties = {}, required = [] }: Schema, prefix = "", needed = true): Flag[] {
  return Object.entries(properties as Record<string, Schema>).flatMap(([name, schema]) => {
    const field = prefix + name;
    const isRequired = needed && required.includes(name);
    if (schema.properties) return flagsOf(schema, `${field}.`, isRequired);
    return { name: kebab(field), field, kind: kindOf(schema), help: helpOf(schema, isRequired) };
  });
}

export const verbs: Verb[] = operationNames.map(verbOf);
