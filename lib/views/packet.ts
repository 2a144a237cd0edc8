import { z } from "zod";
import { placeOfHeld } from "@/lib/core/columns";
import { clip, clipStart } from "@/lib/core/text";
import { attachmentsFor } from "@/lib/decisions/cards/attachments";
import { needsPlan, planningPrompt, planOf } from "@/lib/decisions/cards/plan";
import { roleNamed } from "@/lib/decisions/roles";
import { executorPrompt } from "@/lib/decisions/roles/roles";
import { lines } from "@/lib/messages/message";
import { english, rendered } from "@/lib/messages/render";
import { attachmentSchema } from "@/lib/model/attachment";
import { type Card, type Note, statementOf } from "@/lib/model/card";
import { maybeString, strings } from "@/lib/model/fields";
import type { Criterion } from "@/lib/model/goal";
import { heldBackOf, whyHeld } from "@/lib/model/held-back";
import { checksSchema, scopeSchema } from "@/lib/model/settings";
import type { Context, GoalState } from "@/lib/model/state";
import { visibleChecks } from "@/lib/model/verdict";
import { backgroundFor } from "./asked";
import { cardSchema, evidenceFor } from "./card";
import { evidenceWanted } from "./evidence-wanted";
import { searchMemory } from "./memory";

export const packetSchema = z.object({
  goal: z.string(),
  objective: z.string(),
  constraints: strings,
  card: z.object({
    key: z.string(),
    kind: cardSchema.shape.kind,
    title: z.string(),
    body: z.string(),
    check: maybeString,
    writeScope: strings,
    criterion: maybeString,
    criterionCheck: maybeString.describe("The command that says whether that criterion holds."),
    link: maybeString,
    failures: z.number(),
  }),
  role: z.string().describe("`executor` for a work card."),
  instructions: z.string(),
  planning: z.boolean().describe("This turn only plans. Its summary is the plan, and none of its files is kept."),
  plan: z
    .object({ text: z.string(), approved: z.boolean() })
    .nullable()
    .describe("Where it is not approved, it was sent back."),
  attachments: z.array(attachmentSchema.pick({ name: true, type: true, bytes: true })),
  mustShow: strings.describe("What the work has to show, for this kind of card."),
  resultExample: maybeString.describe("For a role card: the shape of the `result` to write back, as JSON."),
  memory: strings.describe("Lessons from other goals that may apply."),
  hasWorkspace: z.boolean(),
  scope: scopeSchema,
  checks: checksSchema.omit({ hidden: true }),
  decisions: z.array(z.object({ by: z.string(), question: z.string().optional(), text: z.string() })),
  handoff: z.object({ from: z.string(), note: z.string() }).nullable(),
  lastFailure: maybeString.describe("Why the last attempt or turn came to nothing."),
  heldBack: strings.describe("What earlier turns made that the checks do not see, and that will not land."),
  evidence: strings,
  finished: strings.describe("What the cards that this one waited for did, or the one that it is asked about."),
  cut: strings.describe("The fields that were shortened. Ask for the packet with `full` to read them."),
});
export type Packet = z.output<typeof packetSchema>;

function decisionsFor(state: GoalState, card: Card): Note[] {
  const parent = state.cards.get(card.statement.parent ?? card.statement.role?.serves ?? "");
  return [...(parent ? decisionsFor(state, parent) : state.decisions), ...card.statement.notes];
}

/** A part of a card, and a role that is about one, serve what that card serves. */
function criterionOf(state: GoalState, { statement }: Card): Criterion | undefined {
  const above = state.cards.get(statement.parent ?? statement.role?.serves ?? "");
  return state.goal.criteria.find(({ id }) => id === statement.criterion) ?? (above && criterionOf(state, above));
}

/** A refused result may be a sealed one, so no agent but the card's holder is shown it. */
function lastFailureOf({ attempts: { setback, refusedResult }, turns }: Card, { actor }: Context): string | null {
  const isShown = refusedResult && (actor.kind !== "agent" || actor.name === turns.lease?.holder);
  return setback && english(lines(setback, isShown && `The result that was refused:\n${refusedResult}`));
}

function roleOf({ goal }: GoalState, card: Card): Pick<Packet, "role" | "instructions" | "resultExample"> {
  const name = card.statement.role?.name ?? "executor";
  const own = roleNamed(name);
  const instructions = goal.roles[name]?.prompt ?? own?.prompt ?? executorPrompt;
  return { role: name, instructions, resultExample: own ? JSON.stringify(own.example) : null };
}

function planningOf(state: GoalState, card: Card): Pick<Packet, "planning" | "plan"> & { instructions?: string } {
  const { lease } = card.turns;
  const planning = lease ? Boolean(lease.planning) : needsPlan(state, card);
  const plan = planOf(state, card);
  const approved = Boolean(plan?.approvedBy);
  return {
    planning,
    plan: plan && (approved || planning) ? { text: plan.text, approved } : null,
    ...(planning && { instructions: planningPrompt }),
  };
}

const withFiles = (text: string, names?: string[]): string =>
  names ? `${text} [Attached: ${names.join(", ")}]`.trim() : text;

