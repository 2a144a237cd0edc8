import type { DataOf, Stamp } from "@/lib/events/log";
import { isSameRepository, type PullRequest, pullAt } from "@/lib/model/forge";
import type { GoalFacts, GoalState } from "@/lib/model/state";

type Changes = Pick<GoalFacts, "forge">;

function withPull({ forge }: GoalState, url: string, change: (pull: PullRequest) => Partial<PullRequest>): Changes {
  return {
    forge: { ...forge, pulls: forge.pulls.map((pull) => (pull.url === url ? { ...pull, ...change(pull) } : pull)) },
  };
}

export const forgeEffects = {
  "pull.published"({ forge }: GoalState, published: DataOf<"pull.published">): Changes {
    const blank = { conflicts: false, checks: [], reviews: [], heard: [], waiting: [], mending: [] };
    // A renamed repository answers to its old name, with new addresses.
    const isSame = ({ repo, number }: PullRequest): boolean =>
      number === published.number && isSameRepository(repo, published.repo);
    const before = pullAt(forge, published.url) ?? forge.pulls.find(isSame) ?? { ...blank, head: "" };
    // The checks were those of the commit that it had.
    const ofOldHead = before.head !== published.commit && {
      checks: [],
      waiting: before.waiting.filter(({ kind }) => kind !== "check"),
    };
    const pull: PullRequest = {
      ...before,
      ...ofOldHead,
      ...published,
      state: "open",
      head: published.commit,
      held: null,
    };
    return { forge: { ...forge, pulls: [...forge.pulls.filter((other) => other !== before), pull] } };
  },
  "pull.seen": (state: GoalState, seen: DataOf<"pull.seen">): Changes =>
    withPull(state, seen.url, () => ({ ...seen, ...(seen.state !== "open" && { waiting: [], held: null }) })),
  "pull.heard": (state: GoalState, { url, ids, remarks }: DataOf<"pull.heard">): Changes =>
    withPull(state, url, ({ heard, waiting }) => ({
      heard: [...new Set([...heard, ...ids])],
      waiting: [...waiting, ...remarks],
    })),
  "pull.sent_back": (state: GoalState, { url, mends }: DataOf<"pull.sent_back">): Changes =>
    withPull(state, url, ({ waiting, mending }) => ({
      waiting: waiting.filter(({ id }) => !mends.some((mend) => mend.id === id)),
      mending: [...mending, ...mends],
      held: null,
    })),
  "pull.held": (state: GoalState, { url, why }: DataOf<"pull.held">): Changes =>
    withPull(state, url, () => ({ held: why })),
  "pull.answered": (state: GoalState, { url, ids }: DataOf<"pull.answered">): Changes =>
    withPull(state, url, ({ mending }) => ({ mending: mending.filter(({ id }) => !ids.includes(id)) })),
  // In place, since a goal may follow thousands.
  "issue.seen"({ forge }: GoalState, { was, ...issue }: DataOf<"issue.seen">, { card = "" }: Stamp): undefined {
    if (was) delete forge.issues[was];
    forge.issues[issue.url] = { ...issue, card };
  },
  "forge.troubled": ({ forge }: GoalState, { why }: DataOf<"forge.troubled">): Changes => ({
    forge: { ...forge, trouble: why },
  }),
};
