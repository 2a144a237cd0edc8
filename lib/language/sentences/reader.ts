import { fill, joinChinese, type SlotKind, type Template } from "./template";

/** One way to read a text. The reading that accounts for the most English wins. */
interface Reading<Value = string> {
  value: Value;
  score: number;
  /** It ends in someone's own words, so whatever follows may be more of them. */
  open: boolean;
}

/** Bounds the work on one text, however long it is and however it repeats itself. */
const MOST_STEPS = 20_000;
const CHARACTERS_A_STEP = 250;
const MOST_CUTS = 24;
const MOST_DEPTH = 60;

const shapes: Partial<Record<SlotKind, RegExp>> = {
  w: /^\S+$/,
  k: /^[A-Z\d]+-[QF]?\d+$/,
  f: /^([a-z]\S*|Idempotency-Key|[A-Z\d]+-\d+)$/,
  a: /^(?!.*[:.?] )[^\n"]{1,100}$/,
  n: /^[-+]?\d[\d.e+-]*$/,
  l: /^[^\n]+$/,
};

function better<Value>(best: Reading<Value> | null, other: Reading<Value> | null): Reading<Value> | null {
  return other && (!best || other.score > best.score) ? other : best;
}

/** A template that starts with a name or free text could match the end of any title, so it is the last resort. */
function floats({ literals, kinds }: Template): boolean {
  return literals.length > 1 && literals[0] === "" && !["p", "n", "f"].includes(kinds[0] ?? "");
}

/** After "It said: " come someone's own words. No template that starts with less may find a sentence in them. */
function withoutRivals(templates: Template[]): Template[] {
  const start = ({ literals }: Template): number => literals[0]?.length ?? 0;
  const quoting = templates.filter(({ literals, kinds }) => literals.length === 2 && !literals[1] && kinds[0] === "");
  const longest = Math.max(0, ...quoting.map(start));
  return templates.filter((template) => start(template) >= longest);
}

/** Where a text may fall into sentences or lines. Never inside a quotation. */
function* cutsOf(text: string): Generator<{ head: string; gap: string; rest: string }> {
  let quoted = false;
  let cuts = 0;
  for (const { index, 0: mark } of text.matchAll(/"|\n+|(?<=[.?]) /g)) {
    if (mark === '"') quoted = !quoted;
    if (mark === '"' || quoted) continue;
    yield { head: text.slice(0, index), gap: mark === " " ? "" : mark, rest: text.slice(index + mark.length) };
    if (++cuts === MOST_CUTS) return;
  }
}

/** Reads one text, and the texts inside it. */
export class Reader {
  private readonly wholes = new Map<string, Reading | null>();
  private readonly series = new Map<string, Reading | null>();
  private steps = 0;
  private depth = 0;

  constructor(private readonly templatesFor: (text: string) => Template[]) {}

  /** All of the text, or else the sentences that it starts with: the rest is then output, or was cut short. */
  readKnownPart(text: string, sentences = MOST_CUTS): Reading {
    const all = this.read(text);
    if (all) return all;
    for (const { head, gap, rest } of cutsOf(text)) {
      const first = /[.?]$/.test(head) ? this.readWhole(head) : null;
      if (!first || first.open || sentences === 0) continue;
      const others = this.readKnownPart(rest, sentences - 1);
      return { value: first.value + gap + others.value, score: first.score + others.score, open: true };
    }
    return { value: text, score: 0, open: true };
  }

  /** One template's text, or several in a row. */
  private read(text: string): Reading | null {
    return this.once(this.series, text, () => {
      let best = this.readWhole(text);
      for (const { head, gap, rest } of cutsOf(text)) {
        const first = this.readWhole(head);
        const others = first && !first.open && this.read(rest);
        if (!first || !others) continue;
        const value = joinChinese(first.value + gap, others.value);
        best = better(best, { value, score: first.score + others.score, open: others.open });
      }
      return best;
    });
  }

  private readWhole(text: string): Reading | null {
    return this.once(this.wholes, text, () => {
      const templates = withoutRivals(this.templatesFor(text));
      const bestOf = (some: Template[]): Reading | null =>
        some.reduce<Reading | null>((best, template) => better(best, this.readAs(template, text)), null);
      return bestOf(templates.filter((template) => !floats(template))) ?? bestOf(templates.filter(floats));
    });
  }

  private readAs(template: Template, text: string): Reading | null {
    const { literals } = template;
    const slots = this.readSlots(template, text, 0, literals[0]?.length ?? 0);
    if (!slots) return null;
    const score = slots.score + literals.join("").length;
    return { value: fill(template, slots.value), score, open: slots.open && literals.at(-1) === "" };
  }

  /** The slots from number `slot` on, of which the first starts at `from`. */
  private readSlots(template: Template, text: string, slot: number, from: number): Reading<string[]> | null {
    const after = template.literals[slot + 1];
    if (after === undefined) return from === text.length ? { value: [], score: 0, open: false } : null;
    const isLast = slot + 2 === template.literals.length;
    const kind = template.kinds[slot] ?? "";
    let best: Reading<string[]> | null = null;
    let end = isLast ? text.length - after.length : text.indexOf(after, from);
    while (end >= from && this.spend(end - from)) {
      const here = this.readSlot(kind, text.slice(from, end));
      const swallows = kind === "p" && here?.open && !(isLast && after === "");
      const rest = here && !swallows && this.readSlots(template, text, slot + 1, end + after.length);
      if (here && rest) {
        const open = isLast ? here.open : rest.open;
        best = better(best, { value: [here.value, ...rest.value], score: here.score + rest.score, open });
      }
      if (isLast || end >= text.length || (kind === "w" && !here && end > from)) break;
      // Of two slots that touch, the second starts at a space or a mark.
      end = after ? text.indexOf(after, end + 1) : end + 1 + text.slice(end + 1).search(/[\s,:]|$/);
    }
    return best;
  }

  private readSlot(kind: SlotKind, text: string): Reading | null {
    if (kind === "t") return this.readKnownPart(text);
    if (kind === "p") return text === "" ? { value: "", score: 0, open: false } : this.read(text);
    if (kind === "") return { value: text, score: 0, open: true };
    if (!shapes[kind]?.test(text)) return null;
    const value = kind === "l" ? text.replace(/ and (\d+) more$/, " 及另外 $1 项") : text;
    return { value, score: 0, open: false };
  }

  private spend(characters: number): boolean {
    this.steps += 1 + characters / CHARACTERS_A_STEP;
    return this.steps < MOST_STEPS;
  }

  private once(known: Map<string, Reading | null>, text: string, read: () => Reading | null): Reading | null {
    if (!known.has(text)) {
      known.set(text, null);
      if (++this.depth < MOST_DEPTH && this.spend(text.length)) known.set(text, read());
      this.depth--;
    }
    return known.get(text) ?? null;
  }
}
