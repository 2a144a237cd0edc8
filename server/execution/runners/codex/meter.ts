import { open } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { glob } from "tinyglobby";
import { z } from "zod";
import { parseJson } from "../json-lines";
import { noTokens, type Tokens } from "../usage";
import { threadTokens } from "./messages";

const TAIL_BYTES = 256_000;
const countLine = z.object({ payload: z.object({ info: z.object({ total_token_usage: threadTokens }) }) });

/**
 * Codex prints its tokens only when a turn ends well, and as totals for the whole thread. Its own record of the
 * thread has them after every call, so a bound can hold during the turn and a stopped turn is still counted.
 */
export class CodexMeter {
  total: Tokens;
  private record: string | undefined;

  constructor(
    /** CODEX_HOME, as the client has it. */
    private readonly home: string = process.env.CODEX_HOME ?? join(homedir(), ".codex"),
    private readonly before: Tokens = noTokens,
    private readonly onUsed: (thisTurn: Tokens) => void,
  ) {
    this.total = before;
  }

  set(total: Tokens): void {
    if (total.input + total.output <= this.total.input + this.total.output) return;
    this.total = total;
    const used = (field: keyof Tokens): number => Math.max(0, total[field] - this.before[field]);
    this.onUsed({ input: used("input"), cached: used("cached"), output: used("output") });
  }

  async readRecord(thread: string): Promise<void> {
    try {
      this.record ??= (await glob(`sessions/*/*/*/rollout-*-${thread}.jsonl`, { cwd: this.home, absolute: true }))[0];
      if (!this.record) return;
      const line = (await tailOf(this.record)).split("\n").findLast((line) => line.includes('"total_token_usage"'));
      const total = countLine.safeParse(parseJson(line ?? "")).data?.payload.info.total_token_usage;
      if (total) this.set(total);
    } catch {
      // The record is Codex's own file. Without it, the count at the turn's end still stands.
    }
  }
}

async function tailOf(path: string): Promise<string> {
  const file = await open(path);
  try {
    const position = Math.max(0, (await file.stat()).size - TAIL_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(TAIL_BYTES), position });
    return buffer.toString("utf8", 0, bytesRead);
  } finally {
    await file.close();
  }
}
