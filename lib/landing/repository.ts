import type { Gate } from "@/lib/gate/gate";
import { raiseGate } from "@/lib/gate/raise";
import type { GoalState } from "@/lib/goal/state";
import type { Decision } from "@/lib/log/events";

const isAboutRepository = ({ purpose }: Gate): boolean => purpose.type === "repository";

export const openRepositoryGate = (state: GoalState): Gate | undefined => [...state.openGates].find(isAboutRepository);

/** Where a person last said that the missing folder is now. */
export function placeNamedFor(state: GoalState, missing: string): string | null {
  const last = [...state.gates.values()].findLast(isAboutRepository);
  return last?.purpose.type === "repository" && last.purpose.missing === missing ? (last.answer?.text ?? null) : null;
}

/** `wrong` says why the last answer would not do. The path stays out of the question, which notifications carry. */
export function* askWhereRepositoryIs(state: GoalState, missing: string, wrong: string | null): Decision {
  const consequence = "Your text is the full path of its folder. Work goes on from there.";
  yield* raiseGate(state, null, {
    purpose: { type: "repository", missing },
    question: "The goal's repository is no longer where it was. Where is it now?",
    context: [wrong, `It was at ${missing}.`].filter(Boolean).join("\n\n"),
    recommendation: "Give its new path, or move it back, and this question withdraws itself.",
    options: [{ id: "moved", label: "It has moved", consequence, needsText: true }],
  });
}

export function* noticeRepositoryIsBack(state: GoalState): Decision {
  const open = openRepositoryGate(state);
  if (open) yield { type: "gate.withdrawn", data: { gate: open.key, reason: "The repository is back." } };
}
