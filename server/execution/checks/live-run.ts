import { randomUUID } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import { clip, clipStart } from "@/lib/core/text";
import { type CheckProgress, LIVE_CHARS, type RunningCheck } from "@/lib/model/running";
import type { Host } from "@/server/base/host";
import { tailWith } from "@/server/execution/process/run";
import { RedactedStream } from "@/server/execution/runners/transcript";

/** Enough more than is shown for a secret that starts before it to be known. */
const KEPT_CHARS = 8 * LIVE_CHARS;

/** One run, as those who wait for it may see it. Nothing is redacted until somebody looks. */
export class LiveRun {
  private readonly id = randomUUID();
  private step: { command: string; isSetup: boolean; since: number; tail: string } | null = null;
  private inSlotSince: number | null = null;
  private endedMs = 0;

  constructor(
    private readonly host: Host,
    private readonly terms: Pick<RunningCheck, "side"> & { command: string; hidden: boolean },
  ) {}

  async inSlot<Value>(work: () => Promise<Value>): Promise<Value> {
    const since = performance.now();
    this.inSlotSince = since;
    this.begin(this.terms.command, false);
    return work().finally(() => {
      this.endedMs += performance.now() - since;
      this.inSlotSince = this.step = null;
    });
  }

  /** Returns the function that takes the command's output. */
  begin(command: string, isSetup: boolean): (text: string) => void {
    const step = { command, isSetup, since: performance.now(), tail: "" };
    this.step = step;
    return (text) => {
      step.tail = tailWith(step.tail, text, KEPT_CHARS);
    };
  }

  readonly progress = (): CheckProgress => {
    const { id, step, host, terms } = this;
    const now = performance.now();
    const spentMs = Math.round(this.endedMs + now - (this.inSlotSince ?? now));
    if (!step) return { runs: [], spentMs };
    const stream = new RedactedStream(host.redact, host.secrets());
    stream.add(terms.hidden ? "" : stripVTControlCharacters(step.tail).replaceAll("\0", ""));
    const run = {
      id,
      command: terms.hidden ? null : clip(host.redact(step.command), LIVE_CHARS),
      side: terms.side,
      isSetup: step.isSetup,
      elapsedMs: Math.round(now - step.since),
      output: clipStart(stream.takeSettled(), LIVE_CHARS),
    };
    return { runs: [run], spentMs };
  };
}
