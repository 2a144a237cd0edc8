import { z } from "zod";
import { cardRef, webUrl } from "@/lib/model/fields";
import { previewViewSchema } from "@/lib/views/preview";
import { people, service } from "./declare";

const ofCard = z.strictObject({ card: cardRef });
const from = webUrl.optional().describe("The address at which you reach the board. Default: its public one.");

export const previewOperations = {
  startPreview: service({
    summary: "Run the card's app in a sandboxed copy of its folder. If it is running already, give its address.",
    route: "POST /cards/:card/preview",
    waits: true,
    callers: people,
    input: ofCard.extend({
      from,
      wait: z.boolean().default(true).describe("Reply only once the app answers."),
    }),
    output: previewViewSchema,
  }),

  getPreview: service({
    summary: "Show whether the card's app is running, with its address and its log.",
    route: "GET /cards/:card/preview",
    callers: people,
    input: ofCard.extend({ from }),
    output: previewViewSchema,
  }),

  stopPreview: service({
    summary: "Stop the card's app.",
    route: "DELETE /cards/:card/preview",
    callers: people,
    input: ofCard,
    output: previewViewSchema,
  }),
};
