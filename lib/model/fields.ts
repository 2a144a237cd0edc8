import picomatch from "picomatch";
import { z } from "zod";
import { limits } from "@/lib/core/limits";
import type { MessageId, Phrase } from "@/lib/messages/message";
import { isMessage } from "@/lib/messages/render";

/** NUL cannot pass through a process's arguments, git or PostgreSQL, and half a surrogate pair has no UTF-8. */
export const isStorable = (text: string): boolean => !/[\0\p{Surrogate}]/u.test(text);
/** zod takes a string for a rule's wording, so it is given the message's id, which `parse` turns back. */
export const rule = (id: MessageId): string => id;

const upTo = (length: number): z.ZodString =>
  z.string().trim().max(length).refine(isStorable, rule("input.unstorable"));

const filled = (length: number): z.ZodString => upTo(length).min(1, rule("input.empty"));

export const line = filled(limits.line);
export const text = filled(limits.text);
export const optionalText = upTo(limits.text);
export const shellCommand = filled(limits.command);
export const path = filled(4096);
export const seconds = z.number().min(1).max(limits.seconds);
export const commitId = z.string().regex(/^[0-9a-f]{7,64}$/, rule("input.notACommit"));
export const timestamp = z.iso.datetime({ offset: true });
export const webUrl = z.url({ protocol: /^https?$/ }).max(2000);

export const strings = z.array(z.string());
export const maybeString = z.string().nullable();

function isPhrase(value: unknown): value is Phrase {
  if (typeof value !== "object" || value === null) return typeof value === "string";
  const fits = (param: unknown): boolean => typeof param === "number" || [param].flat().every(isPhrase);
  return isMessage(value) && Object.values(value.params ?? {}).every(fits);
}

/** Callers get it as a string. */
export const phrase = z.custom<Phrase>(isPhrase).meta({ type: "string" });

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
      error: rule("input.badGlob"),
      when: ({ issues }) => issues.length === 0,
    })
    .refine(hasFewStars, rule("input.tooManyStars")),
);

const reference = (what: string): z.ZodString => z.string().trim().min(1).max(100).toUpperCase().describe(what);

export const goalRef = reference("A goal's key, such as CART.");
export const cardRef = reference("A card's key, such as CART-12.");
export const findingRef = reference("A finding's id, such as CART-F2.");
export const gateRef = reference("A question's key, such as CART-Q3.");

export const goalKey = z
  .string()
  .trim()
  .toUpperCase()
  .regex(/^[A-Z][A-Z0-9]{0,11}$/, rule("input.badGoalKey"));

/** The wanted key, or else the first free one that counts on from it. */
export function freeKey(wanted: string, isTaken: (key: string) => boolean): string {
  let key = wanted;
  for (let suffix = 2; isTaken(key); suffix++) key = `${wanted.replace(/\d+$/, "")}${suffix}`;
  return key;
}

/** A query string says "5", and JSON says 5. Unlike a coercion, this takes no `true`, `null` or list for a number. */
export const numeric = (number: z.ZodNumber): z.ZodType<number> =>
  z.preprocess((value) => (typeof value === "string" && value.trim() ? Number(value) : value), number);

export const pageFields = {
  limit: numeric(z.number().int().min(1).max(limits.page)).default(100),
  cursor: z
    .string()
    .regex(/^\d{0,9}$/, rule("input.badCursor"))
    .optional(),
};

export interface PageQuery {
  limit: number;
  cursor?: string;
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export function pageSchema<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  return z.object({ items: z.array(item), nextCursor: maybeString });
}

export function pageOf<Item, View>(all: readonly Item[], query: PageQuery, view: (item: Item) => View): Page<View> {
  const start = Number(query.cursor || 0);
  const end = start + query.limit;
  return { items: all.slice(start, end).map(view), nextCursor: end < all.length ? String(end) : null };
}

/** A query string says "true", and JSON says true. */
export const flag = z.union([z.boolean(), z.stringbool()]);
