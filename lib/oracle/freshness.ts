import { say } from "@/lib/messages/message";
import type { RefreshedProof, RefreshJob } from "@/lib/model/checking";
import { judgeHealth, stops } from "./judge";
import { idsWith } from "./reports/compare";
import { type Comparison, quoted } from "./rows/row";
import { runRow } from "./rows/run";

type Freshness = Pick<RefreshedProof, "status" | "detail">;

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

/** In `work`, the candidate is the goal's tip and the base is the commit that the card landed as. */
export async function judgeFreshness(work: Comparison, card: RefreshJob["cards"][number]): Promise<RefreshedProof> {
  const rows = await judgeHealth(work);
  const own = card.check ? await byOwnCheck(work, card.check) : null;
  const tests =
    work.checks.test && own?.status !== "regressed" ? await bySuite(work, work.checks.test, card.provingTests) : null;
  const freshness = tests?.status === "regressed" ? tests : (own ?? tests);
  const stop = rows.find(stops);
  if (stop && freshness?.status !== "regressed") return { key: card.key, status: "stale", detail: stop.detail, rows };
  return { key: card.key, ...(freshness ?? { status: "stale", detail: say("proof.nothingVouches") }), rows };
}
