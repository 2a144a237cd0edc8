import { expect, test } from "vitest";
import { translateSentence } from "@/lib/language/sentences";
import { compile } from "@/lib/language/sentences/template";
import { areas, catalog } from "@/lib/language/sentences/zh";
import { englishOnly } from "./english-only";
import { type Literal, serverLiterals } from "./sources";

const literals = serverLiterals();
const templates = new Set(literals.map(({ template }) => template));
const entries = Object.entries(areas).flatMap(([area, inArea]) => Object.keys(inArea).map((key) => ({ area, key })));
const covers = (pattern: string, template: string): boolean =>
  pattern.endsWith("*") ? template.startsWith(pattern.slice(0, -1)) : template === pattern;

function likelyKind(source: string): string {
  if (/^listed\(/.test(source)) return ":l";
  if (/^(plural\(|columnLabels|howItEnded)/.test(source)) return ":p";
  if (/^messageOf|(reason|detail|advice)$/.test(source)) return ":t";
  if (/^limits\.|\.length$|\+ 1$|(round|fence|count)$/.test(source)) return ":n";
  return /\b(key|id|gate|card|commit)$|^(shortCommit|isoTime)\(/.test(source) ? ":w" : "";
}

function entryFor({ template, slots, file }: Literal): string {
  const draft = template.replace(/\{(\d+)\}/g, (_, slot) => `{${slot}${likelyKind(slots[slot] ?? "")}}`);
  const note = [file, ...slots.map((source, slot) => `{${slot}} ${source.replace(/\s+/g, " ").slice(0, 50)}`)];
  return `  ${JSON.stringify(template)}: ${JSON.stringify(draft)}, // ${note.join("; ")}`;
}

/** Prints the lines whole, where a diff would cut them short. */
function expectNone(lines: string[], advice: string): void {
  if (lines.length > 0) expect.fail(`${advice}\n\n${lines.join("\n")}\n`);
}

test("every sentence that the server writes for people has its Chinese", () => {
  expect(literals.filter(({ spoken }) => spoken).length).toBeGreaterThan(900);
  const missing = literals.filter(
    ({ spoken, template }) =>
      spoken && !Object.hasOwn(catalog, template) && !englishOnly.some((pattern) => covers(pattern, template)),
  );
  expectNone(
    [...new Map(missing.map((literal) => [literal.template, literal])).values()].map(entryFor),
    "Paste these into a file in lib/language/sentences/zh/ and translate each value.\n" +
      "If no person reads one in the browser, add it to e2e/language/english-only.ts instead.",
  );
});

test("every entry is still in the source", () => {
  expectNone(
    [
      ...entries
        .filter(({ key }) => !templates.has(key))
        .map(({ area, key }) => `zh/${area}.ts ${JSON.stringify(key)}`),
      ...englishOnly
        .filter((pattern) => !literals.some(({ template }) => covers(pattern, template)))
        .map((pattern) => `english-only.ts ${JSON.stringify(pattern)}`),
    ],
    "No literal in lib/ or server/ reads like these. Reword or remove them.",
  );
});

test("no English has two entries", () => {
  const overruled = entries.filter(({ area, key }) => areas[area][key] !== catalog[key]);
  expectNone(
    overruled.map(({ area, key }) => `zh/${area}.ts ${JSON.stringify(key)}`),
    "Another file translates these differently.",
  );
});

test("each entry is Chinese, with the slots of its English", () => {
  const slotsOf = (text: string): string =>
    [...text.matchAll(/\{(\d+)(:[wkfanltp])?\}/g)]
      .map(([, slot]) => slot)
      .sort()
      .join();
  const stillEnglish = (chinese: string): boolean => !/\p{Script=Han}/u.test(chinese) && /\b[a-z]{2}/.test(chinese);
  const wrong = Object.entries(catalog).filter(
    ([key, value]) => slotsOf(key) !== slotsOf(value) || stillEnglish(value),
  );
  expectNone(
    wrong.map((entry) => JSON.stringify(entry)),
    "These are not translated, or their slots differ.",
  );
});

test("each template, once filled, is translated and keeps what it quotes", () => {
  const samples = {
    "": "zq/x y",
    w: "zq7",
    k: "ZQ-7",
    f: "zq.f",
    a: "zq bot",
    n: "7",
    l: '"zq a", "zq b"',
    t: "zq/t",
    p: "Sealed.",
  };
  const wrong = compile(catalog).flatMap(({ literals: around, kinds }) => {
    const text = around.reduce((start, literal, index) => start + samples[kinds[index - 1]] + literal);
    const chinese = translateSentence(text);
    const lost = kinds.some((kind) => kind !== "p" && !chinese.includes(samples[kind]));
    return lost || (chinese === text && /[a-z] [a-z]/.test(around.join(""))) ? [JSON.stringify([text, chinese])] : [];
  });
  expectNone(wrong, "Another template takes these, or none does.");
});
