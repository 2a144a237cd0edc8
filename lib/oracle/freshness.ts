import type { RefreshedProof, RefreshJob } from "@/lib/model/checking";
import { judgeHealth, stops } from "./judge";
import { idsWith } from "./reports/compare";
import { type Comparison, listed } from "./rows/row";
import { runRow } from "./rows/run";

type Freshness = Pick<RefreshedProof, "status" | "detail">;

/** Reopening a card is costly, so a failure counts only if it happens twice. */
async function byOwnCheck(work: Comparison, check: string): Promise<Freshness> {
  const first = await work.run("candidate", check);
  if (first.ok) return { status: "fresh", detail: "The card's check still passes." };
  if (first.trouble) {
    const regressed = (await runRow.judge(work)).status === "failed" && first.trouble !== "setup";
    return { status: regressed ? "regressed" : "stale", detail: "The card's check no longer runs to its end." };
  }
  return (await work.run("candidate", check, { again: true })).ok
    ? { status: "stale", detail: "The card's check both failed and passed on the same code." }
    : { status: "regressed", detail: "The card's check now fails." };
}

async function bySuite(work: Comparison, command: string, provingTests: string[]): Promise<Freshness | null> {
  const { ok, report } = await work.run("candidate", command);
  const proving = provingTests.filter((id) => !work.quarantined.includes(id));
  if (!report || provingTests.length === 0) return ok ? { status: "fresh", detail: "The tests still pass." } : null;

  const failing = idsWith(report, "failed").filter((id) => proving.includes(id));
  if (failing.length > 0) {
    const second = (await work.run("candidate", command, { again: true })).report;
    const confirmed = second ? idsWith(second, "failed").filter((id) => failing.includes(id)) : [];
    return confirmed.length > 0
      ? { status: "regressed", detail: `Tests that proved this card now fail: ${listed(confirmed)}.` }
      : { status: "stale", detail: `${listed(failing)} both failed and passed on the same code.` };
  }
  const passing = new Set(idsWith(report, "passed"));
  const missing = proving.filter((id) => !passing.has(id));
  if (missing.length > 0)
    return { status: "stale", detail: `Tests that proved this card no longer run: ${listed(missing)}.` };
  return proving.length > 0 ? { status: "fresh", detail: "The tests that proved this card still pass." } : null;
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
  return {
    key: card.key,
    ...(freshness ?? { status: "stale", detail: "No check or test vouches for this card." }),
    rows,
  };
}
