import type { Recorded } from "@/lib/events/log";

/** These must stay as they were written: what is asked for, commands, what they printed, paths and outside references. */
const verbatim = new Set(
  `objective check checks command run repro script release deploy preview page output workspace scope writeScope outputs files
  tests provingTests flakyTests location symbols quote symptomAt causeAt link url source title body brief
  constraints path folder labels attachment attachments`.split(/\s+/),
);

/** In a person's or an agent's words, `UTF-8` need not be card 8 of the goal UTF. */
const prose = new Set("text question reason context recommendation options option summary note cause said".split(" "));

export type Rekey = <Value>(value: Value) => Value;

function mapParts(value: unknown, change: (inner: unknown, name?: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => change(item));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, change(inner, name)]));
}

/** Gives a goal another key in its cards', gates', findings' and artifacts' names, and where Loopboard cites them. */
export function rekeyer(from: string, to: string): Rekey {
  const cited = new RegExp(`(?<![\\w/])${from}(?=-[QF]?\\d+\\b|\\.(?:check|private)\\.)`, "g");
  const onlyKeys = new RegExp(`^${from}(-[QF]?\\d+)?(, ${from}-[QF]?\\d+)*$`);
  const renamed = (text: string, field: string): string =>
    text === from && (field === "goal" || field === "key") ? to : text.replace(cited, to);
  /** A message is Loopboard's own words wherever it stands, and has its keys as parameters. */
  const inMessages = (value: unknown, field = "", holder = ""): unknown => {
    if (typeof value !== "string") return mapParts(value, (inner, name) => inMessages(inner, name, field));
    const isQuoted = verbatim.has(field) || prose.has(field) || field === "label";
    return holder === "params" && !isQuoted && onlyKeys.test(value) ? renamed(value, field) : value;
  };
  const rekey = (value: unknown, isOwn: boolean, field = ""): unknown => {
    if (verbatim.has(field) || (!isOwn && prose.has(field))) return inMessages(value);
    if (typeof value === "string") return renamed(value, field);
    return mapParts(value, (inner, name) => rekey(inner, isOwn, name));
  };
  return <Value>(value: Value): Value =>
    from === to ? value : (rekey(value, (value as Partial<Recorded>).actor?.kind === "system") as Value);
}
