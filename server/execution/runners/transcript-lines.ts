import { type Redact, redactDeep } from "@/lib/core/redact";
import { clip } from "@/lib/core/text";
import type { TurnEvent } from "@/lib/model/agent";
import { RedactedStream } from "./redacted-stream";

const LINE_BYTES = 16_000;
const COALESCED = 64_000;

type Prose = "message" | "thinking";

const toLine = (event: TurnEvent): string => `${JSON.stringify(event)}\n`;
const fits = (line: string): boolean => Buffer.byteLength(line) <= LINE_BYTES;

/** Turns events into redacted JSON lines of a bounded length, joining the pieces of running text. */
export class TranscriptLines {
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
