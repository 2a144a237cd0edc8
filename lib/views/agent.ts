import { z } from "zod";
import { isoTime } from "@/lib/core/text";
import { type Agent, payerSchema } from "@/lib/model/agent";
import { maybeString, phrase, strings } from "@/lib/model/fields";
import { unknownsSchema } from "@/lib/model/figures";
import { runnerLabel, runnerSchema } from "@/lib/model/runners";
import { type Context, type Goals, isAwake } from "@/lib/model/state";

export const agentSchema = z.object({
  id: z.string(),
  name: z.string(),
  capabilities: strings,
  runner: runnerSchema.nullable().describe("Owners and members only."),
  runnerLabel: maybeString.describe("Null for an agent that claims by itself."),
  payer: payerSchema
    .nullable()
    .describe("What pays for its turns on the server's machine. Owners and members only, and null where unknown."),
  scripted: z.boolean(),
  state: z.enum(["idle", "working", "limited", "down"]),
  detail: phrase.nullable().describe("Why it is down or limited."),
  until: maybeString.describe("When its rate limit ends."),
  cards: strings.describe("The cards that it holds."),
  passed: z.number(),
  failed: z.number(),
  successRate: z.number().nullable().describe('The percentage of its "done" that the checks confirmed.'),
  turns: z.number(),
  tokens: z.number(),
  costUsd: z.number().nullable(),
  ...unknownsSchema.shape,
  createdAt: z.string(),
});
export type AgentView = z.output<typeof agentSchema>;

export function agentView(goals: Goals, agent: Agent, { actor, now }: Context): AgentView {
  const { name, capabilities, runner, scripted, health } = agent;
  const held = goals
    .awake()
    .flatMap((state) => state.cards.in("running").filter((card) => card.turns.lease?.holder === name));
  const records = goals
    .all()
    .flatMap(
      (entry) =>
        (isAwake(entry) ? entry.records.get(name) : entry.records.find(([agent]) => agent === name)?.[1]) ?? [],
    );
  const sum = (field: Exclude<keyof (typeof records)[number], "byKind">): number =>
    records.reduce((total, record) => total + (record[field] ?? 0), 0);
  const [passed, failed] = [sum("passed"), sum("failed")];
  const trouble = health.state === "down" || (health.state === "limited" && health.until > now) ? health : null;
  return {
    id: name,
    name,
    capabilities,
    runner: actor.kind === "agent" || actor.role === "viewer" ? null : runner,
    runnerLabel: runner && runnerLabel(runner),
    // Only the server can look.
    payer: null,
    scripted,
    state: trouble?.state ?? (held.length > 0 ? "working" : "idle"),
    detail: trouble?.reason ?? null,
    until: trouble?.state === "limited" ? isoTime(trouble.until) : null,
    cards: held.map((card) => card.key),
    passed,
    failed,
    successRate: passed + failed === 0 ? null : Math.round((passed / (passed + failed)) * 100),
    turns: sum("turns"),
    tokens: sum("tokens"),
    costUsd: sum("turnsWithCost") > 0 ? sum("costUsd") : null,
    turnsOfUnknownCost: sum("turnsOfUnknownCost"),
    turnsOfUnknownTokens: sum("turnsOfUnknownTokens"),
    createdAt: isoTime(agent.createdAt),
  };
}
