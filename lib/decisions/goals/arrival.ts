import { z } from "zod";
import { option, question } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { listed, type Phrase, paragraphs, say } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { type GoalStatus, goalStatusSchema } from "@/lib/model/goal";
import type { GoalState } from "@/lib/model/state";
import { leaveAgentsBehind } from "./hand-over";

export const arrival = question({
  type: "arrival",
  about: z.object({ status: goalStatusSchema }),
  local: true,
  needsOption: true,
  word: (state: GoalState, status: GoalStatus) => ({
    about: { status },
    kind: "permission",
    question: say("question.arrival", { goal: state.goal.key }),
    context: describeCommands(state),
    recommendation: say("question.arrival.advice"),
    options: [
      option(
        "resume",
        status === "active" ? "option.resume" : "option.allowAndClose",
        state.goal.agentCommands === "allow" ? "outcome.allRunUnasked" : "outcome.theseRun",
      ),
      option("deny", "option.notNow", "outcome.staysHeld"),
    ],
  }),
  *onGoal(state, { option }, { status }, { agents }): Decision {
    if (option !== "resume") return;
    yield { type: "goal.released", data: {} };
    yield* leaveAgentsBehind(state, agents);
    if (state.goal.status === "paused") yield { type: "goal.status_changed", data: { status } };
  },
});

const commandFields = new Set(["check", "command", "run", "repro", "setup", "lint", "test", "entry", "hidden"]);

/** By the field's name at any depth, so that a command in a role's result or a question's purpose is found too. */
function commandsIn(value: unknown): string[] {
  if (value === null || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([field, inner]) =>
    commandFields.has(field) && inner && typeof inner !== "object" ? String(inner) : commandsIn(inner),
  );
}

/** Each command that the state holds and that could still run, with what it belongs to. */
export function commandsOf({ goal, cards, openGates, trials, findings, schedules }: GoalState): Map<string, string[]> {
  type Holder = [name: string, value: unknown];
  const holders: Holder[] = [
    ...Object.entries({ ...goal.checks, timeoutSeconds: null }).map(
      ([name, check]): Holder => [`checks.${name}`, { check }],
    ),
    ...goal.criteria.map((criterion): Holder => [criterion.id, criterion]),
    ["preview", goal.preview],
    ["release", goal.release],
    ["deploy", goal.deploy],
    ...cards.all.map(
      ({ key, statement, place, work, proof }): Holder => [
        key,
        [
          { check: statement.check },
          place.monitor,
          work.result,
          proof.critique?.votes.map(({ command }) => ({ command })),
        ],
      ],
    ),
    ...openGates.withSuspended().map(({ key, purpose }): Holder => [key, purpose]),
    ...schedules.map((schedule): Holder => [schedule.id, schedule]),
    ...trials.map((trial): Holder => ["trial", trial]),
    ...findings.map((finding): Holder => [finding.id, finding]),
  ];
  const commands = new Map<string, string[]>();
  for (const [name, holder] of holders) {
    for (const command of new Set(commandsIn(holder))) {
      const names = commands.get(command) ?? [];
      names.push(name);
      commands.set(command, names);
    }
  }
  return commands;
}

/** A page or a terminal would drop these, and with them part of what the person is asked to approve. */
const visible = (command: string): string =>
  command.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);

export function describeCommands(state: GoalState): Phrase {
  const { workspace, autopilot } = state.goal;
  const commands = [...commandsOf(state)].map(([command, names]) =>
    visible(`# ${english(listed(names))}\n$ ${command.replaceAll("\n", "\n> ")}`),
  );
  return paragraphs(
    commands.join("\n\n") || say("load.noCommands"),
    autopilot && say("load.autopilot"),
    workspace?.checkout && workspace.copy.length > 0 && say("load.copies", { copy: workspace.copy.join(", ") }),
    state.proposal?.folder && say("load.folder", { folder: state.proposal.folder }),
  );
}
