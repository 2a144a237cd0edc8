import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { CallerKind } from "@/lib/core/actor";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { Page } from "@/lib/model/fields";
import { type OperationName, type OutputOf, operationNamed, operations } from "@/lib/operations";
import { followLoop, loopInput } from "./loop";
import {
  briefAttachment,
  briefCard,
  briefClaim,
  briefFinding,
  briefGate,
  briefGoal,
  briefPacket,
  briefWriteback,
  cardWithMessages,
  cardWithVerdict,
  compactJson,
} from "./replies";

/** Makes one call as the caller: in the server's own process, or over HTTP. */
export type Call = <Name extends OperationName>(name: Name, input: object) => Promise<OutputOf<Name>>;

interface Offer {
  operation: OperationName;
  /** What a model needs to know beyond the operation's summary. */
  advice: string;
  brief(reply: never): unknown;
}

function offer<Name extends OperationName>(
  operation: Name,
  brief: (reply: OutputOf<Name>) => unknown,
  advice = "",
): Offer {
  return { operation, brief, advice };
}

const eachOf =
  <Item>(brief: (item: Item) => object) =>
  (page: Page<Item>): object => ({ ...page, count: page.items.length, items: page.items.map(brief) });

/** An agent's commands only. Whatever the token, no tool answers a gate or sets a goal's checks. */
const offers: Record<string, Offer> = {
  goals: offer("listGoals", eachOf(briefGoal), "Start here to find a goal's key."),
  cards: offer("listCards", eachOf(briefCard)),
  next: offer("next", briefClaim),
  claim: offer("claim", briefClaim),
  packet: offer("packet", briefPacket),
  heartbeat: offer("heartbeat", cardWithMessages, "Read `notes` in the reply: people may comment while you work."),
  attachment: offer("readAttachment", briefAttachment, "The packet lists them."),
  writeback: offer(
    "writeback",
    briefWriteback,
    'It ends your lease, so finish your edits first. The places in `rootCause` are "path:line", before your change.',
  ),
  gate: offer("gate", briefGate, "Stop working on the card afterwards. The answer is in its next packet."),
  release: offer("release", briefCard),
  card: offer("getCard", cardWithVerdict, "After `done`, it is in `verifying` until the checks end."),
  file_card: offer("createCard", briefCard),
  propose_goal: offer(
    "proposeGoal",
    briefGoal,
    "Tell the user to approve it on the board. Then follow it with `loop`.",
  ),
  loop: offer("getLoop", (progress) => progress, "It also lists the `questions` that wait for a person."),
  finding: offer("fileFinding", briefFinding, "A reviewer's findings go in its `result` instead."),
};

/** One tool stands for both ways to claim. */
const claimTool = {
  description:
    "Take a card's lease. Give `card`, or only `goal` for its next card. The reply has `lease.fence`, which " +
    "later calls need, the `packet` that says what to do, and `workspace.path`: make every edit in that folder.",
  input: operations.claimNext.input.extend({ card: operations.claim.input.shape.card }).partial(),
};

/** Offered with no type, it is often sent as a string. */
const result = z
  .unknown()
  .optional()
  .meta({ type: "object", description: "A role card's result, in the shape of its packet's `resultExample`." });

const inputs: Record<string, z.ZodObject> = {
  claim: claimTool.input,
  loop: loopInput,
  writeback: operations.writeback.input.extend({ result }),
};

/** A turn's token names its card and fence. Every other caller has to. */
function inputFor(caller: CallerKind, input: z.ZodObject): z.ZodObject {
  if (caller !== "turn") return "fence" in input.shape ? input.required({ fence: true }) : input;
  const { card: _, fence: __, ...rest } = input.shape;
  return z.strictObject(rest);
}

export function toolsFor(caller: CallerKind): Tool[] {
  return Object.entries(offers).flatMap(([name, { operation, advice }]) => {
    const { summary, input, callers, route } = operationNamed(operation);
    if (!callers.includes(caller)) return [];
    return {
      name,
      description: name === "claim" ? claimTool.description : `${summary} ${advice}`.trim(),
      inputSchema: inputSchemaOf(inputFor(caller, inputs[name] ?? input)),
      annotations: { readOnlyHint: route.startsWith("GET"), destructiveHint: false, openWorldHint: false },
    };
  });
}

function claim(call: Call, { goal, card, ...rest }: Record<string, unknown>): Promise<unknown> {
  if (card) return call("claim", { card, ...rest });
  return goal ? call("claimNext", { goal, ...rest }) : refuseField("card", "Give a card, or a goal for its next card.");
}

/** The tools that are more than one call of their operation. */
const composed: Record<string, (call: Call, input: Record<string, unknown>) => Promise<unknown>> = {
  claim,
  loop: followLoop,
};

/** The reply's text, and its picture if it has one. It rejects with a refusal. */
export async function useTool(
  call: Call,
  name: string,
  input: Record<string, unknown>,
): Promise<CallToolResult["content"]> {
  const offered = Object.hasOwn(offers, name) ? offers[name] : undefined;
  if (!offered) refuse("not_found", `There is no tool named ${name}. List the tools to see what you may call.`);
  const reply = await (composed[name]?.(call, input) ?? call(offered.operation, input));
  const text = { type: "text", text: compactJson(offered.brief(reply as never)) } as const;
  const { picture, type } = reply as Partial<OutputOf<"readAttachment">>;
  return picture && type ? [text, { type: "image", data: picture, mimeType: type }] : [text];
}

/** They cost a model tokens and teach it nothing. The server still enforces them, and names what it refuses. */
const unhelpful = ["minLength", "maxLength", "maxItems", "pattern", "format", "additionalProperties"];

/** The plainest JSON Schema for an input: providers differ on `oneOf`, `const` and references. */
function inputSchemaOf(input: z.ZodObject): Tool["inputSchema"] {
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    io: "input",
    target: "draft-7",
    override({ jsonSchema }) {
      for (const keyword of unhelpful) delete jsonSchema[keyword];
      // A string with several patterns holds them in `allOf`.
      if (jsonSchema.type === "string") delete jsonSchema.allOf;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.oneOf) jsonSchema.anyOf = jsonSchema.oneOf;
      if (jsonSchema.const !== undefined) jsonSchema.enum = [jsonSchema.const];
      delete jsonSchema.oneOf;
      delete jsonSchema.const;
    },
  });
  return schema as Tool["inputSchema"];
}
