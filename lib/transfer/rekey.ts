/** These must stay as they were written: commands, what they printed, paths, tests' names and outside references. */
const verbatim = new Set(
  `objective check checks command run repro script release deploy output workspace scope writeScope outputs files
  tests provingTests flakyTests location symbols quote symptomAt causeAt link url source`.split(/\s+/),
);

export type Rekey = <Value>(value: Value) => Value;

/** Gives a goal another key in its cards', gates', findings' and artifacts' names, and in the text that cites them. */
export function rekeyer(from: string, to: string): Rekey {
  const cited = new RegExp(`(?<![\\w/])${from}(?=-[QF]?\\d+\\b|\\.(?:check|private)\\.)`, "g");
  const rekey = (value: unknown, field = ""): unknown => {
    if (verbatim.has(field)) return value;
    if (typeof value === "string") {
      return value === from && (field === "goal" || field === "key") ? to : value.replace(cited, to);
    }
    if (Array.isArray(value)) return value.map((item) => rekey(item));
    if (value === null || typeof value !== "object") return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, rekey(inner, name)]));
  };
  return from === to ? (value) => value : (rekey as Rekey);
}

/** The goal's own key, or else the first free one that counts on from it. */
export function freeKey(wanted: string, isTaken: (key: string) => boolean): string {
  let key = wanted;
  for (let suffix = 2; isTaken(key); suffix++) key = `${wanted.replace(/\d+$/, "")}${suffix}`;
  return key;
}
