export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Keeps the end, which is where a failing command says why. */
export function clipStart(text: string, length: number): string {
  return text.length <= length ? text : `…${text.slice(1 - length).replace(/^[\udc00-\udfff]/, "")}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 8);
}

let latest = { at: Number.NaN, iso: "" };

/** The events of one command share a time, which is written out once. */
export function isoTime(at: number): string {
  if (at !== latest.at) latest = { at, iso: new Date(at).toISOString() };
  return latest.iso;
}

/** Equal for two wordings that differ only in case, spacing or final punctuation. */
export function normalised(text: string): string {
  const words = text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  return words.replace(/ ?[.?!。]{1,9}$/, "");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
