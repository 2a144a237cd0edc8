import { z } from "zod";
import { isBeingChecked, resultOnTip } from "@/lib/decisions/loops/criteria";
import { maybeString, phrase } from "@/lib/model/fields";
import { tipResultSchema } from "@/lib/model/loop";
import type { GoalState } from "@/lib/model/state";

export const criterionViewSchema = z.object({
  id: z.string(),
  text: z.string(),
  check: maybeString,
  holds: z.boolean().nullable().describe("Null unless its check has run on the tip, or a person has judged the tip."),
  by: tipResultSchema.shape.by.nullable(),
  output: phrase.describe("The end of what its check printed, or the person's note."),
  unusable: z.boolean().describe("Its check could not run."),
  running: z.boolean(),
});

export function criteriaOf(state: GoalState): z.output<typeof criterionViewSchema>[] {
  return state.goal.criteria.map(({ id, text, check = null }) => {
    const { holds = null, by = null, output = "", unusable = false } = resultOnTip(state, id) ?? {};
    return {
      id,
      text,
      check,
      holds: unusable ? null : holds,
      by,
      output,
      unusable,
      running: isBeingChecked(state, id),
    };
  });
}
