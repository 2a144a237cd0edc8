import picomatch from "picomatch";
import { z } from "zod";

export const limits = {
  bodyBytes: 1_000_000,
  nesting: 32,
  values: 20_000,
  importBytes: 20_000_000,
  importRows: 10_000,
  importSeparators: 3_000_000,
  line: 300,
  text: 64_000,
  command: 8_000,
  list: 200,
  page: 1_000,
  cardsPerGoal: 50_000,
  tokens: 100,
  seconds: 30 * 24 * 3600,
} as const;

/** NUL cannot pass through a process's arguments, git or PostgreSQL, and half a surrogate pair has no UTF-8. */
export const isStorable = (text: string): boolean => !/[\0\p{Surrogate}]/u.test(text);
export const UNSTORABLE = "must not contain a NUL character or half of a surrogate pair";

const upTo = (length: number): z.ZodString => z.string().trim().max(length).refine(isStorable, UNSTORABLE);

const filled = (length: number): z.ZodString => upTo(length).min(1, "must not be empty");

export const line = filled(limits.line);
export const text = filled(limits.text);
export const optionalText = upTo(limits.text);
export const shellCommand = filled(limits.command);
export const path = filled(4096);
export const seconds = z.number().min(1).max(limits.seconds);
export const commitId = z.string().regex(/^[0-9a-f]{7,64}$/, "must be a git commit id");
export const timestamp = z.iso.datetime({ offset: true });
export const webUrl = z.url({ protocol: /^https?$/ }).max(2000);

export const listOf = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).max(limits.list);

/** A glob that does not compile would silently match nothing, and so protect nothing. */
function compiles(glob: string): boolean {
  try {
    return Boolean(picomatch.makeRe(glob, { strictBrackets: true, debug: true }));
  } catch {
    return false;
  }
}

/** Each star in one name multiplies the time that a failed match takes. */
const hasFewStars = (glob: string): boolean => glob.split(/[/,|]/).every((name) => name.split(/\*+/).length <= 5);

export const globs = listOf(
  line
    .refine(compiles, {
      error: "must be a glob such as src/**/*.ts, with each bracket closed",
      when: ({ issues }) => issues.length === 0,
    })
    .refine(hasFewStars, "must have at most four stars in one name"),
);
