const KEPT = 8000;
const SHOWN = 1000;

/** The end of a stream of any length, for a message. */
export class Tail {
  private kept = "";

  add(text: string): void {
    this.kept = text.length >= KEPT ? text.slice(-KEPT) : (this.kept + text).slice(-KEPT);
  }

  /** Starts at a whole word: the redactor could not recognise half a key. */
  get text(): string {
    const text = this.kept.trim();
    return text.length <= SHOWN ? text : `…${text.slice(-SHOWN).replace(/^\S*/, "")}`;
  }
}
