import { clip } from "@/lib/core/text";
import { type Phrase, paragraphs, say, sentences, shortened } from "@/lib/messages/message";
import type { Examination, ExaminersCase } from "@/lib/model/examination";
import type { CheckRun } from "@/lib/model/verdict";
import { fromFirstFailure } from "./excerpt";
import { type Judgment, stops } from "./judge";
import { idsWith } from "./reports/compare";
import { testId } from "./reports/report";
import { narrowTests } from "./rows/narrow";
import { type Case, type Execution, type Finding, quoted, shown, skipped } from "./rows/row";

type Work = Pick<Case, "checks" | "run" | "read">;

/** Reports do not say how a test failed, so the output has to. */
const assertion =
  /AssertionError|AssertionFailedError|ERR_ASSERTION|^E +(assert|Failed: DID NOT RAISE)|expect\(.*\)\.|^\s+operator: (?!error)|assertion.* failed|--- FAIL/m;
/** What a wrong guess at a name looks like. */
const otherError = /^\s*(E +|name: '|stack: .*)?(Type|Reference|Attribute|Name|Import|Syntax)Error[:']|\bpanic: /m;

export const showsAssertion = (output: string): boolean => assertion.test(output);

const byAssertion = ({ output }: Execution): boolean => showsAssertion(output) && !otherError.test(output);

const failuresOf = ({ report }: Execution): string[] => (report ? idsWith(report, "failed") : []);

interface Tried extends ExaminersCase {
  result: "met" | "missed" | "setAside";
  runs: CheckRun[];
}

async function tryCase(work: Work, test: string, given: ExaminersCase): Promise<Tried> {
  const { path, content: text } = given;
  const { before } = await work.read(["package.json"]);
  const narrowed = narrowTests(test, { files: [path] }, before.get("package.json"));
  const run = (tree: "base" | "candidate", again = false): Promise<Execution> =>
    work.run(tree, narrowed ?? test, { altered: { [path]: text }, narrowed: narrowed !== null, again });

  const old = new Set((await work.run("base", test)).report?.tests.map(testId));
  const red = await run("base");
  const own = failuresOf(red).filter((id) => !old.has(id));
  const runs = [shown(say("row.examined.onBase", { path }), red)];
  if (own.length === 0 || !byAssertion(red)) return { ...given, result: "setAside", runs };

  // A file that does not load beside the author's tests, as where two share a name, shows nothing.
  const misses = (execution: Execution): boolean =>
    execution.trouble === "timeout" || failuresOf(execution).some((id) => own.includes(id));
  const green = await run("candidate");
  const last = shown(say("row.examined.onCandidate", { path }), green);
  runs.push({ ...last, output: fromFirstFailure(green.output) ?? last.output });
  if (misses(green)) return { ...given, runs, result: misses(await run("candidate", true)) ? "missed" : "setAside" };
  const passing = green.report ? idsWith(green.report, "passed") : [];
  return { ...given, runs, result: own.every((id) => passing.includes(id)) ? "met" : "setAside" };
}

const unexamined = (why: Phrase): Finding => ({ ...skipped(why), limits: [say("row.examined.limit", { why })] });

/** It stops at the first miss. The cases after it stay unseen, and so still test the next attempt. */
async function examine(work: Work, { cases, whyNone, dispute }: Examination): Promise<Finding> {
  const { test } = work.checks;
  if (!test || cases.length === 0) return unexamined(whyNone);
  const tried: Tried[] = [];
  for (const given of cases) {
    const one = await tryCase(work, test, given);
    tried.push(one);
    if (one.result === "missed" && !dispute) break;
  }
  const [missed, met, setAside] = (["missed", "met", "setAside"] as const).map((result) =>
    tried.filter((one) => one.result === result),
  ) as [Tried[], Tried[], Tried[]];
  if (missed.length > 0) {
    const shownCases = missed.map(({ path, content }) =>
      paragraphs(say("row.examined.missed", { path }), clip(content.trim(), 3000)),
    );
    const runs = missed.flatMap((one) => one.runs);
    return dispute
      ? { status: "needs_person", detail: paragraphs(say("row.examined.disputed", { dispute }), ...shownCases), runs }
      : { status: "failed", detail: paragraphs(...shownCases, say("row.examined.advice")), runs };
  }
  const runs = tried.flatMap((one) => one.runs);
  const uncounted =
    setAside.length > 0 && say("row.examined.setAside", { paths: quoted(setAside.map(({ path }) => path)) });
  if (uncounted && met.length === 0) return { ...unexamined(uncounted), runs };
  return { status: "passed", detail: sentences(say("row.examined.passed", { count: met.length }), uncounted), runs };
}

/** Adds the row `examined`. Only a goal that has an examiner has that row, and it is judged after all the others. */
export async function withExamination(judgment: Judgment, work: Work, examination?: Examination): Promise<Judgment> {
  if (!examination || judgment.rows.some(stops)) return judgment;
  const { status, detail, runs = [], limits = [] } = await examine(work, examination);
  const decides = status === "failed" || (status === "needs_person" && judgment.outcome === "passed");
  return {
    ...judgment,
    ...(decides && { outcome: status, summary: shortened(detail, 600) }),
    rows: [...judgment.rows, { name: "examined", status, detail, runs }],
    limits: [...judgment.limits, ...limits],
  };
}
