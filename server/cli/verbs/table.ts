// The build replaces this module with the value of `verbs`: see scripts/setup/server.js.
import { z } from "zod";
import { cardSchema } from "@/lib/model/card";
import { gateSchema } from "@/lib/model/gate";
import { type OperationName, operationNamed, operationNames } from "@/lib/operations";
import { routeOf } from "@/lib/operations/declare";
import { goalSchema } from "@/lib/views/goal";
import { flagsOf, kebab } from "./flags";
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
  const {
    positionals = upload ? [...parameters, "filename"] : parameters,
    flags = [],
    defaults = {},
    examples,
  } = shortcuts[operation] ?? {};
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
    examples: examples ?? [],
    reply: replies.get(output),
  };
}

export const verbs: Verb[] = operationNames.map(verbOf);
