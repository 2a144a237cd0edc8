import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { CatalogContext, format, t } from "./index";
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
const english = { language: "en", texts: new Map() };
const chinese = { language: "zh-CN", texts: new Map([[cards, "{count} 张卡片"]]) };

/** As the server draws it. */
function shown(catalog, text) {
  const Text = () => text();
  return renderToStaticMarkup(
    <CatalogContext value={catalog}>
      <Text />
    </CatalogContext>,
  );
}

test("plurals, numbers and times follow the language", () => {
  expect([1, 2].map((count) => shown(english, () => t(cards, { count })))).toEqual(["1 card", "2 cards"]);
  expect(shown(chinese, () => t(cards, { count: 2 }))).toBe("2 张卡片");
  expect([english, chinese].map((catalog) => shown(catalog, () => format.count(25_000)))).toEqual(["25K", "2.5万"]);
  expect(shown(chinese, () => format.relative(-180_000))).toBe("3分钟前");
  expect(shown(chinese, () => format.dateTime("2031-06-15T12:00:00.000Z"))).toMatch(/^2031年6月1\d日/);
});

test("a value stays text, whatever syntax it holds", () => {
  const name = "<b>{count}</b> '{'";
  const escaped = "&lt;b&gt;{count}&lt;/b&gt; &#x27;{&#x27;";
  expect(shown(english, () => t("Edit {name}", { name }))).toBe(`Edit ${escaped}`);
  const rich = () => t.rich("<b>Edit</b> {name}", { name, b: (text) => <i>{text}</i> });
  expect(shown(english, rich)).toBe(`<i>Edit</i> ${escaped}`);
});
