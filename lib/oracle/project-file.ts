import { z } from "zod";
import { tryJson, withoutByteOrderMark } from "@/lib/core/json";
import { type Phrase, say } from "@/lib/messages/message";
import { phraseOf, refuse } from "@/lib/messages/refusal";
import { problemWith } from "@/lib/model/parse";
import { type PreviewSetting, previewSchema } from "@/lib/model/preview";
import { checksSchema, scopeSchema } from "@/lib/model/settings";
import type { Suggestion } from "./suggest";

/** A project's own set-up. It is only ever read from the base, so work cannot choose how it is judged. */
export const PROJECT_FILE = "loopboard.json";

const projectFileSchema = z.strictObject({
  checks: checksSchema.optional(),
  scope: scopeSchema.optional(),
  preview: previewSchema.optional(),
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
  const { checks = {}, scope = {}, preview } = settingsIn(text);
  const note = say("setup.fromProjectFile");
  if (checks.test) return { runner: null, checks, scope, preview, notes: [note] };
  return {
    runner: suggested.runner,
    checks: { ...suggested.checks, ...checks },
    scope: { ...suggested.scope, ...scope },
    preview: preview ?? suggested.preview,
    notes: [note, ...suggested.notes],
  };
}

/** The preview that the file itself gives. A fault in the rest of it matters only to a goal that takes its checks. */
export function previewIn(text = ""): PreviewSetting | undefined {
  return z.object({ preview: previewSchema }).safeParse(tryJson(withoutByteOrderMark(text))).data?.preview;
}
