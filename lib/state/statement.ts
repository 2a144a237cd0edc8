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
    "card.edited": ({ version }, changes) => ({ ...changes, version: version + 1 }),
    "card.restated": ({ version }, { body }) => ({ body, version: version + 1 }),
    "card.let_through": ({ version }) => ({ version: version + 1 }),
    "card.reopened": (_, __, { card }) => card.place.column === "done" && { merges: null },
    "card.commented": ({ notes }, { text }, { actor, at }) => ({
      notes: withNote(notes, { by: actor.name, at: isoTime(at), text }),
    }),
    "gate.answered": ({ notes }, answer, moment) => ({
      notes: withNote(notes, noteOfAnswer(moment.state, answer, moment)),
    }),
  },
};
