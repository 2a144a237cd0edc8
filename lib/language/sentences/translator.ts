import { piecesOf } from "./documents";
import { indexTemplates } from "./lookup";
import { Reader } from "./reader";
import { type Catalog, compile } from "./template";

const CACHED_CHARACTERS = 2_000_000;

export function translatorFor(catalog: Catalog): (text: string) => string {
  const templatesFor = indexTemplates(compile(catalog));
  const translate = (text: string): string =>
    piecesOf(text)
      .map((piece, index) => (index % 2 === 1 ? piece : new Reader(templatesFor).readKnownPart(piece).value))
      .join("");

  const cache = new Map<string, string>();
  let cached = 0;
  return (text) => {
    const found = cache.get(text);
    if (found !== undefined) return found;
    if (cached > CACHED_CHARACTERS) {
      cache.clear();
      cached = 0;
    }
    const translated = translate(text);
    cache.set(text, translated);
    cached += text.length;
    return translated;
  };
}
