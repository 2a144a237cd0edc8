import { z } from "zod";
import { detach } from "@/lib/decisions/cards/attachments";
import { line, maybeString, path } from "@/lib/model/fields";
import { attachmentViewSchema } from "@/lib/views/attachment";
import { cardSchema } from "@/lib/views/card";
import { ofCard, onCard } from "./cards";
import { andViewers, command, holders, peers, people, service } from "./declare";

const ofAttachment = ofCard.extend({ name: line.describe("As the card or its packet lists it.") });

export const attachmentOperations = {
  readAttachment: service({
    summary: "Read a text or a picture that a person attached to a card.",
    route: "GET /cards/:card/attachments/:name/content",
    callers: andViewers(peers),
    input: ofAttachment,
    output: attachmentViewSchema.extend({
      text: maybeString.describe("A text's start."),
      cut: z.boolean().describe("There is more of the text at `url`."),
      picture: maybeString.describe("In base64, unless it is too large for a model."),
    }),
  }),

  detach: command({
    summary: "Take an attachment off a card, and delete the file.",
    route: "DELETE /cards/:card/attachments/:name",
    callers: people,
    input: ofAttachment,
    output: cardSchema,
    decide: onCard((_, card, { name }) => detach(card, name)),
  }),
};

/** A file is the body or the reply, so these are among the `fileOperations`. */
export const attachmentTransfers = {
  attach: service({
    summary: "Attach a picture or any other file to a card. Attaching it twice adds nothing.",
    route: "POST /cards/:card/attachments",
    creates: true,
    upload: true,
    callers: people,
    input: ofCard.extend({ filename: path }),
    output: attachmentViewSchema,
  }),

  downloadAttachment: service({
    summary: "Download an attachment.",
    route: "GET /cards/:card/attachments/:name",
    callers: andViewers(holders),
    input: ofAttachment,
    output: z.unknown(),
  }),
};
