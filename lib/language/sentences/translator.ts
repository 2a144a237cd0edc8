import { indexTemplates } from "./lookup";
import { type Catalog, compile, fill, joinChinese, type SlotKind, type Template } from "./template";

/** One way to read a text. The reading that accounts for the most English wins. */
interface Reading<Value = string> {
  value: Value;
  score: number;
}

/** Bounds the work on any one text, however long and however it repeats itself. */
const MOST_STEPS = 4_000;
const MOST_CUTS = 24;
const CACHED_CHARACTERS = 2_000_000;

function better<Value>(best: Reading<Value> | null, other: Reading<Value> | null): Reading<Value> | null {
  return other && (!best || other.score > best.score) ? other : best;
}

function readText(whole: string, templatesFor: (text: string) => Template[]): Reading | null {
  const known = new Map<string, Reading | null>();
  let steps = 0;

  function readSlot(kind: SlotKind, text: string): Reading | null {
    const kept = { value: text, score: 0 };
    if (kind === "") return kept;
    if (kind === "w") return /^\S+$/.test(text) ? { value: text, score: 0.25 } : null;
    if (kind === "n") return /^[-+$]?\d[\d.,e+-]*%?$/.test(text) ? { value: text, score: 0.5 } : null;
    if (kind === "l") return { value: text.replace(/ and (\d+) more$/, " 及另外 $1 项"), score: 0 };
    const words = text.trim();
    if (words === "") return kept;
    return read(text) ?? (words === text ? null : read(words)) ?? (kind === "t" ? kept : null);
  }

  /** The slots from number `slot` on, of which the first starts at `from`. */
  function readSlots(template: Template, text: string, slot: number, from: number): Reading<string[]> | null {
    const { literals, kinds } = template;
    const after = literals[slot + 1];
    if (after === undefined) return from === text.length ? { value: [], score: 0 } : null;
    let best: Reading<string[]> | null = null;
    let end = slot + 2 === literals.length ? text.length - after.length : text.indexOf(after, from);
    while (end >= from && steps++ < MOST_STEPS) {
      const kind = kinds[slot] ?? "";
      const here = readSlot(kind, text.slice(from, end));
      const rest = here && readSlots(template, text, slot + 1, end + after.length);
      if (here && rest) best = better(best, { value: [here.value, ...rest.value], score: here.score + rest.score });
      if (end + after.length >= text.length || (!here && end > from && (kind === "w" || kind === "n"))) break;
      // Between two slots that touch, the second starts at a space or a mark.
      const next = after === "" ? text.slice(end + 1).search(/[\s,.:;]|$/) + end + 1 : text.indexOf(after, end + 1);
      end = next;
    }
    return best;
  }

  function readWith(templates: Template[], text: string): Reading | null {
    let best: Reading | null = null;
    for (const template of templates) {
      const slots = readSlots(template, text, 0, template.literals[0]?.length ?? 0);
      if (!slots) continue;
      best = better(best, {
        value: fill(template, slots.value),
        score: slots.score + template.literals.join("").length,
      });
    }
    return best;
  }

  /** A text of several sentences or lines. What ends in free text is never cut, since all that follows may be that text. */
  function readInTwo(text: string): Reading | null {
    let best: Reading | null = null;
    let cuts = 0;
    for (const { index, 0: gap } of text.matchAll(/\n+|(?<=[.?!]) /g)) {
      if (cuts++ >= MOST_CUTS || steps++ >= MOST_STEPS) break;
      const start = text.slice(0, index);
      const closed = templatesFor(start).filter(({ literals, kinds }) => literals.at(-1) !== "" || kinds.at(-1) !== "");
      const head = readWith(closed, start);
      const rest = head && read(text.slice(index + gap.length));
      if (!head || !rest) continue;
      const value = joinChinese(head.value + (gap === " " ? "" : gap), rest.value);
      best = better(best, { value, score: head.score + rest.score });
    }
    return best;
  }

  function read(text: string): Reading | null {
    if (!known.has(text)) {
      known.set(text, null);
      known.set(text, better(readWith(templatesFor(text), text), readInTwo(text)));
    }
    return known.get(text) ?? null;
  }

  return read(whole);
}

export function translatorFor(catalog: Catalog): (text: string) => string {
  const templatesFor = indexTemplates(compile(catalog));
  const cache = new Map<string, string>();
  let cached = 0;
  return (text) => {
    const found = cache.get(text);
    if (found !== undefined) return found;
    if (cached > CACHED_CHARACTERS) {
      cache.clear();
      cached = 0;
    }
    const translated = readText(text, templatesFor)?.value ?? text;
    cache.set(text, translated);
    cached += text.length;
    return translated;
  };
}
