import { z } from "zod";
import { listed, say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { caseSchema, MOST_CASES } from "@/lib/model/examination";
import { testMatcher } from "@/lib/oracle/changes/diff";
import { role } from "./roles";

export const examinerRole = role({
  prompt: `Another agent says that it has done the card that you are shown. Write cases of your own that would catch it if it did only part.
This folder holds the code from before its work. You are not shown that work or its tests, and must not look for them.
Think of the inputs that the card and its rule cover, beyond the one that is named. Ask for nothing that they do not promise.
Each case is a new test file with one test, in the style of the project's own, with names that no other test is likely to have.
A case counts only if it fails here by an assertion. So go through code that exists here, such as a public function or the command line, and run each case to see it fail.
Put each file's whole text in your result: no file in this folder is kept. If no such case can be written, give none.`,
  result: z.object({ cases: z.array(caseSchema).max(MOST_CASES) }),
  example: { cases: [{ path: "a new test file, from this folder", content: "…" }] },
  check({ cases }, { goal }) {
    const isTest = testMatcher(goal.scope);
    const strays = cases.flatMap(({ path }) => (isTest(path) ? [] : path));
    if (strays.length > 0) refuseField("cases", say("role.examiner.notTests", { paths: listed(strays) }));
  },
});
