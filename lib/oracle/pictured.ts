import { lines, listed, type Phrase, say, shortened } from "@/lib/messages/message";
import { hasChanged, type Picture } from "@/lib/model/preview";
import type { Verdict } from "@/lib/model/verdict";
import { type CardKind, type Finding, skipped } from "./rows/row";

/** In pixels. A page is photographed down to here. */
export const TALLEST = 8000;

/** How the visit to one page went. */
export type Shot = { status: number; isSteady: boolean; isCut: boolean } | { trouble: string };

/** Each page's visit on one side, or why the app did not start there. */
export type Side = Shot[] | { down: Phrase };

/** What the server saw, with one picture for each page, or why it could not look. */
export type Sitting = { base: Side; candidate: Side; pictures: Picture[] } | { unseen: Phrase };

const shotAt = (side: Side, at: number): Shot | undefined => ("down" in side ? undefined : side[at]);
const statusOf = (shot: Shot | undefined): number => (shot && "status" in shot ? shot.status : Infinity);

const unseen = (why: Phrase): Finding => ({ ...skipped(why), limits: [say("row.pictures.limit", { why })] });

function find(kind: CardKind, sitting: Sitting): Finding {
  if ("unseen" in sitting) return unseen(sitting.unseen);
  const { base, candidate, pictures } = sitting;
  if ("down" in candidate) {
    const why = candidate.down;
    if ("down" in base) return unseen(say("row.pictures.neitherStarts", { why }));
    return { status: "needs_person", detail: say("row.pictures.candidateDown", { why }) };
  }
  const visits = pictures.map((picture, at) => ({ picture, before: shotAt(base, at), after: shotAt(candidate, at) }));
  const pagesWhere = (holds: (visit: (typeof visits)[number]) => unknown): Phrase =>
    listed(
      visits.filter(holds).map(({ picture }) => picture.page),
      20,
    );
  const having = (test: (shot: Extract<Shot, { status: number }>) => boolean): Phrase =>
    pagesWhere(({ before, after }) => [before, after].some((shot) => shot && "status" in shot && test(shot)));

  const absent = pagesWhere(({ before, after }) => statusOf(before) >= 400 && statusOf(after) >= 400);
  const [moving, cut] = [having(({ isSteady }) => !isSteady), having(({ isCut }) => isCut)];
  const limits = [
    "down" in base && say("row.pictures.baseDown", { why: base.down }),
    absent && say("row.pictures.absent", { pages: absent }),
    moving && say("row.pictures.moving", { pages: moving }),
    cut && say("row.pictures.cut", { pages: cut, pixels: TALLEST }),
  ].flatMap((limit) => limit || []);

  const broken = pagesWhere(({ before, after }) => statusOf(before) < 400 && statusOf(after) >= 500);
  if (broken) return { status: "needs_person", detail: say("row.pictures.broken", { pages: broken }), limits };
  const pages = pagesWhere(({ picture }) => hasChanged(picture));
  if (pages && kind === "chore")
    return { status: "needs_person", detail: say("row.pictures.choreChanged", { pages }), limits };
  if (pages) return { status: "passed", detail: say("row.pictures.changed", { pages }), limits };
  const count = visits.filter(({ after }) => statusOf(after) < 400).length;
  return count > 0
    ? { status: "passed", detail: say("row.pictures.same", { count }), limits }
    : unseen(lines(...limits));
}

const LOOKS = /\.(css|s[ac]ss|less|styl|html?|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf)$/i;

/** Adds the row `pictures`, which only a goal with a preview has. It can ask for a person, and proves nothing. */
export function withSitting(verdict: Verdict, kind: CardKind, sitting: Sitting): Verdict {
  const { status, detail, limits = [] } = find(kind, sitting);
  const pictures = "pictures" in sitting ? sitting.pictures.filter(({ before, after }) => before || after) : [];
  const decides = status === "needs_person" && verdict.outcome === "passed";
  const looksDifferent = pictures.some(hasChanged);
  return {
    ...verdict,
    ...(decides && { outcome: status, summary: shortened(detail, 600) }),
    ...(looksDifferent && { mayBeChore: undefined }),
    // Few projects could test a change of styles, so its agent is not sent back to try.
    ...(looksDifferent && verdict.files.every((path) => LOOKS.test(path)) && { wantsTest: undefined }),
    rows: [...verdict.rows, { name: "pictures", status, detail, runs: [] }],
    limits: [...verdict.limits, ...limits],
    pictures,
  };
}
