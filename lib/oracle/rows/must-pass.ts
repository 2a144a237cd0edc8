import { type Phrase, say } from "@/lib/messages/message";
import type { Rename } from "@/lib/oracle/changes/diff";
import { anyEcosystem } from "@/lib/oracle/ecosystems";
import { surplus } from "@/lib/oracle/languages/statements";
import { afterRenames, gone, idsWith, newly, newlyBroken, silenced, turned } from "@/lib/oracle/reports/compare";
import type { Report } from "@/lib/oracle/reports/report";
import { type Comparison, type Execution, type Finding, howItEnded, quoted, type RunOptions, shown } from "./row";

const missingProgram = anyEcosystem("missingProgram", "m");

export function lacksProgram(exitCode: number | null, output: string): boolean {
  return exitCode === 126 || exitCode === 127 || (exitCode !== 0 && missingProgram.test(output));
}

const busyPort = anyEcosystem("busyPort");

/** Whether a run may have failed because of what else was running on the machine. */
export const metBusyPort = (exitCode: number | null, output: string): boolean =>
  exitCode !== 0 && busyPort.test(output);

/**
 * Says whose fault it is that a command gave no answer on the candidate. The base runs afresh, because a cached
 * success says nothing about the network or the tools of today.
 */
export async function blame(
  work: Comparison,
  subject: Phrase,
  command: string,
  candidate: Execution,
  options: RunOptions = {},
): Promise<Finding> {
  const what = { subject, ending: howItEnded(candidate, work.checks) };
  const runs = [shown(say("row.onCandidate", { subject }), candidate)];
  if (!candidate.run.cached) {
    const base = await work.run("base", command, { ...options, fresh: true });
    runs.push(shown(say("row.onBase", { subject }), base));
    if (base.trouble === candidate.trouble || base.trouble === "setup") {
      return { status: "inconclusive", detail: say("row.troubleOnBoth", what), runs };
    }
    await work.remember(candidate);
  }
  return { status: "failed", detail: say("row.troubleOnCandidate", what), runs };
}

/** For a command that simply has to pass on the candidate. */
export async function mustPass(
  work: Comparison,
  subject: Phrase,
  command: string,
  options?: RunOptions,
): Promise<Finding> {
  const candidate = await work.run("candidate", command, options);
  if (candidate.trouble) return blame(work, subject, command, candidate, options);
  const runs = [shown(say("row.onCandidate", { subject }), candidate)];
  if (candidate.ok) return { status: "passed", detail: say("row.passes", { subject }), runs };
  return { status: "failed", detail: say("row.ended", { subject, ending: howItEnded(candidate, work.checks) }), runs };
}

/** A test says whose it is with a card's key in brackets, such as [CART-12]. */
function ownersOf(id: string, goal: string): string[] {
  return [...id.matchAll(/\[(([A-Z\d]+)-\d+)\]/g)].flatMap(([, key = "", of]) => (of === goal ? [key] : []));
}

const isWorse = (base: Report, candidate: Report): boolean =>
  [
    newly("failed", base, candidate),
    newly("skipped", base, candidate),
    newlyBroken(base, candidate),
    silenced(base, candidate),
    gone(base, candidate),
  ].some((found) => found.length > 0);

/**
 * For a check of the whole goal, which may stay red until several cards are done. Fewer failures alone prove
 * nothing: half a fix gives that too. So only a test that names another card is set aside.
 */
export async function mustPassItsPart(
  work: Comparison,
  subject: Phrase,
  command: string,
  options?: RunOptions,
): Promise<Finding> {
  const whole = await mustPass(work, subject, command, options);
  const { report, trouble } = await work.run("candidate", command, options);
  const failing = report?.finished && !trouble ? idsWith(report, "failed") : [];
  if (whole.status !== "failed" || !report || failing.length === 0) return whole;

  const before = await work.run("base", command, options);
  const base = before.report?.finished && afterRenames(before.report, work.diff.renames);
  const owners = (id: string): string[] => ownersOf(id, work.goal);
  const isOwn = (id: string): boolean => owners(id).some((key) => key === work.cardKey);
  if (!base || isWorse(base, report) || failing.some(isOwn)) return whole;

  const runs = [...(whole.runs ?? []), shown(say("row.onBase", { subject }), before)];
  const unowned = failing.filter((id) => owners(id).length === 0);
  if (unowned.length === 0) {
    const detail = say("row.failsOthersTests", { subject });
    return { status: "passed", detail, runs, limits: [detail] };
  }
  if (turned(base, report, "failed", "passed").length === 0) return whole;
  const which = options?.hidden ? say("row.someTests") : quoted(unowned);
  return { status: "needs_person", detail: say("row.betterThanBase", { subject, which }), runs };
}

const testProblem = /^\s*(not ok\b|(--- )?FAIL|ERROR\b|[✖✗×●]|\w*Error\b)|\.\.\. FAILED/;

/** Line numbers, counts and timings move without anything being worse. */
const shapeOf = (line: string): string => line.replace(/[\d.]*\d|s\b|\s+/g, "");

/** Compares the output of a suite that fails on both sides. Where no line looks like a problem, all count. */
export function compareProblems(
  base: string,
  candidate: string,
  renames: Rename[],
): { added: string[]; more: boolean } {
  const linesOf = (output: string): string[] => output.split("\n").filter((line) => line.trim());
  const before = linesOf(renames.reduce((output, { from, to }) => output.replaceAll(from, to), base));
  const after = linesOf(candidate);
  const isProblem = (line: string): boolean => testProblem.test(line) && !line.startsWith("npm ");
  const [was, is] = after.some(isProblem) ? [before.filter(isProblem), after.filter(isProblem)] : [before, after];
  return { added: surplus(is, was, shapeOf).map((line) => line.trim()), more: is.length > was.length };
}
