import { en } from "@/locales/en";
import { zh } from "@/locales/zh";
import { english, type Render, renderer } from "./render";

/** The pages send their language and time zone in it, as in `zh-CN;Europe/London`. Programs send none. */
export const READER_HEADER = "loopboard-reader";

function clockOf(language: string, timeZone: string | undefined): (at: string) => string {
  try {
    const format = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "medium", timeZone });
    return (at) => (Number.isNaN(Date.parse(at)) ? at : format.format(Date.parse(at)));
  } catch {
    // A browser may know a zone that this Node does not.
    return String;
  }
}

const MOST_READERS = 200;
const readers = new Map<string, Render>();

/** Without a time zone, times stay in ISO form. */
export function renderFor(reader: unknown): Render {
  if (typeof reader !== "string" || !reader) return english;
  const known = readers.get(reader);
  if (known) return known;
  const [tag = "", timeZone] = reader.split(";");
  const [language, catalog] = /^zh\b/i.test(tag) ? ["zh-CN", zh] : ["en", en];
  const render = renderer(catalog, timeZone ? clockOf(language, timeZone) : String);
  if (readers.size < MOST_READERS) readers.set(reader, render);
  return render;
}
