import { type Case, type Finding, type RowDefinition, skipped } from "./row";

const WHAT_TO_SEND =
  'A fix must give its root cause. Write back "done" again with rootCause: {"symptomAt": "path:line", ' +
  '"causeAt": "path:line", "whys": [one to five reasons, from symptom to cause], "rule": "the general rule that the ' +
  "fix upholds\"}. Both places are lines as they were before your change. If the symptom's file needs no change, add " +
  '"symptomNote" to say why.';

function placeOf(text: string): { path: string; line: number } {
  const colon = text.lastIndexOf(":");
  return { path: text.slice(0, colon).replace(/^\.\//, ""), line: Number(text.slice(colon + 1)) };
}

async function judge(work: Case): Promise<Finding> {
  const { kind, rootCause } = work.card;
  if (kind !== "fix") return skipped("Only a fix has to give a root cause.");
  if (work.diff.changes.length === 0) {
    const detail = "The work changes no file, so it fixes nothing. Files that git ignores are not part of it.";
    return { status: "failed", detail };
  }
  if (!rootCause) return { status: "failed", detail: WHAT_TO_SEND };

  const places = { symptomAt: placeOf(rootCause.symptomAt), causeAt: placeOf(rootCause.causeAt) };
  const { before: texts } = await work.read([places.symptomAt.path, places.causeAt.path]);
  const faults = Object.entries(places).flatMap(([field, { path, line }]) => {
    const lines = texts.get(path)?.replace(/\n$/, "").split("\n").length;
    if (lines === undefined) {
      return `${field}: the base has no file ${path}. Name one that existed before your change, from the project's root.`;
    }
    if (line < 1 || line > lines) return `${field}: ${path} has lines 1 to ${lines} on the base, and no line ${line}.`;
    if (work.diff.changes.some((change) => change.path === path)) return [];
    if (field === "causeAt")
      return `causeAt: the work does not change ${path}. Fix the cause there, or name its true place.`;
    return rootCause.symptomNote ? [] : `symptomAt: the work does not change ${path}. Say why in symptomNote.`;
  });
  return faults.length > 0
    ? { status: "failed", detail: faults.join(" ") }
    : {
        status: "passed",
        detail: `The symptom at ${rootCause.symptomAt} is traced to ${rootCause.causeAt}, whose file the work changes.`,
        limits: ["The root cause is the agent's account. Only its places were checked."],
      };
}

export const causeRow = { name: "cause", judge } satisfies RowDefinition;
