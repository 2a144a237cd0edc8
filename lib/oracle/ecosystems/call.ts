import { baseName } from "@/lib/core/paths";

/** The tests that a narrowed command has to run. */
export interface Selection {
  /** Test files, from the project's folder. With `tests`, the files that hold them, if those are known. */
  files: string[];
  /** As a report names them. */
  tests: { group: string; name: string }[];
}

/** One test runner. Words are as they were typed, quotes and all. */
export interface Narrower {
  /** The words that start it, with spaces between. Each word's folder is left out. */
  call: RegExp;
  /** Takes the words after those, and gives the ones to run with, or null. It errs towards running more. */
  narrow(args: string[], wanted: Selection): string[] | null;
}

/** How many of a simple command's words it takes to get past the runner's name, wrappers included. */
export function endOfCall(words: string[], { call }: Narrower): number | null {
  const names = words.map((word) => baseName(word.replace(/["']/g, "")).replace(/\s/g, "_"));
  const end = names.findIndex((_, at) => new RegExp(`(^| )(${call.source})$`).test(names.slice(0, at + 1).join(" ")));
  return end < 0 ? null : end + 1;
}

/**
 * Takes out the files and filters. `switches` are the flags that take no value. A word after any other flag stays,
 * since it may be that flag's value.
 */
export function withoutOperands(args: string[], switches: RegExp): string[] {
  const mayTakeValue = (word = ""): boolean => /^-[^=]*$/.test(word) && !switches.test(word);
  return args.filter((word, at) => word.startsWith("-") || mayTakeValue(args[at - 1]));
}

export const unique = (items: string[]): string[] => [...new Set(items)];

export const hasFlag = (args: string[], flag: RegExp): boolean =>
  args.some((word) => flag.test(word.split("=")[0] ?? ""));

/** A pattern for any of these texts, in the syntax that JavaScript and Go share. */
export const anyOf = (texts: string[]): string =>
  `(${unique(texts)
    .map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
    .join("|")})`;

/** A file's name must not be taken for a flag. */
export const asOperand = (path: string): string => (path.startsWith("-") ? `./${path}` : path);
