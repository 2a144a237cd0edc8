import { z } from "zod";
import { outsidePaths } from "@/lib/core/shell";
import { listOf, path, rule, strings } from "./fields";
import type { Checks } from "./settings";

const places = listOf(path.regex(/^(\/|~(\/|$))/, rule("input.notAbsolute"))).optional();

export const sandboxSchema = z.strictObject({
  read: places.describe("Paths that the sandbox would hide, and that the goal's commands may read."),
  write: places.describe("Paths that they may write. One that does not exist is made as a folder."),
});
export type SandboxSetting = z.infer<typeof sandboxSchema>;

/** What a goal adds to the sandbox's fixed rules. It travels with each task, and `~` is that machine's home. */
export const policySchema = z.object({
  read: strings,
  write: strings,
  /** What the goal's hidden check names. Only that check reads it. */
  held: strings,
  /** What other goals' hidden checks name. */
  heldElsewhere: strings,
  /** What the goal's other checks name, and so cannot do without. */
  shared: strings,
  /** The sample's own code, which also runs where no sandbox can start. */
  sample: z.boolean(),
});
export type SandboxPolicy = z.infer<typeof policySchema>;

interface Confined {
  checks?: Checks;
  sandbox?: SandboxSetting;
  sample?: boolean;
}

export function sandboxPolicy({ checks = {}, sandbox, sample = false }: Confined = {}): SandboxPolicy {
  const { setup, lint, test, entry, metric, hidden = "" } = checks;
  const shared = [setup, lint, test, entry, metric?.command].flatMap((command) => outsidePaths(command ?? ""));
  const { read = [], write = [] } = sandbox ?? {};
  return { read, write, held: outsidePaths(hidden), heldElsewhere: [], shared, sample };
}

/** A turn on one goal must not read the hidden check of another. */
export function amongGoals(policy: SandboxPolicy, goals: Iterable<{ goal: Confined }>): SandboxPolicy {
  const held = new Set([...goals].flatMap(({ goal }) => outsidePaths(goal.checks?.hidden ?? "")));
  return { ...policy, heldElsewhere: [...held].filter((path) => !policy.held.includes(path)) };
}

/** Hashes by path, as a check's command names it. */
export type Hashes = Record<string, string>;

/** By the check's name in the goal's settings, or else its criterion's id or its card's key. */
export const pinsSchema = z.record(
  z.string(),
  z.object({ command: z.string(), files: z.record(z.string(), z.string()) }),
);
export type Pins = z.output<typeof pinsSchema>;

export interface NamedCheck {
  name: string;
  command: string;
}
