import picomatch from "picomatch";
import { parse, stringify } from "smol-toml";
import { withoutByteOrderMark } from "@/lib/core/json";
import type { Phrase } from "@/lib/messages/message";
import type { Checks } from "@/lib/model/settings";
import type { Narrower } from "./call";

/** Each is joined with every other ecosystem's, since one repository may hold several. */
export interface Patterns {
  // A file's or folder's own name.
  lockFile?: RegExp;
  /** Installed packages, which are held back where they are new. */
  dependencyFolder?: RegExp;
  /** What else a tool can make again, among what git ignores. */
  cache?: RegExp;

  // A path.
  /** Other than a lockfile, what can change the result of a set-up command. */
  installInput?: RegExp;
  /** What set-up may leave that suits any tree with the same inputs. */
  installed?: RegExp;
  /** What in a folder named `vendor` shows that a tool filled it. */
  vendorMark?: RegExp;
  /** Source that tests import by its path. */
  module?: RegExp;

  // A command's output.
  loadError?: RegExp;
  missingProgram?: RegExp;
  /** A line of progress or a summary, which is no finding of a linter. */
  chatter?: RegExp;
  /** A port that the command needs is taken. */
  busyPort?: RegExp;
  /** A test has run out of the time that its runner gives it. */
  testTimeout?: RegExp;
}

/** A folder beside a manifest, in which a tool builds both the project and its dependencies. */
export interface BuildFolder {
  name: string;
  manifest: string;
  /** Given the text of each such manifest in a tree, says which paths in the folder suit any other tree. */
  reusable(manifests: string[]): (path: string) => boolean | "partly";
}

export interface Lists {
  buildFolders?: BuildFolder[];
  /** Its test runners, and how each runs only some tests. */
  narrowers?: Narrower[];
  /** Globs of the files that decide how checks run. */
  configuration?: string[];
  /** Globs of its tests, for a goal that names none. */
  tests?: string[];
  /** Names of what its tools leave behind. That is nobody's work, even where nothing ignores it. */
  litter?: string[];
  /** Files that mark the folder which holds them, whatever its name, as installed or built. */
  folderMarks?: string[];
}

/** All that the oracle knows of a language and its tools. */
export interface Ecosystem extends Patterns, Lists {
  /** The files that `suggest` reads. The first is the project's own. */
  manifests?: string[];
  /** The file that it also reads in each folder below, where the members of a workspace are. */
  memberManifest?: string;
  suggest?(project: Package): Recipe | null;
  /** For files that mix other things with how checks run: the part that is protected. */
  protectedParts?: Record<string, (text: string) => string>;
  /** Whether this command of a set-up installs the project's own source among its dependencies. */
  copiesSource?(words: string[]): boolean;
}

/** A project as a recipe sees it. */
export interface Package {
  /** Its path in the repository. Without it, the project counts as a member of any workspace above it. */
  folder?: string;
  /** Its own files. */
  files: string[];
  /** The rest of the repository, which matters only as a workspace's root. */
  outside: Set<string>;
  /** Each manifest that could be parsed, by its path. One that is not JSON, TOML or YAML is its text. */
  manifests: Map<string, unknown>;
}

export interface Recipe {
  runner: string | null;
  checks: Checks;
  tests: string[];
  notes: Phrase[];
}

/** Leaves out the commands that a project has no use for. */
export function commands(all: Partial<Record<"setup" | "lint" | "entry", string | false>>): Checks {
  return Object.fromEntries(Object.entries(all).filter(([, command]) => command));
}

/** What a parsed manifest holds under these keys, if anything. */
export function valueAt(manifest: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (value, key) => (value && typeof value === "object" ? Reflect.get(value, key) : undefined),
    manifest,
  );
}

export const stringsIn = (list: unknown): string[] =>
  Array.isArray(list) ? list.filter((item) => typeof item === "string") : [];

const tidy = (glob: string): string => glob.replace(/^\.\/|\/+$/g, "");

export function isMember(path: string, globs: string[]): boolean {
  const matches = (glob: string): boolean => tidy(glob) !== "" && picomatch.isMatch(path, tidy(glob));
  const excluded = globs.filter((glob) => glob.startsWith("!"));
  return (
    globs.some((glob) => !excluded.includes(glob) && matches(glob)) && !excluded.some((glob) => matches(glob.slice(1)))
  );
}

/**
 * The way up to the nearest workspace that has this package as a member, such as `../..`. `membersIn` gives the globs
 * that a folder's manifests list, where one that starts with `!` excludes.
 */
export function workspaceRoot({ folder, manifests }: Package, membersIn: (root: string) => string[]): string | null {
  const above = new Set([...manifests.keys()].flatMap((path) => /^(?:\.\.\/)*\.\.(?=\/)/.exec(path)?.[0] ?? []));
  for (const root of [...above].sort()) {
    const members = membersIn(root);
    const path = folder?.split("/").filter(Boolean).slice(-root.split("/").length).join("/");
    if (path ? isMember(path, members) : members.length > 0) return root;
  }
  return null;
}

/** Takes parts of a TOML file, to compare them. Of one that cannot be parsed, every character counts. */
export const tomlParts =
  (pick: (manifest: unknown) => unknown[]) =>
  (text: string): string => {
    try {
      const parts = pick(parse(withoutByteOrderMark(text), { integersAsBigInt: "asNeeded" }));
      return stringify(Object.fromEntries(parts.entries()));
    } catch {
      return text;
    }
  };
