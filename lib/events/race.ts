import { z } from "zod";
import { listed, say } from "@/lib/messages/message";
import { maybeString, phrase, strings } from "@/lib/model/fields";
import { standingSchema } from "@/lib/model/race";
import { brief, event } from "./define";

const endedSchema = z.object({
  reason: phrase,
  winner: maybeString,
  standings: z.array(standingSchema),
  /** It goes on the agents' records. One that was called off does not. */
  decided: z.boolean(),
});

export const raceEvents = {
  "race.started": event(z.object({ entries: strings }), ({ entries }) =>
    say("race.started", { entries: listed(entries) }),
  ),
  "race.ended": event(endedSchema, ({ reason }) => brief(reason)),
  "race.entry_taken": event(z.object({ entry: z.string() }), (data) => say("race.taken", data)),
};
