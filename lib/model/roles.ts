import { z } from "zod";
import { agentName } from "./agent";
import { text } from "./fields";

/** Each of these is played on a card of its own. The executor is whoever works a task or a fix. */
export const roleNames = [
  "goal",
  "planner",
  "critic",
  "synthesis",
  "memory",
  "monitor",
  "research",
  "reviewer",
] as const;
export type RoleName = (typeof roleNames)[number];

export const castSchema = z.partialRecord(
  z.enum([...roleNames, "executor"]),
  z.strictObject({
    prompt: text.optional().describe("Replaces the role's own prompt. Its result keeps its shape."),
    agent: agentName.optional().describe("Plays it, unless that agent is down or has failed the card twice."),
  }),
);
export type Cast = z.output<typeof castSchema>;

export const assignmentSchema = z.object({
  name: z.enum(roleNames),
  serves: z.string().nullable().describe("The card that it is about; null for the goal."),
  lens: z.string().nullable(),
  round: z.number(),
});
export type Assignment = z.output<typeof assignmentSchema>;
