import { named, type Phrase, say, shortened } from "@/lib/messages/message";
import type { Row, Verdict } from "@/lib/model/verdict";
import { rows, rowsFor } from "./rows";
import {
  type CardKind,
  type Case,
  type Comparison,
  type Finding,
  quoted,
  type RowDefinition,
  skipped,
  type Work,
} from "./rows/row";

type NamedFinding = Finding & { name: string };
export type Judgment = Omit<Verdict, "base" | "candidate" | "files" | "diffArtifact">;

export const toRow = ({ name, status, detail, runs = [] }: NamedFinding): Row => ({ name, status, detail, runs });

export const stops = ({ status }: Pick<Row, "status">): boolean => status === "failed" || status === "inconclusive";

/** It found nothing to fail, and nothing to ask about. */
export const isClear = ({ status }: Pick<Row, "status">): boolean => status === "passed" || status === "skipped";

async function inOrder<Definition extends RowDefinition>(
  definitions: Definition[],
  find: (row: Definition, earlier: NamedFinding[]) => Promise<Finding>,
  goesOn: (row: Definition) => boolean = () => false,
): Promise<NamedFinding[]> {
  const findings: NamedFinding[] = [];
  for (const row of definitions) {
    const stop = !goesOn(row) && findings.find(stops);
    const why =
      stop && say(stop.status === "failed" ? "row.afterFailure" : "row.afterTrouble", { row: named(stop.name) });
    findings.push({ name: row.name, ...(why ? skipped(why) : await find(row, findings)) });
  }
  return findings;
}

function conclusion(kind: CardKind, findings: NamedFinding[]): Pick<Verdict, "outcome" | "summary"> {
  const stop = findings.find(stops);
  if (stop) return { outcome: stop.status === "failed" ? "failed" : "inconclusive", summary: stop.detail };
  const proofs = findings.filter(({ name }) => rows.some((row) => row.name === name && row.proves?.(kind)));
  const proof = proofs.find(({ status }) => status !== "skipped") ?? proofs[0];
  const unproven = !proof || proof.status === "skipped";
  const nothingTells = say("row.nothingTells", { detail: proof?.detail ?? "" });
  const question = findings.find(({ status }) => status === "needs_person");
  if (question || unproven) return { outcome: "needs_person", summary: question?.detail ?? nothingTells };
  return { outcome: "passed", summary: proof.detail };
}

const flakyIn = (findings: Finding[]): string[] => [...new Set(findings.flatMap(({ flakyTests = [] }) => flakyTests))];

const provingIn = (findings: Finding[]): string[] => findings.flatMap(({ provingTests = [] }) => provingTests);

/** `find` gets each row in turn, and the work with what the rows before it found. */
export async function judgeRows(
  work: Work,
  find: (row: RowDefinition, work: Case) => Promise<Finding>,
): Promise<Judgment> {
  const findings = await inOrder(
    rowsFor(work.card.kind),
    (row, earlier) =>
      find(row, {
        ...work,
        flaky: flakyIn(earlier),
        provingTests: provingIn(earlier),
        turnedGreen: earlier.find(({ turnedGreen }) => turnedGreen)?.turnedGreen,
      }),
    // Overridden work claims no proof, but what else it breaks has to be known before it lands.
    ({ health, name }) => Boolean(work.card.overridden) && (health || name === "kept" || name === "hidden"),
  );
  const { outcome, summary } = conclusion(work.card.kind, findings);
  const quarantine =
    work.quarantined.length > 0 ? [say("row.quarantined", { quarantined: quoted(work.quarantined) })] : [];
  const survivors = findings.flatMap((finding) => finding.survivors ?? []);
  const asks = (what: "wantsTest" | "mayBeChore"): boolean =>
    outcome === "needs_person" && findings.some((finding) => finding[what]);
  return {
    outcome,
    summary: shortened(summary, 600),
    rows: findings.map(toRow),
    provingTests: provingIn(findings).slice(0, 200),
    flakyTests: flakyIn(findings),
    metric: findings.find(({ metric }) => metric)?.metric ?? null,
    limits: [...findings.flatMap(({ limits = [] }) => limits), ...quarantine],
    ...(survivors.length > 0 && { survivors }),
    ...(asks("wantsTest") && { wantsTest: true }),
    ...(asks("mayBeChore") && work.card.kind === "task" && { mayBeChore: true }),
  };
}

export const judge = (work: Work): Promise<Judgment> => judgeRows(work, (row, asked) => row.judge(asked));

/** The rows that ask only whether a tree works. */
export function findHealth(work: Comparison): Promise<NamedFinding[]> {
  const health = rows.filter((row) => row.health === true);
  return inOrder(health, (row) => row.judge(work));
}

/** For a commit that is not a card's claim. */
export const judgeHealth = async (work: Comparison): Promise<Row[]> => (await findHealth(work)).map(toRow);

export function couldNotJudge(kind: CardKind, cause: Phrase): Judgment {
  return {
    outcome: "inconclusive",
    summary: shortened(say("row.checksCouldNotRun", { cause }), 600),
    rows: rowsFor(kind).map(({ name }) => toRow({ name, ...skipped(say("row.notFinished")) })),
    provingTests: [],
    flakyTests: [],
    metric: null,
    limits: [],
  };
}
