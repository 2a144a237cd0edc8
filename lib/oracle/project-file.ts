import { z } from "zod";
import { withoutByteOrderMark } from "@/lib/core/json";
import { type Phrase, say } from "@/lib/messages/message";
import { phraseOf, refuse } from "@/lib/messages/refusal";
import { line, listOf, shellCommand } from "@/lib/model/fields";
import { problemWith } from "@/lib/model/parse";
import { checksSchema, scopeSchema } from "@/lib/model/settings";
import type { Suggestion } from "./suggest";

/** A project's own set-up. It is only ever read from the base, so work cannot choose how it is judged. */
export const PROJECT_FILE = "loopboard.json";

const projectFileSchema = z.strictObject({
  checks: checksSchema.optional(),
  scope: scopeSchema.optional(),
  preview: z.strictObject({ command: shellCommand, pages: listOf(line).optional() }).optional(),
});

function settingsIn(text: string): z.output<typeof projectFileSchema> {
  const broken = (cause: Phrase): never => refuse("invalid", say("setup.brokenProjectFile", { cause }));
  let value: unknown;
  try {
    value = JSON.parse(withoutByteOrderMark(text));
  } catch (error) {
    broken(phraseOf(error));
  }
  const problem = problemWith(projectFileSchema, value);
  return problem ? broken(problem.detail) : projectFileSchema.parse(value);
}

/** A file that names a test command is the whole set-up. Any other is laid over what was suggested. */
export function withProjectFile(suggested: Suggestion, text: string | undefined): Suggestion {
  if (text === undefined) return suggested;
  const { checks = {}, scope = {} } = settingsIn(text);
  const note = say("setup.fromProjectFile");
  if (checks.test) return { runner: null, checks, scope, notes: [note] };
  return {
    runner: suggested.runner,
    checks: { ...suggested.checks, ...checks },
    scope: { ...suggested.scope, ...scope },
    notes: [note, ...suggested.notes],
  };
}
