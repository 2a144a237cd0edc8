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
 * The Chinese goes in `locales/zh/pages/`, and `catalogs.test.ts` names what is missing or unused.
 * What the server sends is in the reader's language already. An error goes through `useExplain()`.
 * Numbers, dates and durations go through `useFormat()`. Text by a person or an agent is shown as it is.
 */
export { useExplain, useFormat, useLanguage, useT } from "./context";
export { msg, type T } from "./translator";
