/** Room for a picture that a client read. A longer message is of no use to a transcript. */
export const LONGEST_MESSAGE = 4_000_000;

interface Listener {
  /** Returns false for an object that is not of its protocol, which then counts as text. */
  message(value: object): boolean;
  text(text: string): void;
  tooLong(): void;
}

/** Splits a client's output into JSON objects, one a line, and everything else. It holds one message at most. */
export class JsonLines {
  private state: "start" | "message" | "text" | "skip" = "start";
  private line = "";

  constructor(private readonly listener: Listener) {}

  add(chunk: string): void {
    for (let from = 0; from < chunk.length; ) {
      if (this.state === "start") this.state = chunk[from] === "{" ? "message" : "text";
      // Text passes through in one piece, up to the next line that could be a message.
      const found = chunk.indexOf(this.state === "text" ? "\n{" : "\n", from);
      const to = found < 0 ? chunk.length : found + 1;
      this.take(chunk.slice(from, to));
      if (chunk[to - 1] === "\n") this.endLine();
      from = to;
    }
  }

  endLine(): void {
    const { line } = this;
    this.line = "";
    this.state = "start";
    if (line === "") return;
    // A failed parse is slow, and a client can print millions of lines.
    const value = line.trimEnd().endsWith("}") && parseJson(line);
    if (!value || !this.listener.message(value)) this.listener.text(line);
  }

  private take(piece: string): void {
    if (this.state === "text") this.listener.text(piece);
    else if (this.state === "message") this.line += piece;
    if (this.line.length <= LONGEST_MESSAGE) return;
    this.line = "";
    this.state = "skip";
    this.listener.tooLong();
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
