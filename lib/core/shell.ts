/** The words of each simple command in a shell line. */
export function simpleCommands(command: string): string[][] {
  const commands: string[][] = [[]];
  for (const [word] of command
    .replace(/"\$\((.*?)\)"/g, "($1)")
    .matchAll(/(?:"[^"]*"|'[^']*'|\\.|[^\s;&|()`<>"'])+|[;&|()`\n]/g)) {
    if (/^[;&|()`\n]$/.test(word)) commands.push([]);
    else commands.at(-1)?.push(...word.replace(/["']|\\(?= )/g, "").split(/(?<=^--[\w-]+)=/));
  }
  return commands.filter((words) => words.length > 0);
}

const HOME = /\$HOME\b|\$\{HOME\}/g;
/** A path inside a longer word, as in `sh -c "cd ~/held"`, `PYTHONPATH=/a:/b` or `require('/a')`. */
const EMBEDDED = /(?<=^|[\s=:,'"(<>]|file:\/\/)(?:~(?=\/)|\/(?!\/))[^\s:,;&|'"`()<>]*/g;

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);

const isOutside = (word: string): boolean => /^(\/|~(\/|$))/.test(word);

/** A pattern or a variable stands for anything in the folder before it. */
const fixedPart = (path: string): string => path.replace(/\/[^/]*[*?[{$].*$/s, "").replace(/(\/\.?)+$/, "");

/**
 * The paths outside its own folder that a command may name, each starting with `/` or `~`. It errs towards too many:
 * the machine that runs the command knows which of them exist.
 */
export function outsidePaths(command: string): string[] {
  const text = command.replace(HOME, "~");
  let folder = "";
  const words = simpleCommands(text).flatMap((one) => {
    const located = one.flatMap((word, index) => {
      if (/^-\w*c$/.test(one[index - 1] ?? "") && /\s/.test(word)) return outsidePaths(word);
      return folder && /^[\w.]/.test(word) && /[./]/.test(word) ? `${folder}/${word}` : word;
    });
    const [program, target = "~"] = one;
    if (program !== "cd" && program !== "pushd") return located;
    folder = isOutside(target) ? target : folder && !/^[$-]/.test(target) ? `${folder}/${target}` : "";
    return [folder];
  });
  // The first part of a quoted path with a space in it names something else.
  const embedded = (text.match(EMBEDDED) ?? []).filter(
    (part) => words.includes(part) || !words.some((word) => word.startsWith(`${part.replace(/\\$/, "")} `)),
  );
  return [...new Set([...words.filter(isOutside), ...embedded].map(fixedPart))].filter((path) => path.length > 1);
}

/** A word as a person would type it into a shell. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
