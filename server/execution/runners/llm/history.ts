import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type ModelMessage, modelMessageSchema } from "ai";
import { z } from "zod";
import { type Redact, redactDeep } from "@/lib/core/redact";
import { parseJson } from "../json-lines";

const HISTORY_TOKENS = 80_000;
const CHARACTERS_A_TOKEN = 4;
/** Cutting well below the limit keeps the provider's cache good for many calls. */
const CUT_TO = 0.6;

const fileOf = (sessionDir: string, session: string): string => join(sessionDir, `llm-${session}.json`);

export async function loadHistory(sessionDir: string, session: string): Promise<ModelMessage[] | null> {
  const text = await readFile(fileOf(sessionDir, session), "utf8").catch(() => "");
  return z.array(modelMessageSchema).safeParse(parseJson(text)).data ?? null;
}

export async function saveHistory(
  sessionDir: string,
  session: string,
  messages: ModelMessage[],
  redact: Redact,
): Promise<void> {
  const file = fileOf(sessionDir, session);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(`${file}.new`, JSON.stringify(redactDeep(messages, redact)), { mode: 0o600 });
  await rename(`${file}.new`, file);
}

/** Drops the oldest exchanges of a long history. This turn's prompt stays, and so does each call with its result. */
export function fitted(messages: ModelMessage[], tokens = HISTORY_TOKENS): ModelMessage[] {
  const sizes = messages.map((message) => JSON.stringify(message).length / CHARACTERS_A_TOKEN);
  let size = sizes.reduce((sum, one) => sum + one, 0);
  if (size <= tokens) return messages;
  const prompt = messages.findLastIndex(({ role }) => role === "user");
  const lastReply = messages.findLastIndex(({ role }) => role !== "tool");
  let from = 0;
  while (from < lastReply && (size > tokens * CUT_TO || messages[from]?.role === "tool")) size -= sizes[from++] ?? 0;
  const opening: ModelMessage[] =
    prompt < from ? messages.slice(prompt, prompt + 1) : [{ role: "user", content: "[Older messages were left out.]" }];
  return [...opening, ...messages.slice(from)];
}
