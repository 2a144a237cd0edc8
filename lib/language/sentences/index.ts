import { translatorFor } from "./translator";
import { catalog } from "./zh";

let translate: ((text: string) => string) | undefined;

/**
 * Simplified Chinese for a text that the server wrote. What the catalog does not know comes back unchanged,
 * and so does all that a sentence quotes. Never pass a field that holds only a user's own words, such as a title.
 */
export function translateSentence(text: string): string {
  translate ??= translatorFor(catalog);
  return translate(text);
}
