import { readFileSync } from "node:fs";
import { IntlMessageFormat } from "intl-messageformat";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { redactDeep, redactor } from "@/lib/core/redact";
import { buildPhases } from "@/lib/decisions/loops/build";
import { convergePhases } from "@/lib/decisions/loops/converge";
import { roleNameSchema } from "@/lib/decisions/roles";
import { criticLenses, reviewLenses } from "@/lib/decisions/roles/roles";
import { controlsSchema, termsSchema } from "@/lib/model/goal";
import { cardChangesSchema } from "@/lib/model/inputs";
import { rowNames } from "@/lib/oracle/rows";
import { en } from "@/locales/en";
import { retired } from "@/locales/en/retired";
import { zh } from "@/locales/zh";
import { listed, moment, say, sentences, shortened } from "./message";
import { renderFor } from "./reader";
import { english, rendered } from "./render";

const chinese = renderFor("zh-CN");

function parametersOf(template: string): string[] {
  const parts = new IntlMessageFormat(template, "en", {}, { ignoreTag: true }).getAst();
  return [...new Set(parts.flatMap((part) => (part.type === 0 ? [] : part.value)))].sort();
}

test("each Chinese entry is translated, and has the parameters of its English", () => {
  const isEnglish = (text) => !/\p{Script=Han}/u.test(text) && /\b[a-z]{2}/.test(text.replace(/\{\w+\}/g, ""));
  const wrong = Object.keys(en).filter(
    (id) => isEnglish(zh[id]) || String(parametersOf(zh[id])) !== String(parametersOf(en[id])),
  );
  expect(wrong).toEqual([]);
});

test("every entry is used, unless only stored data has it", () => {
  const files = globSync("{lib,server}/**/*.ts", { ignore: ["**/*.test.ts", "**/generated/**"] });
  const source = files.map((file) => readFileSync(file, "utf8")).join();
  const families = [...source.matchAll(/`([a-z][\w.]*\.)\$\{/g)].map(([, start]) => start);
  expect(
    Object.keys(en).filter((id) => !source.includes(`"${id}"`) && !families.some((start) => id.startsWith(start))),
  ).toEqual(Object.keys(retired));
});

test("every row, role, lens, phase and field that a sentence may name has its word", () => {
  const tables = [
    criticLenses,
    reviewLenses,
    buildPhases,
    convergePhases,
    cardChangesSchema.shape,
    termsSchema.shape,
    controlsSchema.shape,
  ];
  const names = [...rowNames, ...roleNameSchema.options, ...tables.flatMap(Object.keys)];
  expect(names.filter((name) => !(`word.${name}` in en))).toEqual([]);
});

test.each(["Done", "A person accepted it.", "{card}", "'{x}' <b>#</b>", "reason.accepted"])(
  "a person's %j is shown as it was typed",
  (title) => {
    expect(chinese(title)).toBe(title);
    expect(chinese(say("event.created", { title }))).toBe(`已创建：${title}`);
  },
);

test("an agent's result is no message, whatever it looks like", () => {
  const looksLikeOne = say("reason.accepted");
  expect(rendered({ reason: looksLikeOne, result: looksLikeOne })).toEqual({
    reason: "A person accepted it.",
    result: looksLikeOne,
  });
});

test("sentences, lists and times follow the reader", () => {
  const at = Date.UTC(2030, 0, 1, 12);
  const phrase = sentences(
    say("reason.blocked", { keys: listed(["A", "B", "C"], 1) }),
    say("event.delayed", { time: moment(at) }),
  );
  expect(english(phrase)).toBe("It waits for A and 2 more. Backs off until 2030-01-01T12:00:00.000Z");
  expect(renderFor("zh-CN;Asia/Shanghai")(phrase)).toMatch(/A 及另外 2 项。\p{Script=Han}.*2030年1月1日 20:00:00/u);
  expect(renderFor("en;No/Where")(phrase)).toBe(english(phrase));
});

test("shortening and redaction change what a message quotes, and never which message it is", () => {
  const phrase = say("reason.reopenedBecause", { reason: "it said reopenedBecause" });
  expect(english(shortened(phrase, 5))).toBe("Reopened: it s…");
  expect(english(redactDeep(phrase, redactor(["reopenedBecause"])))).toBe("Reopened: it said [redacted]");
});

test("no entry shows its quoting, with parameters or without", () => {
  const shown = Object.keys(en).flatMap((id) => [english({ id }), chinese({ id })]);
  expect(shown.filter((text) => /'[{}']/.test(text))).toEqual([]);
  expect(english(say("row.cause.missing"))).toContain('rootCause: {"symptomAt"');
});

test.each([
  [{ id: "event.created", params: {} }, "Created: ?"],
  [{ id: "event.created", params: { title: ["a", say("word.private")] } }, "Created: a, private"],
  [{ id: "reason.failedTooOften", params: { times: 2 } }, expect.stringContaining("It failed")],
  [{ id: "event.retired", params: { title: "a" } }, "event.retired"],
])("%j, from another version or a worker, breaks no view", (message, shown) => {
  expect(english(message)).toEqual(shown);
});

test("an object that only has a message's shape is redacted", () => {
  const result = { id: "hunter2-hunter2" };
  expect(redactDeep({ result }, redactor([result.id]))).toEqual({ result: { id: "[redacted]" } });
  const ids = Object.keys(en).map((id) => ({ id }));
  expect(redactDeep(ids, () => "")).toEqual(ids);
});