function memoryFor({ goal }: GoalState, card: Card, { documents }: Context): string[] {
  if (card.statement.role?.name === "critic") return [];
  const about = card.statement.role ? goal.objective : statementOf(card.statement);
  return searchMemory(documents.memory, about)
    .slice(0, card.statement.role ? 8 : 3)
    .map(({ kind, text }) => `[${kind}] ${text}`);
}

/** All that an agent who has never seen the goal needs. It is what an agent may see, whoever asks. */
export function fullPacket(state: GoalState, card: Card, context: Context): Packet {
  const { key: goal, objective, constraints, scope, checks, workspace } = state.goal;
  const { key } = card;
  const { kind, title, body, check, writeScope, entrant, parent } = card.statement;
  // An entry has no link of its own, since its closing says nothing about the issue.
  const { link } = ((entrant && state.cards.get(parent ?? "")) || card).statement;
  const { failures, freshSince } = card.attempts;
  const { handoff } = card.work;
  const served = criterionOf(state, card);
  const [criterion, criterionCheck] = [served?.text ?? null, served?.check ?? null];
  const evidence = rendered(evidenceFor(card, { ...context, actor: { kind: "agent", name: "" } }))
    // The checks' output is in `lastFailure` already.
    .filter(
      (item) => (!freshSince || item.at > freshSince) && !/^\w+: /.test(item.kind === "observed" ? item.text : ""),
    )
    .map(({ kind, stale, text, output }) => `[${kind}${stale ? ", stale" : ""}] ${text}${output ? `\n${output}` : ""}`);
  const finished = card.statement.dependsOn.flatMap((dependency) => state.cards.get(dependency) ?? []);
  return {
    goal,
    objective,
    constraints,
    card: { key, kind, title: english(title), body, check, writeScope, criterion, criterionCheck, link, failures },
    ...roleOf(state, card),
    ...planningOf(state, card),
    attachments: attachmentsFor(state, card).map(({ name, type, bytes }) => ({ name, type, bytes })),
    mustShow: evidenceWanted(state.goal, card),
    memory: memoryFor(state, card, context),
    hasWorkspace: workspace !== null,
    scope,
    checks: visibleChecks(checks),
    decisions: rendered(decisionsFor(state, card)).map(({ by, question, text, attachments }) => ({
      by,
      question,
      text: withFiles(text, attachments),
    })),
    handoff,
    lastFailure: lastFailureOf(card, context),
    heldBack: heldBackOf(card).map((item) => `${placeOfHeld(item)}: ${english(whyHeld(item.why))}`),
    evidence,
    finished: [
      ...finished.map(
        (done) => `${done.key} ${english(done.statement.title)}: ${done.work.summary ?? english(done.place.reason)}`,
      ),
      ...backgroundFor(state, card),
    ],
    cut: [],
  };
}

/** A little under 8,000 bytes, so that it fits by either meaning of "8 KB". */
export const PACKET_BYTES = 7900;

/** Short enough to cut hard, and long enough for every key and enum. */
const SHORTEST = 16;

/** How much more than the rest each field keeps. */
const weights: Partial<Record<keyof Packet, number>> = {
  card: 4,
  instructions: 6,
  plan: 8,
  attachments: 2,
  mustShow: 30,
  resultExample: 30,
  lastFailure: 4,
  handoff: 3,
  objective: 2,
  decisions: 2,
};

/** In these the newest matter most. */
const keptFromTheEnd = new Set(["decisions", "evidence", "attachments"]);

const encoder = new TextEncoder();
function isTooLarge(value: unknown): boolean {
  const json = JSON.stringify(value);
  // No character takes more than three bytes, so most packets need no encoding.
  return json.length * 3 > PACKET_BYTES && encoder.encode(json).length > PACKET_BYTES;
}

function shorten(value: unknown, length: number, field: string): unknown {
  if (typeof value === "string") {
    if (field !== "lastFailure" || value.length <= length) return clip(value, length);
    // A failure says what it is at the start, and why at the end.
    return clip(value, Math.ceil(length / 3)) + clipStart(value, Math.ceil((length * 2) / 3));
  }
  if (Array.isArray(value)) {
    const count = Math.ceil(length / 50);
    return (keptFromTheEnd.has(field) ? value.slice(-count) : value.slice(0, count)).map((item) =>
      shorten(item, length, field),
    );
  }
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, shorten(item, length, field)]));
}

function shortened(packet: Packet, length: number): Packet {
  const fields = (Object.keys(packet) as (keyof Packet)[]).map(
    (field) => [field, shorten(packet[field], length * (weights[field] ?? 1), field)] as const,
  );
  const cut = fields.filter(([field, value]) => JSON.stringify(value) !== JSON.stringify(packet[field]));
  return { ...(Object.fromEntries(fields) as Packet), cut: cut.map(([field]) => field) };
}

/** Shortens the longest texts and lists until the packet fits, and names what it cut. */
export function fitted(packet: Packet): Packet {
  let candidate = packet;
  for (let length = 2000; isTooLarge(candidate) && length >= SHORTEST; length = Math.floor(length * 0.75)) {
    candidate = shortened(packet, length);
  }
  return candidate;
}
