import {
  changedFiles,
  checksOfCards,
  checksOfCriteria,
  checksToPin,
  describeChange,
  pinnedFor,
  withChangedCheck,
} from "@/lib/decisions/landing/pins";
import type { Decision, Recorded } from "@/lib/events/log";
import { failedStack, type RefreshJob, type StackJob } from "@/lib/model/checking";
import { notRun } from "@/lib/model/loop";
import { type Hashes, type NamedCheck, type Pins, sandboxPolicy } from "@/lib/model/sandbox";
import type { GoalState } from "@/lib/model/state";
import type { Task, TaskResult } from "@/lib/tasks/tasks";
import { log } from "@/server/base/log";
import { hashNamedFiles } from "@/server/execution/sandbox/places";
import type { Runtime } from "./runtime";

type Seen = NamedCheck & { files: Hashes };

function look({ goal }: GoalState, checks: NamedCheck[]): Seen[] {
  const place = { workspace: goal.workspace, policy: sandboxPolicy(goal) };
  // An import can give a thousand cards one check.
  const known = new Map<string, Hashes>();
  return checks.map((check) => {
    const hidden = check.name === "hidden";
    const files = known.get(`${hidden} ${check.command}`) ?? hashNamedFiles(check.command, { ...place, hidden });
    known.set(`${hidden} ${check.command}`, files);
    return { ...check, files };
  });
}

/** Of `sighted`, only files that have no pin yet get one. */
function* pin(state: GoalState, sighted: Seen[], renewed: Seen[] = []): Decision {
  const pins: Pins = {};
  for (const check of [...sighted, ...renewed]) {
    const before = pinnedFor(state, check);
    const files = renewed.includes(check) ? check.files : { ...check.files, ...before };
    const differs = changedFiles(files, before).length + changedFiles(before, files).length > 0;
    if (differs) pins[check.name] = { command: check.command, files };
  }
  if (Object.keys(pins).length > 0) yield { type: "files.pinned", data: { pins } };
}

/** The files are read at once, before the person who set the check has had their answer. */
export function pinAfter({ engine }: Runtime, state: GoalState, events: Recorded[]): Promise<void>[] {
  const { set, renewed } = checksToPin(state, events);
  if (set.length + renewed.length === 0) return [];
  const seen = [look(state, set), look(state, renewed)] as const;
  const pinned = engine.decide(state.goal.key, (current) => pin(current, ...seen));
  return [pinned.catch((error) => log.warn(error, "a check's files were not pinned"))];
}

const keysOf = ({ cards }: RefreshJob | StackJob): string[] => cards.map(({ key }) => key);

function checksRunBy(state: GoalState, { type, input }: Task): NamedCheck[] {
  if (type === "verify") return checksOfCards(state, [input.card.key]);
  if (type === "refresh" || type === "stack") return checksOfCards(state, keysOf(input));
  if (type !== "trial") return [];
  return [...checksOfCriteria(state), ...checksOfCards(state, [])].filter(({ command }) => command === input.command);
}

/** An outside agent is beyond the sandbox, so a check proves nothing if its files are not as a person left them. */
export async function againstPins(
  { engine }: Runtime,
  task: Task,
  run: () => Promise<TaskResult>,
): Promise<TaskResult> {
  if (task.type !== "verify" && task.type !== "stack" && task.type !== "refresh" && task.type !== "trial") return run();
  const findChanges = (): Promise<{ name: string; paths: string[] }[]> =>
    engine.decide(task.input.goal, function* (state) {
      const seen = look(state, checksRunBy(state, task));
      yield* pin(state, seen);
      const changes = seen.map((check) => ({
        name: check.name,
        paths: changedFiles(pinnedFor(state, check), check.files),
      }));
      return changes.filter(({ paths }) => paths.length > 0);
    });
  const before = await findChanges();
  const result = await run();
  const changes = [...before, ...(await findChanges())];
  if (changes.length === 0) return result;

  if (task.type === "stack") return failedStack;
  if (task.type === "trial") return notRun(describeChange(changes));
  if (task.type === "verify") {
    return { verdict: withChangedCheck((result as TaskResult<"verify">).verdict, describeChange(changes)) };
  }
  const others = new Set(keysOf(task.input));
  return (result as TaskResult<"refresh">).map((proof) => {
    const own = changes.filter(({ name }) => name === proof.key || !others.has(name));
    return own.length > 0 ? { ...proof, status: "stale", detail: describeChange(own) } : proof;
  });
}
