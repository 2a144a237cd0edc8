import { z } from "zod";
import { cardKinds } from "@/lib/core/columns";
import { joined, say, word } from "@/lib/messages/message";
import { attachmentSchema } from "@/lib/model/attachment";
import { attemptSchema, columnName, columnSchema, dropKindSchema, evidenceSchema, gradeSchema } from "@/lib/model/card";
import { maybeString, phrase, strings } from "@/lib/model/fields";
import { cardChangesSchema, cardInputSchema, describeWatch, watchSchema } from "@/lib/model/inputs";
import { assignmentSchema } from "@/lib/model/roles";
import { brief, event, fieldNames, nothing } from "./define";

const newCardSchema = cardInputSchema.extend({
  title: phrase,
  kind: z.enum([...cardKinds, "role"]).optional(),
  role: assignmentSchema.optional(),
  parent: z.string().optional(),
  entrant: z.string().optional(),
  merges: z.string().optional(),
  source: z.string().optional(),
  work: maybeString.optional(),
  avoid: maybeString.optional(),
  failures: z.number().optional(),
});
export type NewCard = z.output<typeof newCardSchema>;

const ladderStepSchema = z.enum(["retry", "change_agent", "change_problem", "give_up"]);
export type LadderStep = z.output<typeof ladderStepSchema>;

export const cardEvents = {
  "card.created": event(newCardSchema, ({ title }) => say("event.created", { title })),
  "card.edited": event(cardChangesSchema, (changes) =>
    say("event.edited", { fields: fieldNames(Object.keys(changes)) }),
  ),
  "card.restated": event(z.object({ body: z.string() }), ({ body }) => say("event.restated", { body: brief(body) })),
  "card.restarted": event(nothing, () => say("event.restarted")),
  "card.commented": event(z.object({ text: phrase, attachments: strings.optional() }), ({ text, attachments = [] }) =>
    say("event.commented", { text: brief(text || joined("list", attachments)) }),
  ),
  "card.attached": event(z.object({ attachment: attachmentSchema }), ({ attachment: { name } }) =>
    say("event.attached", { name }),
  ),
  "card.detached": event(z.object({ attachment: attachmentSchema.pick({ name: true }) }), ({ attachment: { name } }) =>
    say("event.detached", { name }),
  ),
  "plan.proposed": event(z.object({ text: z.string(), agent: z.string() }), ({ text }) =>
    say("event.planProposed", { text: brief(text) }),
  ),
  /** With `text`, the person has changed it. */
  "plan.approved": event(z.object({ text: z.string().optional() }), ({ text }) =>
    say(text ? "event.planEdited" : "event.planApproved"),
  ),
  "card.moved": event(z.object({ from: columnSchema, to: columnSchema, reason: phrase }), ({ to, reason }) =>
    say("event.moved", { to: columnName(to), reason }),
  ),
  "card.reordered": event(
    z.object({ rank: z.number(), before: z.string().optional(), after: z.string().optional() }),
    ({ before, after }) =>
      before ? say("event.putBefore", { before }) : after ? say("event.putAfter", { after }) : say("event.madeRoom"),
  ),
  "card.assigned": event(z.object({ assignee: maybeString }), ({ assignee }) =>
    assignee ? say("event.assigned", { assignee }) : say("event.unassigned"),
  ),
  "card.completed": event(z.object({ grade: gradeSchema }), ({ grade }) => say("event.graded", { grade: word(grade) })),
  "card.dropped": event(z.object({ kind: dropKindSchema, report: phrase.nullable() }), ({ kind }) =>
    say("event.dropped", { kind: word(kind) }),
  ),
  "card.reopened": event(z.object({ reason: phrase }), ({ reason }) =>
    say("reason.reopenedBecause", { reason: brief(reason) }),
  ),
  "evidence.recorded": event(
    z.object({ evidence: z.array(evidenceSchema) }),
    ({ evidence }) =>
      say("event.evidence", {
        evidence:
          joined(
            "clauses",
            evidence.slice(0, 5).map(({ text }) => brief(text)),
          ) || word("private"),
      }),
    {
      forAgents: ({ evidence }) => ({ evidence: evidence.filter((item) => !item.private) }),
    },
  ),

  "attempt.failed": event(z.object({ attempt: attemptSchema, step: ladderStepSchema }), ({ attempt, step }) =>
    say("event.attemptFailed", { step: word(step), failure: brief(attempt.failure) }),
  ),
  "failures.inherited": event(z.object({ from: z.string(), failures: z.number() }), (data) =>
    say("event.failuresInherited", data),
  ),

  "monitor.started": event(z.object({ watch: watchSchema }), ({ watch }) => describeWatch(watch)),
  "monitor.ended": event(nothing, () => say("reason.longCommandEnded")),
  "monitor.saw": event(z.object({ digest: z.string() }), () => say("event.monitorSaw")),
  /** An unchanged probe costs nothing, not even a line of the log. After a restart, missed ticks run once. */
  "monitor.scheduled": event(z.object({ nextProbeAt: z.number().nullable() }), () => say("event.probeScheduled"), {
    transient: true,
  }),
};
