import { z } from "zod";
import { limits } from "./fields";

/** A query string says "5", and JSON says 5. Unlike a coercion, this takes no `true`, `null` or list for a number. */
export const numeric = (number: z.ZodNumber): z.ZodType<number> =>
  z.preprocess((value) => (typeof value === "string" && value.trim() ? Number(value) : value), number);

export const pageFields = {
  limit: numeric(z.number().int().min(1).max(limits.page)).default(100),
  cursor: z
    .string()
    .regex(/^\d{0,9}$/, "must be the nextCursor of the last reply")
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
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

export function pageOf<Item, View>(all: readonly Item[], query: PageQuery, view: (item: Item) => View): Page<View> {
  const start = Number(query.cursor || 0);
  const end = start + query.limit;
  return { items: all.slice(start, end).map(view), nextCursor: end < all.length ? String(end) : null };
}

/** A query string says "true", and JSON says true. */
export const flag = z.union([z.boolean(), z.stringbool()]);
