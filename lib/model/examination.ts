import { z } from "zod";
import { maybeString, phrase, rule, text } from "./fields";

export const MOST_CASES = 5;

const isPlainPath = (path: string): boolean =>
  path.split("/").every((name) => !/^(|\.|\.\.|\.git)$|[\\\p{Cc}]/iu.test(name));

/** One test file of an examiner's. It is run with the goal's test command, and never lands. */
export const caseSchema = z.object({
  path: z.string().max(300).refine(isPlainPath, rule("role.examiner.badPath")),
  content: text,
});
export type ExaminersCase = z.output<typeof caseSchema>;

/** What the oracle is told of a card that has an examiner. */
export const examinationSchema = z.object({
  cases: z.array(z.object({ path: z.string(), content: z.string() })),
  /** Why there is no case, if there is none. */
  whyNone: phrase,
  /** Why the author thinks that a missed case is wrong. */
  dispute: maybeString,
});
export type Examination = z.output<typeof examinationSchema>;
