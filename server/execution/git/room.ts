import { statfsSync } from "node:fs";

/** With less than this, writes are about to fail, if they have not already. */
const FULL_BYTES = 2 ** 20;

/** The bytes that this process may still write there; Infinity where the file system does not say. */
export function roomIn(folder: string): number {
  try {
    const { bsize, blocks, bfree, bavail, files, ffree } = statfsSync(folder);
    if (files > 0 && ffree === 0) return 0;
    return blocks > 0 ? bsize * (process.getuid?.() === 0 ? bfree : bavail) : Infinity;
  } catch {
    return Infinity;
  }
}

export const isFull = (folder: string): boolean => roomIn(folder) < FULL_BYTES;
