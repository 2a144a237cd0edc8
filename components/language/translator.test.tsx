import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { english, translatorOf } from "./index";
import { languageOf } from "./languages";

test.each([
  [undefined, null, "en"],
  [undefined, "zh-CN,zh;q=0.9,en;q=0.8", "zh-CN"],
  [undefined, "fr, en;q=0.5, ZH-Hans; q=0.7", "zh-CN"],
  [undefined, "de, zh;q=0, *;q=0.1", "en"],
  ["en", "zh-CN", "en"],
  ["zh-CN", "en-GB", "zh-CN"],
  ["constructor", "zh", "zh-CN"],
])("the cookie %s and the header %s choose %s", (cookie, header, language) => {
  expect(languageOf(cookie, header)).toBe(language);
});

const cards = "{count, plural, one {# card} other {# cards}}";
const chinese = translatorOf("zh-CN", { [cards]: "{count} 张卡片" });

test("plurals, numbers and times follow the language", () => {
  expect([1, 2].map((count) => english.t(cards, { count }))).toEqual(["1 card", "2 cards"]);
  expect(chinese.t(cards, { count: 2 })).toBe("2 张卡片");
  expect([english, chinese].map(({ format }) => format.count(25_000))).toEqual(["25K", "2.5万"]);
  expect(chinese.format.relative(-180_000)).toBe("3分钟前");
  expect(chinese.format.dateTime("2031-06-15T12:00:00.000Z")).toMatch(/^2031年6月1\d日/);
});

test("a value stays text, whatever syntax it holds", () => {
  const name = "<b>{count}</b> '{'";
  expect(english.t("Edit {name}", { name })).toBe(`Edit ${name}`);
  const rich = english.t.rich("<b>Edit</b> {name}", { name, b: (text) => <i>{text}</i> });
  expect(renderToStaticMarkup(rich)).toBe("<i>Edit</i> &lt;b&gt;{count}&lt;/b&gt; &#x27;{&#x27;");
});
