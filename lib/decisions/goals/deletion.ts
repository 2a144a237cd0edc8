import { z } from "zod";
import { hasEnded } from "@/lib/core/columns";
import { listed, type Phrase, say, word } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { isClosed } from "@/lib/model/card";
import type { Documents, Leftovers } from "@/lib/model/documents";
import { phrase } from "@/lib/model/fields";
import { heldBackOf } from "@/lib/model/held-back";
import type { GoalState, Goals } from "@/lib/model/state";
import { longCommandCards } from "./status";

export function checkDeletable({ goal, delivery, held }: GoalState): void {
  if (!hasEnded(goal)) refuse("illegal_move", say("goal.endBeforeDeleting", { status: word(goal.status) }));
  // A held goal's delivery has not begun.
  if (delivery?.status === "running" && !held)
    refuse("illegal_move", say("delivery.underWay", { kind: word(delivery.kind) }));
}

/** A deleted goal's key is never given out again, so no old link, token or file can lead to another goal. */
export const isKeyTaken = (goals: Goals, { deletion }: Documents, key: string): boolean =>
  goals.has(key) || deletion.has(key);

export function leftoversOf({ goal, cards }: GoalState, workerJobs: string[]): Leftovers {
  const sessions = cards.all.flatMap(({ key, turns }) => turns.workedBy.map(({ agent }) => `${key}/${agent}`));
  return { workspace: goal.workspace, sample: goal.sample, sessions: [...new Set(sessions)], workerJobs };
}

/** What only the disk can say. */
export interface OnDisk {
  /** The project's own folder or repository, where Loopboard made it and so deletes it. */
  project: string | null;
  /** A repository of the user's has the goal's branch at its tip. */
  hasBranch: boolean;
  /** Scratch folders, long commands' results and edited copies. */
  folders: string[];
}

export const lossSchema = z.object({
  onlyCopies: z.array(phrase).describe("Work that may exist nowhere else."),
  also: z.array(phrase).describe("What else goes, beside its cards, history and output."),
  kept: z.array(phrase),
});

const present = (...phrases: (Phrase | false | null | undefined)[]): Phrase[] => phrases.flatMap((one) => one || []);

/** What a person is told before a deletion. */
export function lossOf(state: GoalState, { memory }: Documents, disk: OnDisk): z.output<typeof lossSchema> {
  const { goal, cards, tip, userHead } = state;
  const { project, hasBranch, folders } = disk;
  const unlanded = cards.all.filter(
    (card) =>
      card.place.column !== "done" &&
      !card.statement.role &&
      (card.work.commit || (card.turns.current && !isClosed(card))),
  );
  const heldBack = cards.all.flatMap((card) => heldBackOf(card).map(({ path }) => `${path} (${card.key})`));
  const lessons = [...memory.values()].filter((lesson) => lesson.goal === goal.key).length;
  const running = longCommandCards(state).map(({ key }) => key);
  const { workspace } = goal;
  return {
    onlyCopies: present(
      project && say("goal.loss.project", { project }),
      !project && !hasBranch && tip !== userHead && say("goal.loss.undelivered"),
      unlanded.length > 0 && say("goal.loss.unlanded", { cards: listed(unlanded.map(({ key }) => key)) }),
      heldBack.length > 0 && say("goal.loss.heldBack", { files: listed(heldBack) }),
      folders.length > 0 && say("goal.loss.folders", { folders: listed(folders) }),
    ),
    also: present(
      lessons > 0 && say("goal.loss.lessons", { count: lessons }),
      running.length > 0 && say("goal.loss.longCommands", { cards: listed(running) }),
    ),
    kept: present(
      workspace && !project && say("goal.kept.repository", { repo: workspace.repo }),
      workspace && !project && hasBranch && say("goal.kept.branch", { branch: workspace.branch }),
    ),
  };
}
