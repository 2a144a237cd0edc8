import { z } from "zod";
import { type Message, type Phrase, say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import { line, listOf, phrase, rule } from "./fields";
import { type RunnerConfig, runnerSchema } from "./runners";

/** Letters of any script, and the marks that names have in them: apostrophes, middle dots, joiners and the like. */
const nameShape = /^['’]?[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}\p{Zs}\p{Pd}._@:+(),&'‘’·・･•‧．（）＝׳״་]|\u200c|\u200d)*$/u;

export const agentName = z
  .string()
  .trim()
  .min(1, rule("input.empty"))
  .max(60)
  .regex(nameShape, rule("input.badName"))
  .normalize("NFC");

export const capabilities = listOf(line.toLowerCase());

export const agentInputSchema = z.strictObject({
  name: agentName,
  capabilities: capabilities.default([]),
  runner: runnerSchema.nullish().describe("How the server starts its turns. Without one, the agent claims by itself."),
});

export type Health =
  | { state: "up" }
  | { state: "down"; reason: Phrase; since: number }
  | { state: "limited"; reason: Phrase; until: number };

export interface Agent {
  name: string;
  capabilities: string[];
  runner: RunnerConfig | null;
  /** One of the sample's agents, which follow a script and work on nothing else. */
  scripted: boolean;
  health: Health;
  /** How often it has been marked down since its last good turn. */
  outages: number;
  /** Its token is revoked. The name stays taken, so that history keeps its meaning. */
  retired: boolean;
  createdAt: number;
}

/** Keyed by `agentId`. */
export type Agents = ReadonlyMap<string, Agent>;

/** Keyboards differ in the apostrophe and the middle dot that they give, so each finds the same name. */
export const agentId = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[・･•‧]/g, "·");

export function findAgent(agents: Agents, name: string): Agent {
  const agent = agents.get(agentId(name));
  return agent && !agent.retired ? agent : refuse("not_found", say("input.noAgent", { name }));
}

export function activeAgents(agents: Agents): Agent[] {
  return [...agents.values()].filter((agent) => !agent.retired);
}

export function newAgent(agents: Agents, input: z.output<typeof agentInputSchema>, now: number): Agent {
  if (agents.has(agentId(input.name)) || ["owner", "loopboard"].includes(agentId(input.name))) {
    refuse("invalid", say("input.agentNameTaken", { input: input.name }));
  }
  const runner = input.runner ?? null;
  return { ...input, runner, scripted: false, health: { state: "up" }, outages: 0, retired: false, createdAt: now };
}

export const payerSchema = z.object({ kind: z.enum(["login", "key", "settings", "none"]), detail: phrase });
export type Payer = z.infer<typeof payerSchema>;

export const usageSchema = z.strictObject({
  inputTokens: z.number().int().min(0).optional(),
  outputTokens: z.number().int().min(0).optional(),
  costUsd: z.number().min(0).optional(),
});
export type Usage = z.infer<typeof usageSchema>;

/** One line of a transcript. Every runner speaks in these. */
export type TurnEvent =
  | { type: "output"; text: string }
  | { type: "message"; text: string }
  | { type: "thinking"; text: string }
  | { type: "tool_call"; id: string; name: string; input: string }
  | { type: "tool_result"; id: string; output: string; failed: boolean }
  /** This turn's totals so far. */
  | { type: "usage"; usage: Usage }
  /** Loopboard's own words: what started, what stopped it, what was cut. */
  | { type: "notice"; text: string; message?: Message };

/** The runner broke. It is never a failure of the card. */
export const faultSchema = z.object({
  kind: z.enum(["auth", "rate_limit", "missing", "crash", "no_output", "hang"]),
  message: phrase.describe("What happened, and what to do about it."),
  retryAfterSeconds: z.number().optional(),
  outage: z
    .boolean()
    .optional()
    .describe("With rate_limit: the provider is failing or full, and no limit was reached."),
});
export type Fault = z.infer<typeof faultSchema>;

/** Programs read its `text`. The pages get its message in their own language. */
export const notice = (said: Phrase): TurnEvent => ({
  type: "notice",
  text: english(said),
  ...(typeof said !== "string" && { message: said }),
});
