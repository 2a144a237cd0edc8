import { clip, isoTime } from "@/lib/core/text";
import { type Gate, gateForAgents } from "@/lib/model/gate";
import { findCard, findGate, type GoalState } from "@/lib/model/state";
import { releasedBrakes } from "./blank";
import { withNote } from "./card";
import { cardEvent, goalEvent } from "./define";

function close(state: GoalState, gate: Gate, status: Gate["status"]): void {
  gate.status = status;
  state.openGates.set(gate, false);
  for (const key of gate.cards) {
    const card = findCard(state, key);
    state.cards.update(card, { gates: card.gates.filter((open) => open !== gate.key) });
  }
}

type Opened = Omit<Gate, "goal" | "card" | "cards" | "askedAt" | "status" | "answer" | "notified">;

export const gateEvents = {
  "gate.opened": goalEvent<Opened>({
    apply(state, opened, { at, card: key }) {
      const about = { goal: state.goal.key, card: key ?? null, cards: key ? [key] : [] };
      const gate: Gate = { ...opened, ...about, askedAt: isoTime(at), status: "open", answer: null, notified: [] };
      state.gates.set(gate.key, gate);
      state.openGates.set(gate, true);
      const card = key && findCard(state, key);
      if (card) state.cards.update(card, { gates: [...card.gates, gate.key] });
    },
    describe: ({ question }) => `Asked: ${clip(question, 300)}`,
    forAgents: gateForAgents,
  }),

  "gate.joined": cardEvent<{ gate: string }>({
    change(card, data, _, state) {
      const gate = findGate(state, data.gate);
      gate.cards = [...gate.cards, card.key];
      return { gates: [...card.gates, gate.key] };
    },
    describe: ({ gate }) => `Waits at the open question ${gate}`,
  }),

  "gate.left": cardEvent<{ gate: string }>({
    change(card, data, _, state) {
      const gate = findGate(state, data.gate);
      gate.cards = gate.cards.filter((key) => key !== card.key);
      return { gates: card.gates.filter((key) => key !== gate.key) };
    },
    describe: ({ gate }) => `No longer waits at ${gate}`,
  }),

  "gate.answered": goalEvent<{ gate: string; option: string | null; text: string | null; said: string }>({
    apply(state, { gate: key, option, text, said }, { at, actor }) {
      const gate = findGate(state, key);
      gate.answer = { option, text, by: actor.name, at: isoTime(at) };
      close(state, gate, "answered");
      const note = { by: actor.name, at: isoTime(at), question: gate.question, text: said };
      if (gate.blocksGoal && gate.purpose.type === "question") state.decisions = withNote(state.decisions, note);
      for (const card of gate.cards.map((blocked) => findCard(state, blocked))) {
        state.cards.update(card, { ...releasedBrakes, notes: withNote(card.notes, note) });
      }
    },
    describe: ({ gate, said }) => `Answered ${gate}: ${clip(said, 300)}`,
  }),

  "gate.notified": goalEvent<{ gate: string; webhook: string; delivered: boolean }>({
    apply(state, data) {
      const gate = findGate(state, data.gate);
      gate.notified = [...gate.notified, data.webhook];
    },
    describe: ({ gate, delivered }) =>
      delivered ? `Told a webhook of ${gate}` : `A webhook could not be told of ${gate}`,
  }),

  "gate.withdrawn": goalEvent<{ gate: string; reason: string }>({
    apply: (state, { gate }) => close(state, findGate(state, gate), "withdrawn"),
    describe: ({ gate, reason }) => `Withdrew ${gate}: ${reason}`,
  }),
};
