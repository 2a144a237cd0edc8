import type { Redact } from "@/lib/core/redact";
import type { TurnEvent } from "@/lib/model/agent";
import type { Artifacts } from "@/server/base/artifacts";
import { TranscriptLines } from "./transcript-lines";

const FLUSH_MS = 100;
const HEAD_BYTES = 1_700_000;
const TAIL_BYTES = 280_000;
const FULL: TurnEvent = {
  type: "notice",
  text: "The transcript is full. Its end follows when the turn is over; what does not fit is left out here.",
};

export interface Transcript {
  write(event: TurnEvent): void;
  close(): void;
}

/**
 * A turn's events as JSON lines, 2 MB at most. Pass the `secrets` behind `redact` too, so that one with a space
 * or a line break in it is held back while it is still arriving.
 */
export function openTranscript(
  artifacts: Artifacts,
  id: string,
  redact: Redact,
  secrets: readonly string[] = [],
): Transcript {
  const recent = new RecentEvents();
  let unsaved = "";
  let bytes = 0;
  /** What follows the head, for as long as all of it fits in the tail. */
  let rest = "";
  let full = false;
  let closed = false;
  let timer: NodeJS.Timeout | undefined;

  const head = new TranscriptLines(redact, secrets, (line) => {
    if (full) return;
    bytes += Buffer.byteLength(line);
    full = bytes > HEAD_BYTES + TAIL_BYTES;
    if (bytes <= HEAD_BYTES) unsaved += line;
    else {
      if (rest === "") unsaved += `${JSON.stringify(FULL)}\n`;
      rest += line;
    }
  });

  const save = (): void => {
    try {
      if (unsaved) artifacts.append(id, unsaved);
      unsaved = "";
    } catch {
      // A full disk must not end the server from a timer. The text is bounded, and the next flush tries again.
    }
  };

  const flush = (): void => {
    timer = undefined;
    if (!full) head.flushSettled();
    save();
  };

  artifacts.append(id, "");
  return {
    write(event) {
      if (closed) return;
      recent.add(event);
      if (full) return;
      head.add(event);
      timer ??= setTimeout(flush, FLUSH_MS);
    },
    close() {
      if (closed) return;
      closed = true;
      clearTimeout(timer);
      head.flushAll();
      unsaved += full ? recent.render(redact, secrets) : rest;
      save();
    },
  };
}

/** The last events, kept as they came: past the cap, nothing is redacted or encoded until the turn ends. */
class RecentEvents {
  private events: TurnEvent[] = [];
  private older: TurnEvent[] = [];
  private size = 0;

  add(event: TurnEvent): void {
    if (this.size > TAIL_BYTES) {
      this.older = this.events;
      this.events = [];
      this.size = 0;
    }
    this.events.push(event);
    this.size += Object.values(event).reduce((size, field) => size + String(field).length, 0);
  }

  render(redact: Redact, secrets: readonly string[]): string {
    const lines: string[] = [];
    const writer = new TranscriptLines(redact, secrets, (line) => lines.push(line));
    for (const event of [...this.older, ...this.events]) writer.add(event);
    writer.flushAll();
    // The first line is always dropped: it may start in the middle of a secret.
    let bytes = 0;
    const lastLeftOut = lines.findLastIndex((line, index) => {
      bytes += Buffer.byteLength(line);
      return bytes > TAIL_BYTES || index === 0;
    });
    return lines.slice(lastLeftOut + 1).join("");
  }
}
