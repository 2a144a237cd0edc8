import { z } from "zod";
import { shortCommit } from "@/lib/core/text";
import { joined, labelled, listed, named, type Phrase, say, word } from "@/lib/messages/message";
import { gradeSchema, verificationSchema } from "@/lib/model/card";
import { maybeString, phrase, strings } from "@/lib/model/fields";
import { heldBackSchema, letThroughSchema } from "@/lib/model/held-back";
import { type Change, changeSchema, landingSchema } from "@/lib/model/state";
import { type Row, rowSchema, verdictSchema, visibleRows, visibleVerdict } from "@/lib/model/verdict";
import { brief, event, nothing } from "./define";

function describeChange(change: Change): Phrase {
  if (change.type === "card") return say("event.change.card");
  if (change.type === "add") return say("event.change.add", { path: change.path });
  return change.type === "sync"
    ? say("event.change.sync", { commit: shortCommit(change.commit) })
    : say("event.change.revert", { card: change.card });
}

const ofTests = z.object({ tests: strings });
const entries = z.object({ ids: z.array(z.number()) });
const rows = z.array(rowSchema);
const withVisibleRows = <Data extends { rows: Row[] }>(data: Data): Data => ({ ...data, rows: visibleRows(data.rows) });

export const landingEvents = {
  "verification.requested": event(verificationSchema.extend({ work: maybeString.optional() }), ({ retried }) =>
    say(retried ? "event.verificationRetried" : "event.verificationAsked"),
  ),
  "verification.withdrawn": event(nothing, () => say("event.verificationWithdrawn")),
  "verdict.recorded": event(
    z.object({ verdict: verdictSchema }),
    ({ verdict }) => say("event.verdict", { outcome: word(verdict.outcome), summary: brief(verdict.summary) }),
    {
      forAgents: ({ verdict }) => ({ verdict: visibleVerdict(verdict) }),
    },
  ),
  "card.approved": event(z.object({ grade: gradeSchema, rows: strings }), ({ grade }) =>
    say(grade === "overridden" ? "event.overrodeVerdict" : "event.acceptedWork"),
  ),
  "card.conflicted": event(z.object({ files: strings }), ({ files }) =>
    say("event.conflicted", { files: listed(files) }),
  ),
  "card.unlanded": event(z.object({ work: z.string() }), () => say("event.unlanded")),
  "card.reverted": event(nothing, () => say("event.reverted")),
  "card.let_through": event(
    letThroughSchema.extend({ work: maybeString, heldBack: z.array(heldBackSchema) }),
    ({ path }) => say("event.letThrough", { path }),
  ),
  "tests.quarantined": event(ofTests, ({ tests }) => say("event.quarantined", { tests: listed(tests) })),
  "tests.restored": event(ofTests, ({ tests }) => say("event.testsRestored", { tests: listed(tests) })),

  "change.queued": event(changeSchema, (change) => say("event.queued", { change: describeChange(change) })),
  "change.dequeued": event(z.object({ id: z.number(), reason: phrase }), ({ reason }) => reason),
  "change.cleared": event(
    z.object({ id: z.number(), terms: z.string(), verdict: verdictSchema }),
    () => say("event.cleared"),
    { transient: true, forAgents: (data) => ({ ...data, verdict: visibleVerdict(data.verdict) }) },
  ),
  "change.set_apart": event(z.object({ id: z.number() }), () => say("event.setApart"), { transient: true }),
  "queue.advanced": event(entries, () => say("event.queueAdvanced"), { transient: true }),
  "stack.failed": event(entries, () => say("event.stackFailed"), { transient: true }),
  "landing.started": event(
    landingSchema.extend({ rows }),
    (landing) => {
      const commit = shortCommit(landing.commit);
      const failed = joined(
        "list",
        landing.rows.map(({ name, status }) => status === "failed" && named(name)),
      );
      return failed ? say("event.landingFailed", { commit, failed }) : say("event.landing", { commit });
    },
    { forAgents: withVisibleRows },
  ),
  "change.landed": event(z.object({ change: changeSchema, commit: z.string() }), ({ change, commit }) =>
    say("event.landed", { change: describeChange(change), commit: shortCommit(commit) }),
  ),
  "commits.merged": event(z.object({ commits: strings }), ({ commits }) =>
    say("event.commitsMerged", { count: commits.length }),
  ),

  "proof.staled": event(z.object({ reason: phrase }), (data) => say("event.proofStale", data)),
  "proof.expired": event(nothing, () => say("event.evidenceExpired")),
  "proof.checked": event(
    z.object({ fresh: z.boolean(), detail: phrase, rows, point: maybeString }),
    ({ fresh, detail }) => labelled(say(fresh ? "event.proofFresh" : "event.proofBroken"), detail),
    {
      forAgents: withVisibleRows,
    },
  ),
};
