import { isSaying, say } from "@/lib/messages/message";
import type { RefreshedProof, RefreshJob } from "@/lib/model/checking";
import type { Row } from "@/lib/model/verdict";
import { judgeHealth, stops } from "./judge";
import { idsWith } from "./reports/compare";
import { type Comparison, quoted } from "./rows/row";
import { runRow } from "./rows/run";

type Freshness = Pick<RefreshedProof, "status" | "detail">;

const withoutOutput = (row: Row): Row => ({ ...row, runs: row.runs.map((run) => ({ ...run, output: "" })) });

/** Reopening a card is costly, so a failure counts only if it happens twice. */
async function byOwnCheck(work: Comparison, check: string): Promise<Freshness> {
  const first = await work.run("candidate", check);
  if (first.ok) return { status: "fresh", detail: say("proof.checkStillPasses") };
  if (first.trouble) {
    const regressed = (await runRow.judge(work)).status === "failed" && first.trouble !== "setup";
    return { status: regressed ? "regressed" : "stale", detail: say("proof.checkNoLongerRuns") };
  }
  return (await work.run("candidate", check, { again: true })).ok
    ? { status: "stale", detail: say("proof.checkIsFlaky") }
    : { status: "regressed", detail: say("proof.checkNowFails") };
}

async function bySuite(work: Comparison, command: string, provingTests: string[]): Promise<Freshness | null> {
  const { ok, report } = await work.run("candidate", command);
  const proving = provingTests.filter((id) => !work.quarantined.includes(id));
  if (!report || provingTests.length === 0) return ok ? { status: "fresh", detail: say("proof.testsStillPass") } : null;

  const failing = idsWith(report, "failed").filter((id) => proving.includes(id));
  if (failing.length > 0) {
    const second = (await work.run("candidate", command, { again: true })).report;
    const confirmed = second ? idsWith(second, "failed").filter((id) => failing.includes(id)) : [];
    return confirmed.length > 0
      ? { status: "regressed", detail: say("proof.provingTestsFail", { confirmed: quoted(confirmed) }) }
      : { status: "stale", detail: say("proof.provingTestsFlaky", { failing: quoted(failing) }) };
  }
  const passing = new Set(idsWith(report, "passed"));
  const missing = proving.filter((id) => !passing.has(id));
  if (missing.length > 0)
    return { status: "stale", detail: say("proof.provingTestsGone", { missing: quoted(missing) }) };
  return proving.length > 0 ? { status: "fresh", detail: say("proof.provingTestsPass") } : null;
}

/**
 * In `work`, the candidate is the goal's tip. One run of the suite vouches for every card whose proving tests pass in
 * its report, so only the others have their own checks run.
 */
export async function judgeFreshness(work: Comparison, card: RefreshJob["cards"][number]): Promise<RefreshedProof> {
  const { key, check, provingTests } = card;
  const tests = work.checks.test ? await bySuite(work, work.checks.test, provingTests) : null;
  const isVouched = isSaying(tests?.detail ?? null, "proof.provingTestsPass") && !card.runsCheck;
  const own = { ...work, cardKey: key, ownCheck: isVouched ? null : check };
  const health = await judgeHealth(own);
  const byCheck = own.ownCheck ? await byOwnCheck(own, own.ownCheck) : null;
  const freshness = tests?.status === "regressed" && byCheck?.status !== "regressed" ? tests : (byCheck ?? tests);
  const stop = health.find(stops);
  if (stop && freshness?.status !== "regressed") return { key, status: "stale", detail: stop.detail, rows: health };
  // The same output, once for each of hundreds of cards, would only swell the log.
  const rows = freshness?.status === "fresh" ? health.map(withoutOutput) : health;
  return { key, ...(freshness ?? { status: "stale", detail: say("proof.nothingVouches") }), rows };
}
