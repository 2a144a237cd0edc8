/**
 * English as the source writes it, with `{0}`, `{1}`… for what it inserts, and the Chinese for that.
 * The Chinese says what each slot holds: see `SlotKind`. A key that ends in `(s)` also matches the plural.
 */
export type Catalog = Readonly<Record<string, string>>;

/**
 * - `{0}`: any text, kept as it is. All that users, agents and programs wrote.
 * - `{0:w}`: one word, kept as it is. A commit, a branch, a time.
 * - `{0:k}`: the key of a card or a gate.
 * - `{0:f}`: the path of a field, or a key.
 * - `{0:a}`: the name of an agent or a person, kept as it is.
 * - `{0:n}`: a number.
 * - `{0:l}`: what `listed()` wrote. The names are kept.
 * - `{0:t}`: translated if the catalog knows it, and otherwise kept.
 * - `{0:p}`: translated, or empty. If the catalog does not know it, the template does not match.
 */
export type SlotKind = "" | "w" | "k" | "f" | "a" | "n" | "l" | "t" | "p";

export interface Template {
  /** The English around the slots: one more than there are slots. */
  literals: string[];
  kinds: SlotKind[];
  /** Chinese text, and the numbers of slots. */
  output: (string | number)[];
}

export function compile(catalog: Catalog): Template[] {
  return Object.entries(catalog).flatMap(([english, chinese]) => {
    const kinds: SlotKind[] = [];
    const output = chinese.split(/(\{\d+(?::[a-z])?\})/).map((part, index) => {
      if (index % 2 === 0) return part;
      const [slot, kind = ""] = part.slice(1, -1).split(":");
      kinds[Number(slot)] ||= kind as SlotKind;
      return Number(slot);
    });
    const forms = english.endsWith("(s)") ? [english.slice(0, -3), `${english.slice(0, -3)}s`] : [english];
    return forms.map((form) => ({ literals: form.replace(/\. $/, ".").split(/\{\d+\}/), kinds, output }));
  });
}

const HAN = /\p{Script=Han}/u;
const FULL_WIDTH = /[，。：；！？、（）“”]/;

/** Chinese has no spaces of its own, and one between it and Latin text. */
export function joinChinese(left: string, right: string): string {
  const [last, first] = [left.at(-1), right[0]];
  if (!last || !first || /\s/.test(last + first) || FULL_WIDTH.test(last + first)) return left + right;
  return HAN.test(last) === HAN.test(first) ? left + right : `${left} ${right}`;
}

export function fill({ output }: Template, slots: readonly string[]): string {
  return output.map((part) => (typeof part === "number" ? (slots[part] ?? "") : part)).reduce(joinChinese, "");
}
