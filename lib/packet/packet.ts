import { z } from "zod";
import { type Card, cardSchema, type Note } from "@/lib/card/card";
import { heldBackOf } from "@/lib/card/held-back";
import { evidenceFor } from "@/lib/card/view";
import { visibleChecks } from "@/lib/goal/privacy";
import { checksSchema, scopeSchema } from "@/lib/goal/settings";
import type { GoalState } from "@/lib/goal/state";
import type { Context } from "@/lib/log/events";
import { searchMemory } from "@/lib/memory/search";
import { holdReasons, placeOfHeld } from "@/lib/oracle/held-back";
import { roleNamed } from "@/lib/roles";
import { executorPrompt } from "@/lib/roles/executor";

export const packetSchema = z.object({
  goal: z.string(),
  objective: z.string(),
  constraints: z.array(z.string()),
  card: z.object({
    key: z.string(),
    kind: cardSchema.shape.kind,
    title: z.string(),
    body: z.string(),
    check: z.string().nullable(),
    writeScope: z.array(z.string()),
    criterion: z.string().nullable(),
    link: z.string().nullable(),
    failures: z.number(),
  }),
  role: z.string().describe("`executor` for a work card."),
  instructions: z.string(),
  resultExample: z.string().nullable().describe("For a role card: the shape of the `result` to write back, as JSON."),
  memory: z.array(z.string()).describe("Lessons from other goals that may apply."),
  hasWorkspace: z.boolean(),
  scope: scopeSchema,
  checks: checksSchema.omit({ hidden: true }),
  decisions: z.array(z.object({ by: z.string(), question: z.string().optional(), text: z.string() })),
  handoff: z.object({ from: z.string(), note: z.string() }).nullable(),
  lastFailure: z.string().nullable().describe("Why the last attempt or turn came to nothing."),
  heldBack: z.array(z.string()).describe("What earlier turns made that the checks do not see, and that will not land."),
  evidence: z.array(z.string()),
  finished: z.array(z.string()).describe("What the cards that this one waited for did."),
  cut: z.array(z.string()).describe("The fields that were shortened. Ask for the packet with `full` to read them."),
});
export type Packet = z.output<typeof packetSchema>;

function decisionsFor(state: GoalState, card: Card): Note[] {
  const parent = state.cards.get(card.parent ?? card.role?.serves ?? "");
  return [...(parent ? decisionsFor(state, parent) : state.decisions), ...card.notes];
}

function roleOf({ goal }: GoalState, card: Card): Pick<Packet, "role" | "instructions" | "resultExample"> {
  const name = card.role?.name ?? "executor";
  const own = name === "executor" ? null : roleNamed(name);
  const instructions = goal.roles[name]?.prompt ?? own?.prompt ?? executorPrompt;
  return { role: name, instructions, resultExample: own && JSON.stringify(own.example) };
}

function memoryFor({ goal }: GoalState, card: Card, { documents }: Context): string[] {
  if (card.role?.name === "critic") return [];
  const about = card.role ? goal.objective : `${card.title} ${card.body}`;
  return searchMemory(documents.memory, about)
    .slice(0, card.role ? 8 : 3)
    .map(({ kind, text }) => `[${kind}] ${text}`);
}

/** All that an agent who has never seen the goal needs. It is what an agent may see, whoever asks. */
export function fullPacket(state: GoalState, card: Card, context: Context): Packet {
  const { key: goal, objective, constraints, criteria, scope, checks, workspace } = state.goal;
  const { key, kind, title, body, check, writeScope, link, failures, handoff, freshSince } = card;
  const criterion = criteria.find(({ id }) => id === card.criterion)?.text ?? null;
  const evidence = evidenceFor(card, { ...context, actor: { kind: "agent", name: "" } })
    // The checks' output is in `lastFailure` already.
    .filter(
      (item) => (!freshSince || item.at > freshSince) && !/^\w+: /.test(item.kind === "observed" ? item.text : ""),
    )
    .map(({ kind, stale, text, output }) => `[${kind}${stale ? ", stale" : ""}] ${text}${output ? `\n${output}` : ""}`);
  const finished = card.dependsOn.flatMap((dependency) => state.cards.get(dependency) ?? []);
  return {
    goal,
    objective,
    constraints,
    card: { key, kind, title, body, check, writeScope, criterion, link, failures },
    ...roleOf(state, card),
    memory: memoryFor(state, card, context),
    hasWorkspace: workspace !== null,
    scope,
    checks: visibleChecks(checks),
    decisions: decisionsFor(state, card).map(({ by, question, text }) => ({ by, question, text })),
    handoff,
    lastFailure: card.setback,
    heldBack: heldBackOf(card).map((item) => `${placeOfHeld(item)}: ${holdReasons[item.why]}`),
    evidence,
    finished: finished.map((done) => `${done.key} ${done.title}: ${done.summary ?? done.reason}`),
    cut: [],
  };
}
