import type { Language } from "./languages";
import type { T } from "./translator";

export interface Formats {
  count: (count: number) => string;
  dollars: (dollars: number | null) => string;
  /** A level or an index, which has no value while there is no card to count. */
  figure: (figure: number | null) => string;
  duration: (ms: number) => string;
  dateTime: (at: string) => string;
  /** How far a time lies ahead, or behind where it is negative. */
  relative: (ms: number) => string;
  list: (items: string[]) => string;
}

const units = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export function formatsOf(language: Language, t: T): Formats {
  const compact = new Intl.NumberFormat(language, { notation: "compact", maximumFractionDigits: 1 });
  const whole = new Intl.NumberFormat(language, { maximumFractionDigits: 1 });
  const relative = new Intl.RelativeTimeFormat(language, { style: "narrow" });
  // A reader of English in London keeps the day before the month.
  const { locale } = new Intl.DateTimeFormat().resolvedOptions();
  const dates = new Intl.DateTimeFormat(locale.startsWith(language) ? locale : language, {
    dateStyle: "medium",
    timeStyle: "medium",
  });
  return {
    count: (count) => (count < 10_000 ? whole : compact).format(count),
    dollars(dollars) {
      if (dollars === null) return t("Unknown");
      return dollars > 0 && dollars < 0.01 ? "<$0.01" : `$${dollars.toFixed(2)}`;
    },
    figure: (figure) => (figure === null ? "–" : whole.format(figure)),
    duration(ms) {
      if (ms < 1000) return t("{n} ms", { n: Math.round(ms) });
      if (ms < 60_000) return t("{n} s", { n: (ms / 1000).toFixed(1) });
      if (ms < 3_600_000) return t("{n} min", { n: Math.round(ms / 60_000) });
      return t("{n} h", { n: (ms / 3_600_000).toFixed(1) });
    },
    dateTime: (at) => (Number.isNaN(Date.parse(at)) ? at : dates.format(Date.parse(at))),
    relative(ms) {
      const [unit, size] = units.find(([, size]) => Math.abs(ms) >= size) ?? [];
      if (unit && size) return relative.format(Math.trunc(ms / size), unit);
      return ms > 20_000 ? t("in a moment") : t("just now");
    },
    list: (items) => new Intl.ListFormat(language).format(items),
  };
}
