export interface FileDiff {
  path: string;
  added: number;
  removed: number;
  /** Its hunks, after what git says of a new mode, a rename or binary content. */
  lines: string[];
}

function fileOf(section: string): FileDiff {
  const [names = "", ...rest] = section.split("\n").filter(Boolean);
  const firstHunk = rest.findIndex((line) => line.startsWith("@@"));
  const head = firstHunk < 0 ? rest : rest.slice(0, firstHunk);
  const hunks = rest.slice(head.length);
  const count = (sign: string): number => hunks.filter((line) => line.startsWith(sign)).length;
  return {
    path: /^a\/(.+) b\/\1$/.exec(names)?.[1] ?? names.replace(/^a\/(.+) b\/(.+)$/, "$1 → $2"),
    added: count("+"),
    removed: count("-"),
    lines: [...head.filter((line) => !/^(index|---|\+\+\+) /.test(line)), ...hunks],
  };
}

/** Splits git's unified diff by file. */
export function splitDiff(diff: string): FileDiff[] {
  return `\n${diff}`.split("\ndiff --git ").slice(1).map(fileOf);
}

export interface DiffLine {
  /** A note is a hunk's header, or git's word on a file. */
  sign: "+" | "-" | " " | "note";
  text: string;
  /** In the old file for a removed line, and otherwise in the new one. */
  number: number | null;
}

export function numberLines(lines: string[]): DiffLine[] {
  let [before, after] = [0, 0];
  return lines.map((line) => {
    const sign = line.charAt(0);
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]) - 1, Number(hunk[2]) - 1];
    if (sign !== "+" && sign !== "-" && sign !== " ") return { sign: "note", text: line, number: null };
    if (sign !== "+") before += 1;
    if (sign !== "-") after += 1;
    return { sign, text: line.slice(1).replace(/\r$/, ""), number: sign === "-" ? before : after };
  });
}
