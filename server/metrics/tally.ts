import type { RefusalCode } from "@/lib/messages/refusal";

/** Since the process started. It is a plain map, so that counting loads nothing. */
export const refusalCounts = new Map<RefusalCode, number>();

export function add<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

export const countRefusal = (code: RefusalCode): void => add(refusalCounts, code);
