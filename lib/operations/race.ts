import { z } from "zod";
import { settleRace, startRace } from "@/lib/decisions/race/race";
import { agentName } from "@/lib/model/agent";
import { cardRef } from "@/lib/model/fields";
import { ENTRIES } from "@/lib/model/race";
import { cardSchema } from "@/lib/views/card";
import { ofCard, onCard } from "./cards";
import { command, people } from "./declare";

export const raceOperations = {
  race: command({
    summary: "Give a card to two or three agents at once. The best proven entry lands, and the others are kept.",
    route: "POST /cards/:card/race",
    callers: people,
    input: ofCard.extend({ agents: z.array(agentName).min(ENTRIES.fewest).max(ENTRIES.most) }),
    output: cardSchema,
    decide: onCard((state, card, { agents }, context) => startRace(state, card, agents, context)),
  }),

  settleRace: command({
    summary: "Decide a race without the entries that are still at work, or name the entry to go on with.",
    route: "POST /cards/:card/race/settle",
    callers: people,
    input: ofCard.extend({
      entry: cardRef.optional().describe("Its work is checked as any other is, before it lands."),
    }),
    output: cardSchema,
    decide: onCard((state, card, { entry }) => settleRace(state, card, entry)),
  }),
};
