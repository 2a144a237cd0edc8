import { say, sentences } from "@/lib/messages/message";
import { placeOf } from "@/lib/model/loop";
import { testMatcher } from "@/lib/oracle/changes/diff";
import { type Case, type Finding, type RowDefinition, skipped } from "./row";

async function judge(work: Case): Promise<Finding> {
  const { kind, rootCause } = work.card;
  if (kind !== "fix") return skipped(say("row.cause.notAFix"));
  if (work.diff.changes.length === 0) return { status: "failed", detail: say("row.cause.noChange") };
  if (work.card.boardless) return skipped(say("row.cause.noAgent"));
  if (!rootCause) return { status: "failed", detail: say("row.cause.missing") };

  const places = { symptomAt: placeOf(rootCause.symptomAt), causeAt: placeOf(rootCause.causeAt) };
  const { before: texts } = await work.read([places.symptomAt.path, places.causeAt.path]);
  const isTest = testMatcher(work.scope);
  const sources = work.diff.changes.filter(({ path }) => !isTest(path));
  // Where a fix only adds files, it was their absence that caused the bug.
  const missing = sources.some(({ before }) => before) ? [] : sources.map(({ path }) => path);
  const faults = Object.entries(places).flatMap(([field, { path, line }]) => {
    if (missing.includes(path)) return [];
    const lines = texts.get(path)?.replace(/\n$/, "").split("\n").length;
    if (lines === undefined) return say("row.cause.noFile", { field, path });
    if (!line || line > lines) return say("row.cause.noLine", { field, path, lines, line: line ?? 0 });
    if (work.diff.changes.some((change) => change.path === path)) return [];
    if (field === "causeAt") return say("row.cause.causeUnchanged", { path });
    return rootCause.symptomNote ? [] : say("row.cause.symptomUnchanged", { path });
  });
  if (faults.length > 0) return { status: "failed", detail: sentences(...faults) };
  const detail = say("row.cause.passed", { symptomAt: rootCause.symptomAt, causeAt: rootCause.causeAt });
  return { status: "passed", detail, limits: [say("row.cause.limit")] };
}

export const causeRow = { name: "cause", judge } satisfies RowDefinition;
