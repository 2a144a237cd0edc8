import type { Redact } from "@/lib/core/redact";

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
