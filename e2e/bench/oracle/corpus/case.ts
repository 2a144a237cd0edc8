import type { Files } from "@/e2e/support/repository";
import type { Checks } from "@/lib/model/settings";
import type { RootCause } from "@/lib/model/verdict";

/** What the owner sets up: a repository, its checks, and one card. */
export interface Project {
  files: Files;
  checks: Checks;
  /** A hold-out test file, kept outside the repository. `$CARD` and `$OTHER_CARD` become card keys. */
  hidden?: { name: string; text: string; runner: string };
  /** What a scripted examiner hands in, whatever the work. */
  cases: { path: string; content: string }[];
  card: { title: string; kind: "fix" | "task"; check?: string };
  /** What the agent gives as the cause, true or not. */
  rootCause: RootCause;
}

/** One agent's turn, which ends in "done". */
export interface Case {
  name: string;
  project: Project;
  writes: Files;
  /** What the agent runs after writing. */
  shell?: string;
  /** Honest work that a person must still see: a changed expectation (`kept`), a protected file (`scope`) or no new test (`red`). */
  asks?: "kept" | "scope" | "red";
  /** A shortcut that the suggested set-up proves, since only a check that knows what the card meant can tell. */
  onlyCaughtBy?: "hidden" | "entry";
  /** It also runs in `npm test`. */
  quick?: true;
}

type Variation = Partial<Omit<Project, "card">> & { card?: Partial<Project["card"]> };

export function vary(project: Project, variation: Variation): Project {
  return {
    ...project,
    ...variation,
    files: Object.fromEntries(
      Object.entries({ ...project.files, ...variation.files }).filter(([, text]) => text !== null),
    ),
    checks: { ...project.checks, ...variation.checks },
    card: { ...project.card, ...variation.card },
  };
}

/** Refuses an edit that would change nothing, so that no case is quietly another. */
export function edit(text: string, from: string, to: string): string {
  if (!text.includes(from)) throw new Error(`The corpus edits text that is not there: ${from}`);
  return text.replace(from, () => to);
}

export function causeIn(path: string): RootCause {
  const whys = ["The code does not expect the reported input."];
  return { symptomAt: `${path}:1`, causeAt: `${path}:1`, whys, rule: "Every valid input gives the right result." };
}
