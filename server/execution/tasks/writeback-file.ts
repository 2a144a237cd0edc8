import { lstat, readFile } from "node:fs/promises";
import { limits } from "@/lib/core/limits";
import { type Redact, redactDeep } from "@/lib/core/redact";
import { isRefusal, refuse } from "@/lib/messages/refusal";
import { checkShape, parseJsonObject } from "@/lib/model/parse";

/** What the agent saved at LOOPBOARD_WRITEBACK, or why that cannot be read. Neither, when it saved nothing. */
export async function readWritebackFile(
  path: string,
  redact: Redact,
): Promise<{ writeback: Record<string, unknown> | null; refused?: string }> {
  // Not through a link, which could lead the server to a file that the sandbox hides.
  const facts = await lstat(path).catch(() => null);
  if (!facts?.isFile()) return { writeback: null };
  try {
    if (facts.size > limits.bodyBytes)
      refuse("too_large", `A writeback may hold ${limits.bodyBytes} bytes. Shorten it.`);
    const writeback = parseJsonObject(await readFile(path));
    checkShape(writeback);
    return { writeback: redactDeep({ ...writeback }, redact) };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { writeback: null, refused: redact(error.message) };
  }
}
