import { z } from "zod";
import { normalised } from "@/lib/core/text";
import { checkNewCards } from "@/lib/decisions/cards/create";
import { listed, say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { statementOf } from "@/lib/model/card";
import { line, listOf, rule } from "@/lib/model/fields";
import { cardInputSchema } from "@/lib/model/inputs";
import { role } from "./roles";

const MOST_CARDS = 50;

const stepSchema = cardInputSchema.omit({ column: true, dependsOn: true }).extend({
  id: line.optional(),
  dependsOn: listOf(line).default([]).describe("Ids of other cards of this plan."),
  scaffold: z.boolean().optional(),
});
export type PlannedCard = z.output<typeof stepSchema>;

/** The plan's cards, each after those that it waits for. Every card waits for the scaffold. */
export function inWorkingOrder(cards: PlannedCard[]): (PlannedCard & { id: string })[] {
  const named = cards.map((card, index) => ({ ...card, id: card.id ?? `#${index + 1}` }));
  const ids = new Set(named.map(({ id }) => id));
  if (ids.size < named.length) refuseField("cards", say("role.plan.sameIds"));
  const unknown = named.flatMap(({ dependsOn }) => dependsOn).find((id) => !ids.has(id));
  if (unknown) refuseField("cards", say("role.plan.unknownId", { unknown }));
  const scaffold = named.find((card) => card.scaffold);
  let waiting = named.map((card) =>
    scaffold && card !== scaffold && card.dependsOn.length === 0 ? { ...card, dependsOn: [scaffold.id] } : card,
  );
  const ordered: typeof named = [];
  while (waiting.length > 0) {
    const free = waiting.filter(({ dependsOn }) => dependsOn.every((id) => ordered.some((card) => card.id === id)));
    if (free.length === 0)
      refuseField("cards", say("role.plan.cycle", { waiting: listed(waiting.map(({ id }) => id)) }));
    ordered.push(...free);
    waiting = waiting.filter((card) => !free.includes(card));
  }
  return ordered;
}

export const plannerRole = role({
  prompt: `Plan the work as a graph of small cards, each of which the server can verify by itself. Read the code and the memory first.
Choose each card's kind. A "task" adds behaviour and a "fix" mends a bug: each is proven by a test that fails without it and passes with it, so keep a change and its tests on one card.
A "chore" changes no behaviour, as with documents, a refactor, more tests or an upgrade. It needs no failing test, and a person accepts it at the end.
Cards that do not depend on each other run at once: keep them in different files.
In an empty folder, the first card is the scaffold: the project's files, and one passing test.
Give the id of the criterion that each card serves. A "check" is optional: a command that fails until that card alone is done.
Change no file yourself.`,
  result: z.object({
    cards: z
      .array(stepSchema)
      .min(1, rule("role.plan.empty"))
      .max(MOST_CARDS, `a plan holds at most ${MOST_CARDS} cards. Plan the first part only`),
  }),
  example: {
    cards: [
      { id: "a", kind: "task", title: "…", body: "…", scaffold: true },
      {
        id: "b",
        kind: "task",
        title: "…",
        body: "…",
        dependsOn: ["a"],
        criterion: "C1",
        check: "a command that fails until it is done",
      },
    ],
  },
  check({ cards }, state, { statement }) {
    const unlinked = inWorkingOrder(cards).map((card) => ({ ...card, dependsOn: [] }));
    checkNewCards(state, unlinked, "cards");
    const served = state.cards.get(statement.role?.serves ?? "");
    if (!served) return;
    const failed = normalised(statementOf(served.statement));
    const kept = cards.length === 1 ? served.statement.body : "";
    if (cards.some(({ title, body }) => normalised(statementOf({ title, body: body || kept })) === failed)) {
      refuseField("cards", say("role.plan.sameStatement"));
    }
    if (cards.length > 1 && state.cards.get(served.statement.parent ?? "")?.statement.parent) {
      refuseField("cards", say("role.plan.tooDeep", { served: served.key }));
    }
  },
});
