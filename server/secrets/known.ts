import { readFile, stat } from "node:fs/promises";
import pLimit from "p-limit";
import { type Redact, redactor } from "@/lib/core/redact";
import type { Host } from "@/server/host";
import { secretsInFile } from "./files";

/** A larger file is data, not settings. */
const LARGEST_FILE = 256_000;
/** Other people's packages hold none of the user's secrets, and many things that look like one. */
const DEPENDENCY = /\/(?:node_modules|site-packages)\//;

export interface KnownSecrets extends Pick<Host, "redact" | "secrets" | "learnFiles"> {
  learn(secrets: readonly string[]): void;
}

/** The secrets that this process has met. None is forgotten: a card's folder may still hold one that was replaced. */
export function knownSecrets(first: readonly string[]): KnownSecrets {
  const known = new Set(first);
  const readAt = new Map<string, string>();
  const limit = pLimit(16);
  let redact: Redact | null = null;

  function learn(secrets: readonly string[]): void {
    const { size } = known;
    for (const secret of secrets) known.add(secret);
    if (known.size > size) redact = null;
  }

  async function learnFile(path: string): Promise<void> {
    const file = await stat(path, { bigint: true }).catch(() => null);
    if (!file?.isFile() || file.size > LARGEST_FILE) return;
    const version = `${file.ino} ${file.ctimeNs} ${file.size}`;
    if (readAt.get(path) === version) return;
    const text = await readFile(path, "utf8").catch(() => null);
    if (text === null) return;
    if (!text.includes("\0")) learn(secretsInFile(path, text));
    readAt.set(path, version);
  }

  return {
    learn,
    secrets: () => [...known],
    redact(text) {
      redact ??= redactor([...known]);
      return redact(text);
    },
    async learnFiles(paths) {
      await Promise.all(paths.filter((path) => !DEPENDENCY.test(path)).map((path) => limit(learnFile, path)));
    },
  };
}
