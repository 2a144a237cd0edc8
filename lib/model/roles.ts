import { z } from "zod";
import { agentName } from "./agent";
import { maybeString, text } from "./fields";

export const playerSchema = z.strictObject({
  prompt: text.optional().describe("Replaces the role's own prompt. Its result keeps its shape."),
  agent: agentName.optional().describe("Plays it, unless that agent is down or has failed the card twice."),
});

/** By role's name. The operations that take it know which names there are. */
export const castSchema = z.record(z.string(), playerSchema.optional());
export const assignmentSchema = z.object({
  name: z.string(),
  serves: maybeString.describe("The card that it is about; null for the goal."),
  lens: maybeString,
  round: z.number(),
});
export type Assignment = z.output<typeof assignmentSchema>;

/** No agent reads what these roles hand in, or the next critic would know the vote, and an author the cases. */
export const isSealed = (role: Assignment | null): boolean => role?.name === "critic" || role?.name === "examiner";

/** It answers a person's question about a closed card. */
export const isAnswerer = (role: Assignment | null): boolean => role?.name === "answerer";
