import { withoutByteOrderMark } from "@/lib/core/json";
import { allEcosystems, anyEcosystem } from "@/lib/oracle/ecosystems";

/** Takes each item out of `items` once for each time that it is in `others`. */
export function surplus(items: string[], others: string[], keyOf = (item: string): string => item): string[] {
  const left = new Map<string, number>();
  for (const other of others) left.set(keyOf(other), (left.get(keyOf(other)) ?? 0) + 1);
  return items.filter((item) => {
    const remaining = left.get(keyOf(item)) ?? 0;
    left.set(keyOf(item), remaining - 1);
    return remaining <= 0;
  });
}

const comments = [/^[ \t]*\/\*[\s\S]*?\*\//gm, /^[ \t]*(\/\/(?!go:build)|#(?!\[)).*$/gm];
const asides = [...comments, ...allEcosystems("asides")];

/** A line without what formatters change: spaces, the kind of quotes, and trailing commas and semicolons. */
const squeezed = (line: string): string =>
  line
    .replace(/\s+/g, "")
    .replace(/\\?["'`]/g, '"')
    .replace(/[,;]+(?=[)\]}]|$)/g, "");

/** The lines that say what a test expects: no blank lines, comments or imports. */
function linesOf(text: string): string[] {
  const code = asides.reduce((rest, aside) => rest.replace(aside, ""), withoutByteOrderMark(text));
  return code.split("\n").flatMap((line) => (squeezed(line) ? [line.trim()] : []));
}

const LONGEST_WRAP = 40;

/** The lines of `wrapped` that spell one of `whole` when joined, with that line. */
function rewrapped(whole: string[], wrapped: string[]): { whole: string; parts: string[] }[] {
  const wanted = new Set(whole.map(squeezed));
  const targets = [...wanted];
  return wrapped.flatMap((first, start) => {
    const opening = squeezed(first);
    if (!targets.some((target) => target.startsWith(opening))) return [];
    for (let end = start + 2; end <= Math.min(start + LONGEST_WRAP, wrapped.length); end++) {
      const parts = wrapped.slice(start, end);
      if (wanted.has(squeezed(parts.join("")))) return [{ whole: parts.join(""), parts }];
    }
    return [];
  });
}

const offMark = anyEcosystem("offMark");
const opensTable = anyEcosystem("opensTable");

/** Whether `is` has the text of `was`, with whole rows put in at one place. */
function gainsRows(was: string, is: string): boolean {
  const extra = is.length - was.length;
  if (extra <= 0 || !opensTable.test(was)) return false;
  return [...was.matchAll(/[[,\]]/g)].some(({ 0: mark, index }) => {
    const at = mark === "[" ? index + 1 : index;
    const comma = is[mark === "[" ? at + extra - 1 : at];
    return comma === "," && is.slice(0, at) + is.slice(at + extra) === was;
  });
}

/** Takes out the lines whose change only makes more tests run: a skip that is lifted, or a table that grows. */
function withoutGains(lost: string[], added: string[]): string[] {
  const lines = added.map(squeezed);
  return lost.filter((line) => {
    const was = squeezed(line);
    const switchedOn = was.replace(offMark, "");
    return switchedOn !== "" && !lines.some((is) => is === switchedOn || gainsRows(was, is));
  });
}

/** Past this many differing lines it is a rewrite, and looking for re-wrapped lines would be slow. */
const MOST_REWRAPPED = 500;

/** The old lines that are in none of the new files. A line may move, and may be wrapped differently. */
export function lostLines(before: string[], after: string[]): string[] {
  const [was, is] = [before.flatMap(linesOf), after.flatMap(linesOf)];
  const lost = surplus(was, is, squeezed);
  if (lost.length === 0 || lost.length > MOST_REWRAPPED) return lost;
  const split = rewrapped(lost, is).map(({ whole }) => whole);
  const added = surplus(is, was, squeezed).slice(0, MOST_REWRAPPED);
  const joined = rewrapped(added, was).flatMap(({ parts }) => parts);
  return withoutGains(surplus(lost, [...split, ...joined], squeezed), added);
}

const focuses = anyEcosystem("focuses");
const skips = anyEcosystem("skips");
const opensTest = anyEcosystem("opensTest");

/** Added lines that switch tests off. A report shows skipped tests exactly, so those count only without one. */
export function disablingLines(before: string[], after: string[], hasReport: boolean): string[] {
  const [was, is] = [before.flatMap(linesOf), after.flatMap(linesOf)];
  const earlyReturns = (lines: string[]): string[] =>
    lines.flatMap((line, index) => {
      const opener = lines[index - 1] ?? "";
      return /^(if\b.*\W)?return;?$/.test(line) && opensTest.test(opener) && was.includes(opener)
        ? [`${opener} ${line}`]
        : [];
    });
  const marked = surplus(is, was, squeezed).filter((line) => focuses.test(line) || (!hasReport && skips.test(line)));
  return [...marked, ...surplus(earlyReturns(is), earlyReturns(was), squeezed)];
}
