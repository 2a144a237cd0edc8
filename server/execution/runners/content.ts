import { z } from "zod";
import { wholeWords } from "./faults";

/** A tool's answer, which is a string or MCP's content blocks, as text. */
export const contentText = z
  .union([
    z.string(),
    z
      .array(z.object({ type: z.string(), text: z.string().optional() }))
      .transform((blocks) => blocks.map(({ type, text }) => text ?? `[${type}]`).join("\n")),
  ])
  .catch("");

/** A session's id goes on a command line and into a file's name. */
export const sessionId = z.string().regex(/^\w[\w-]{0,99}$/);

export const tokenCount = z.number().int().min(0).default(0).catch(0);

export function lastWords(text: string): string | null {
  return wholeWords(text.trim(), 4000) || null;
}
