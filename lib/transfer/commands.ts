import { listed } from "@/lib/core/text";
import type { GoalState } from "@/lib/goal/state";

const commandFields = new Set(["check", "command", "run", "repro", "setup", "lint", "test", "entry", "hidden"]);

/** By the field's name at any depth, so that a command in a role's result or a question's purpose is found too. */
function commandsIn(value: unknown): string[] {
  if (value === null || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([field, inner]) =>
    commandFields.has(field) && inner && typeof inner !== "object" ? String(inner) : commandsIn(inner),
  );
}

/** Each command that the state holds and that could still run, with what it belongs to. */
export function commandsOf({ goal, cards, openGates, trials, findings }: GoalState): Map<string, string[]> {
  const holders: [string, unknown][] = [
    ...Object.entries({ ...goal.checks, timeoutSeconds: null }).map(([name, check]): [string, unknown] => [
      `checks.${name}`,
      { check },
    ]),
    ...goal.criteria.map((criterion): [string, unknown] => [criterion.id, criterion]),
    ["release", goal.release],
    ["deploy", goal.deploy],
    ...cards.all.map(({ key, check, monitor, result, critique }): [string, unknown] => [
      key,
      [{ check }, monitor, result, critique?.votes.map(({ command }) => ({ command }))],
    ]),
    ...[...openGates].map(({ key, purpose }): [string, unknown] => [key, purpose]),
    ...trials.map((trial): [string, unknown] => ["trial", trial]),
    ...findings.map((finding): [string, unknown] => [finding.id, finding]),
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

export function describeCommands(state: GoalState): string {
  const { workspace, autopilot } = state.goal;
  const commands = [...commandsOf(state)].map(([command, names]) =>
    visible(`# ${listed(names)}\n$ ${command.replaceAll("\n", "\n> ")}`),
  );
  return [
    commands.join("\n\n") || "It holds no command.",
    autopilot && "Autopilot is on, so your agents will be given its cards.",
    workspace?.checkout && workspace.copy.length > 0 && `Checks get your files ${workspace.copy.join(", ")}.`,
    state.proposal?.folder && `It works in the folder ${state.proposal.folder}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
