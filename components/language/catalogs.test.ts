import { readFileSync } from "node:fs";
import { join } from "node:path";
import { IntlMessageFormat } from "intl-messageformat";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { runnerFormsOf } from "@/components/features/agents/runner-form";
import { criticLenses, reviewLenses } from "@/lib/decisions/roles/roles";
import { runnerSchema } from "@/lib/model/runners";
import { operations } from "@/lib/operations";
import { chinesePages } from "@/locales/zh/pages";
import { textsOf } from "./testing";

const root = join(import.meta.dirname, "../..");
const files = globSync("{app,components}/**/*.{ts,tsx}", { cwd: root, ignore: ["**/*.test.*", "**/testing.ts"] });
const sources = files.map((file) => ({ file, ...textsOf(readFileSync(join(root, file), "utf8")) }));
const catalogs = await Promise.all(
  globSync("locales/zh/pages/*.ts", { cwd: root, ignore: ["**/index.ts"] }).map(async (file) => ({
    file,
    texts: Object.values(await import(join(root, file)))[0],
  })),
);
const entries = catalogs.flatMap(({ file, texts }) =>
  Object.entries<string>(texts).map(([english, chinese]) => ({ file, english, chinese })),
);
const merged = new Map(Object.entries(chinesePages));

const terms = Object.keys(operations.amendGoal.input.shape).filter((name) => !["goal", "cards"].includes(name));
/** Texts that come from `lib/`: the names that it defines, and the words of the runners' schemas. */
const named = [
  ...operations.listRoles.read().items.map(({ name }) => name),
  ...Object.keys({ ...criticLenses, ...reviewLenses }),
  ...terms,
];
const runnerTexts = Object.values(runnerFormsOf(runnerSchema))
  .flatMap(({ fields }) => fields)
  .flatMap(({ label, hint }) => (hint ? [label, hint] : label));
sources.push({ file: "lib", marked: [...named, ...runnerTexts], bare: [] });

function placeholders(message) {
  const names = (parts) =>
    parts.flatMap(({ type, value, children = [], options = {} }) => [
      ...(type !== 0 && value ? [value] : []),
      ...names(children),
      ...Object.values(options).flatMap((option) => names(option.value)),
    ]);
  return [...new Set(names(new IntlMessageFormat(message, "en").getAst()))].sort().join();
}

test("every text has its Chinese", () => {
  const missing = sources.flatMap(({ file, marked }) =>
    marked.filter((text) => !merged.has(text)).map((text) => `${file}: ${text}`),
  );
  expect(missing).toEqual([]);
});

test("every entry is used", () => {
  const used = new Set(sources.flatMap(({ marked }) => marked));
  expect(entries.filter((entry) => !used.has(entry.english))).toEqual([]);
});

test("each text is in one file, and the index has them all", () => {
  expect(entries.filter(({ english, chinese }) => merged.get(english) !== chinese)).toEqual([]);
  expect(new Set(entries.map(({ english }) => english)).size).toBe(entries.length);
});

test("the Chinese has the placeholders of the English", () => {
  expect(entries.filter(({ english, chinese }) => placeholders(english) !== placeholders(chinese))).toEqual([]);
});

test("Chinese is punctuated at full width", () => {
  expect(entries.filter(({ chinese }) => /\p{Script=Han}[,.:;?!(]/u.test(chinese))).toEqual([]);
});

test("no component shows English that is not marked", () => {
  expect(sources.flatMap(({ file, bare }) => bare.map((text) => `${file}:${text}`))).toEqual([]);
});

test("unmarked English is found wherever it reaches the page", () => {
  const source = `
    const hint = "Add a card first";
    <p className="flex grow" title={open ? "Close" : t("Open")}>Hello {done && "done"} {t(\`\${n} cards\`)}</p>`;
  expect(textsOf(source)).toEqual({
    marked: ["Open"],
    bare: ["2: Add a card first", "3: Close", "3: Hello", "3: done", "3: 0 cards"],
  });
});
