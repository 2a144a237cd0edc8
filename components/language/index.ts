/**
 * Text in the browser. The English is the key, in ICU syntax:
 *
 *   const t = useT();
 *   t("New goal")
 *   t("{count, plural, one {# card} other {# cards}}", { count })
 *   t.rich("Run <code>{command}</code>", { command, code: (text) => <Code>{text}</Code> })
 *   const labels = { done: msg("Done") };   // a table outside a component, shown with t(labels.done)
 *   export const generateMetadata = titled("People");   // a page's title, from "./title"
 *
 * The Chinese goes in `zh.ts` in the component's folder, or `NAME.zh.ts` beside it. Both are found by name:
 *
 *   export default { "New goal": "新建目标", "{count, plural, one {# card} other {# cards}}": "{count} 张卡片" };
 *
 * All catalogs are merged, so one English text has one translation. `catalogs.test.ts` names what is missing.
 * A sentence that the server wrote goes through `useSay()`, and an error through `useExplain()`.
 * Numbers, dates and durations go through `useFormat()`. Text by a person or an agent is shown as it is.
 */
export { useExplain, useFormat, useLanguage, useSay, useT } from "./context";
export { msg, type Say, type T } from "./translator";
