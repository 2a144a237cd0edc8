import { type Column, columns, isQueue } from "@/lib/core/columns";
import { Links } from "@/lib/core/links";
import { normalised } from "@/lib/core/text";
import { type Card, type Parts, statementOf } from "./card";
import { count, emptyTally, type Tally } from "./figures";
import { isRacing } from "./race";

/** The cards that timers and jobs look at, so that neither scans the board. */
const groups = {
  inTurn: (card: Card) => card.turns.current !== null,
  resuming: (card: Card) => card.place.column === "ready" && card.turns.resume !== null,
  awaitingPeer: (card: Card) => card.place.column === "ready" && (card.turns.assignee ?? card.turns.avoid) !== null,
  /** A question about a card does not end its long command. */
  runningWhileGated: (card: Card) => card.place.column === "gated" && Boolean(card.place.monitor?.watch.run),
  inCritique: (card: Card) => card.place.column === "verifying" && card.proof.critique?.outcome === null,
  inExamination: (card: Card) => card.place.column === "verifying" && card.proof.examining,
  racing: isRacing,
  /** Landed, and waiting for a person to accept it. */
  reviewed: (card: Card) => card.proof.grade === "reviewed" || card.proof.grade === "checked",
  stale: (card: Card) => card.place.column === "done" && card.proof.stale !== null,
  expiring: (card: Card) => card.place.column === "done" && card.proof.expiresAt !== null,
};
type Group = keyof typeof groups;

/** Whether these changes touch what `link` reads. Most do not. */
function relinks({ place, proof, attempts }: Card, next: Partial<Parts>): boolean {
  const { place: to = place, proof: proven = proof } = next;
  if (next.statement || to.column !== place.column || to.rank !== place.rank) return true;
  return (
    proven.grade !== proof.grade ||
    proven.landedFiles !== proof.landedFiles ||
    (next.attempts ?? attempts).failures !== attempts.failures
  );
}

const byPriority = (card: Card): number =>
  isQueue(card.place.column) ? (card.statement.role ? -1 : card.statement.priority) : 0;
const compare = (a: Card, b: Card): number =>
  byPriority(a) - byPriority(b) || a.place.rank - b.place.rank || a.number - b.number;

function placeOf(column: readonly Card[], card: Card): number {
  let [low, high] = [0, column.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compare(column[middle] as Card, card) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** In the order of their numbers, so that a restored goal decides as the live one would. */
const inOrder = (cards?: ReadonlySet<Card>): Card[] =>
  cards?.size ? [...cards].sort((a, b) => a.number - b.number) : [];

/** A goal's cards. Every change goes through `update`, which keeps the indexes and the tally in step. */
export class CardIndex {
  readonly all: Card[] = [];
  readonly tally: Tally = emptyTally();
  /** Since the last snapshot. */
  readonly changed = new Set<Card>();
  private readonly byKey = new Map<string, Card>();
  private readonly byColumn = new Map<Column, Card[]>(columns.map((column) => [column, []]));
  private readonly byGroup = Object.entries(groups).map(([name, holds]) => ({ name, holds, cards: new Set<Card>() }));
  private readonly byDependency = new Links<Card>();
  private readonly byServed = new Links<Card>();
  private readonly bySolver = new Links<Card>();
  private readonly byLandedFile = new Links<Card>();
  private readonly byFailedStatement = new Links<Card>();

  get(key: string): Card | undefined {
    return this.byKey.get(key);
  }

  in(column: Column): readonly Card[] {
    return this.byColumn.get(column) ?? [];
  }

  positionOf(card: Card): number {
    return placeOf(this.in(card.place.column), card);
  }

  group(name: Group): Card[] {
    return inOrder(this.byGroup.find((group) => group.name === name)?.cards);
  }

  dependentsOf(key: string): Card[] {
    return inOrder(this.byDependency.of(key));
  }

  thatServe(key: string): Card[] {
    return inOrder(this.byServed.of(key));
  }

  /** How many cards of a kind this agent has brought to proven or accepted. A split card counts as its parts. */
  solvedBy(agent: string, kind: string): number {
    return this.bySolver.of(`${kind}/${agent}`).size;
  }

  thatLanded(file: string): Card[] {
    return inOrder(this.byLandedFile.of(file));
  }

  thatFailedAs(statement: string): Card[] {
    return this.byFailedStatement.isEmpty ? [] : inOrder(this.byFailedStatement.of(normalised(statement)));
  }

  add(card: Card): void {
    this.all.push(card);
    this.changed.add(card);
    this.byKey.set(card.key, card);
    this.link(card, true);
    this.tallyAndGroup(card);
  }

  /** Nested values are replaced, never changed, so a view may share them. */
  update(card: Card, changes: Partial<Parts>): void {
    const moves = relinks(card, changes);
    if (moves) this.link(card, false);
    count(this.tally, card, -1);
    Object.assign(card, changes);
    this.changed.add(card);
    this.tallyAndGroup(card);
    if (moves) this.link(card, true);
  }

  private tallyAndGroup(card: Card): void {
    count(this.tally, card, 1);
    for (const { holds, cards } of this.byGroup) {
      if (holds(card)) cards.add(card);
      else if (cards.size > 0) cards.delete(card);
    }
  }

  private link(card: Card, linked: boolean): void {
    const column = this.in(card.place.column) as Card[];
    if (linked) column.splice(placeOf(column, card), 0, card);
    else column.splice(placeOf(column, card), 1);
    this.byDependency.set(card.statement.dependsOn, card, linked);
    if (card.statement.role?.serves) this.byServed.set([card.statement.role.serves], card, linked);
    if (card.proof.grade === "proven") this.byLandedFile.set(card.proof.landedFiles, card, linked);
    if ((card.proof.grade === "proven" || card.proof.grade === "accepted") && card.statement.children.length === 0)
      this.bySolver.set([`${card.statement.kind}/${card.turns.lastAgent}`], card, linked);
    if (card.attempts.failures > 0) this.byFailedStatement.set([normalised(statementOf(card.statement))], card, linked);
  }
}
