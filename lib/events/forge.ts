import { z } from "zod";
import { shortCommit } from "@/lib/core/text";
import { joined, listed, type Phrase, say } from "@/lib/messages/message";
import { phrase, strings } from "@/lib/model/fields";
import {
  followedIssueSchema,
  mendSchema,
  publishedSchema,
  remarkSchema,
  type Standing,
  standingSchema,
} from "@/lib/model/forge";
import { brief, event } from "./define";

const ofPull = z.object({ url: z.string() });

function describeStanding({ url, state, checks, reviews }: Standing & { url: string }): Phrase {
  const failed = checks.flatMap(({ name, status }) => (status === "failed" ? name : []));
  return joined("sentences", [
    say("event.pullSeen", { url, state }),
    failed.length > 0 && say("event.pullChecksFailed", { names: listed(failed) }),
    ...reviews.map((review) => say("event.pullReviewed", review)),
  ]);
}

export const forgeEvents = {
  "pull.published": event(publishedSchema, ({ url, commit }) =>
    say("event.pullPublished", { url, commit: shortCommit(commit) }),
  ),
  "pull.seen": event(ofPull.extend(standingSchema.shape), describeStanding),
  /** `remarks` are those of them that may go to an agent. */
  "pull.heard": event(ofPull.extend({ ids: strings, remarks: z.array(remarkSchema) }), ({ url, ids }) =>
    say("event.pullHeard", { url, count: ids.length }),
  ),
  "pull.sent_back": event(ofPull.extend({ mends: z.array(mendSchema) }), ({ url, mends }) =>
    say("event.pullSentBack", { url, count: mends.length }),
  ),
  "pull.held": event(
    ofPull.extend({ why: phrase }),
    ({ url, why }) => say("event.pullHeld", { url, why: brief(why) }),
    {
      forAgents: ({ url }) => ({ url, why: "" }),
    },
  ),
  "pull.answered": event(ofPull.extend({ ids: strings }), ({ url, ids }) =>
    say("event.pullAnswered", { url, count: ids.length }),
  ),
  /** `was` is the address that it had until now. */
  "issue.seen": event(followedIssueSchema.extend({ was: z.string().optional() }), ({ url, list }) =>
    say(list ? "event.issueSeen" : "event.issueLeft", { url }),
  ),
  "forge.troubled": event(
    z.object({ why: phrase.nullable() }),
    ({ why }) => (why === null ? say("event.forgeIsBack") : say("event.forgeTroubled", { why: brief(why) })),
    { forAgents: ({ why }) => ({ why: why && "" }) },
  ),
};
