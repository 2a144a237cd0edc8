import { isoTime } from "@/lib/core/text";
import type { Statement } from "@/lib/model/card";
import { noteOfAnswer, type Owner, withNote } from "./owner";

export const statement: Owner<Statement> = {
  blank: {
    kind: "task",
    role: null,
    title: "",
    body: "",
    priority: 2,
    dependsOn: [],
    needs: [],
    writeScope: [],
    check: null,
    criterion: null,
    link: null,
    parent: null,
    children: [],
    merges: null,
    source: null,
    notes: [],
    version: 1,
  },
  on: {
    "card.created": (_, { column, work, avoid, failures, ...fields }) =>
      fields.source ? { ...fields, importedTitle: fields.title } : fields,
    "card.split": ({ children, dependsOn }, { child }) => ({
      children: [...children, child],
      dependsOn: [...dependsOn, child],
    }),
    "card.edited": ({ version }, changes) => ({
      ...changes,
      // Switching it on again asks for a new plan.
      ...(changes.planFirst && { plan: null }),
      version: version + 1,
    }),
    "card.restated": ({ version, plan }, { body }) => ({
      body,
      ...(plan && { plan: { ...plan, approvedBy: null } }),
      version: version + 1,
    }),
    "card.attached": ({ attachments = [] }, { attachment }) => ({ attachments: [...attachments, attachment] }),
    "card.detached": ({ attachments = [] }, { attachment }) => ({
      attachments: attachments.filter(({ name }) => name !== attachment.name),
    }),
    "plan.proposed": (_, proposed) => ({ plan: { ...proposed, approvedBy: null, edited: false } }),
    "plan.approved": ({ plan }, { text }, { actor }) => ({
      plan: plan && { ...plan, text: text ?? plan.text, approvedBy: actor.name, edited: text !== undefined },
    }),
    "card.let_through": ({ version }) => ({ version: version + 1 }),
    "card.reopened": (_, __, { card }) => card.place.column === "done" && { merges: null },
    "card.commented": ({ notes }, message, { actor, at }) => ({
      notes: withNote(notes, { by: actor.name, at: isoTime(at), ...message }),
    }),
    "gate.answered": ({ notes }, answer, moment) => ({
      notes: withNote(notes, noteOfAnswer(moment.state, answer, moment)),
    }),
  },
};
