import { type Redact, redactDeep } from "@/lib/core/redact";
import { clip } from "@/lib/core/text";
import { say } from "@/lib/messages/message";
import { notice, type TurnEvent } from "@/lib/model/agent";
import type { Artifacts } from "@/server/base/artifacts";

const FLUSH_MS = 100;
const HEAD_BYTES = 1_700_000;
const TAIL_BYTES = 280_000;
const FULL: TurnEvent = notice(say("runner.transcriptFull"));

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

const LINE_BYTES = 16_000;
const COALESCED = 64_000;

type Prose = "message" | "thinking";

const toLine = (event: TurnEvent): string => `${JSON.stringify(event)}\n`;
const fits = (line: string): boolean => Buffer.byteLength(line) <= LINE_BYTES;

/** Turns events into redacted JSON lines of a bounded length, joining the pieces of running text. */
class TranscriptLines {
  /** A program's output and a model's words interleave, so each waits for its own next piece. */
  private readonly output: RedactedStream;
  private readonly prose: RedactedStream;
  private proseType: Prose = "message";
  private lastType: TurnEvent["type"] | null = null;

  constructor(
    private readonly redact: Redact,
    secrets: readonly string[],
    private readonly onLine: (line: string) => void,
  ) {
    this.output = new RedactedStream(redact, secrets);
    this.prose = new RedactedStream(redact, secrets);
  }

  add(event: TurnEvent): void {
    if (event.type !== this.lastType) this.flushSettled();
    this.lastType = event.type;
    if (event.type === "output") this.output.add(event.text);
    else if (event.type === "message" || event.type === "thinking") this.addProse(event.type, event.text);
    else {
      if (event.type === "notice") this.flushAll();
      else if (event.type !== "usage") this.split(this.proseType, this.prose.takeAll());
      this.onLine(clipToLine(redactDeep(event, this.redact)));
    }
    if (this.output.length + this.prose.length > COALESCED) this.flushSettled();
  }

  flushSettled(): void {
    this.split("output", this.output.takeSettled());
    this.split(this.proseType, this.prose.takeSettled());
  }

  flushAll(): void {
    this.split("output", this.output.takeAll());
    this.split(this.proseType, this.prose.takeAll());
  }

  private addProse(type: Prose, text: string): void {
    if (type !== this.proseType) this.split(this.proseType, this.prose.takeAll());
    this.proseType = type;
    this.prose.add(text);
  }

  private split(type: "output" | Prose, text: string): void {
    if (text === "") return;
    const line = text.length < LINE_BYTES && toLine({ type, text });
    if (line && fits(line)) {
      this.onLine(line);
      return;
    }
    const middle = text.length >> 1;
    const cut = /[\udc00-\udfff]/.test(text.charAt(middle)) ? middle + 1 : middle;
    this.split(type, text.slice(0, cut));
    this.split(type, text.slice(cut));
  }
}

function clipToLine(event: TurnEvent): string {
  for (let length = LINE_BYTES; ; length >>= 1) {
    const line = toLine(redactDeep(event, (text) => clip(text, length)));
    if (fits(line)) return line;
  }
}

const LONGEST_SECRET = 8192;
const OPEN_PRIVATE_KEY =
  /-----BEGIN(?: [A-Z ]{0,32}-{0,5}| [A-Z ]{0,20}PRIVATE KEY-----[\sA-Za-z0-9+/=\\]*(?:-[-A-Z ]{0,40})?)?$/;

/** Text that arrives in pieces. It gives out only what no later piece could turn into part of a secret. */
export class RedactedStream {
  private raw = "";
  private readonly spacedSecrets: string[];

  constructor(
    private readonly redact: Redact,
    secrets: readonly string[],
  ) {
    this.spacedSecrets = secrets.filter((secret) => /\s/.test(secret));
  }

  get length(): number {
    return this.raw.length;
  }

  add(text: string): void {
    this.raw += text;
  }

  takeAll(): string {
    return this.take(this.raw.length);
  }

  takeSettled(): string {
    const whole = this.redact(this.raw);
    const splitsSecret = (at: number): boolean =>
      this.redact(this.raw.slice(0, at)) + this.redact(this.raw.slice(at)) !== whole;
    let cut = this.unsettledFrom();
    for (let step = 16; cut > 0 && splitsSecret(cut); step *= 2) cut = Math.max(0, cut - step);
    if (this.raw.length - cut > 4 * LONGEST_SECRET) return this.takeAll();
    return this.take(/[\ud800-\udbff]/.test(this.raw.charAt(cut - 1)) ? cut - 1 : cut);
  }

  /** Where the last word starts, or an unfinished secret of several words. */
  private unsettledFrom(): number {
    const end = this.raw.slice(-LONGEST_SECRET);
    let from = end.length;
    while (from > 0 && /\S/.test(end.charAt(from - 1))) from--;
    from = Math.min(from, OPEN_PRIVATE_KEY.exec(end)?.index ?? from);
    for (const secret of this.spacedSecrets) {
      for (let at = Math.max(0, end.length - secret.length + 1); at < from; at++) {
        if (secret.startsWith(end.slice(at))) from = at;
      }
    }
    return this.raw.length - end.length + from;
  }

  private take(length: number): string {
    const taken = this.raw.slice(0, length);
    this.raw = this.raw.slice(length);
    return this.redact(taken);
  }
}
