import type { Checks } from "@/lib/model/settings";

/** Paths are relative to the project's folder. In a monorepo, the rest of the repository starts with `../`. */
export interface Project {
  files: string[];
  /** The text of each manifest in the project's folder, and in the folders above it. */
  texts: Map<string, string>;
  /** Its path in the repository. Without it, the project counts as a member of any workspace above it. */
  folder?: string;
}

/** A project as a recipe sees it. */
export interface Package extends Pick<Project, "folder"> {
  /** Its own files. */
  files: string[];
  /** The rest of the repository, which matters only as a workspace's root. */
  outside: Set<string>;
  /** Each manifest that could be parsed, by its path. */
  manifests: Map<string, unknown>;
}

export interface Recipe {
  runner: string | null;
  checks: Checks;
  tests: string[];
  notes: string[];
}

/** Leaves out the commands that a project has no use for. */
export function commands(all: Record<"setup" | "lint", string | false | undefined>): Checks {
  return Object.fromEntries(Object.entries(all).filter(([, command]) => command));
}
