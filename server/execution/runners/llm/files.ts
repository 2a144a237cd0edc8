import { lstat, mkdir, readdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { wholeWords } from "../faults";

export const LONGEST_RESULT = 30_000;
const LARGEST_FILE = 5_000_000;

/** The real path, once it is sure to lie in the worktree: also through links, and for a file yet to be made. */
export async function confined(root: string, path: string): Promise<string> {
  const real = await realPathOf(resolve(root, path));
  const steps = relative(await realpath(root), real).split(sep);
  if (steps[0] === "..") throw new Error(`${path} is outside the working folder. Use a path inside it.`);
  if (steps.some((step) => step.toLowerCase() === ".git")) throw new Error(`${path} is git's own. Use git for it.`);
  return real;
}

async function realPathOf(path: string): Promise<string> {
  // A link to nothing exists for lstat, and is then refused by realpath.
  if (await lstat(path).catch(() => null)) return realpath(path);
  return join(await realPathOf(dirname(path)), basename(path));
}

async function bytesOf(file: string): Promise<Buffer> {
  const info = await stat(file);
  if (!info.isFile()) throw new Error("That is not an ordinary file.");
  if (info.size > LARGEST_FILE) throw new Error("The file is over 5 MB. Use search, or a command such as sed.");
  return readFile(file);
}

export async function read(file: string, fromLine = 1): Promise<string> {
  if ((await stat(file)).isDirectory()) {
    const entries = await readdir(file, { withFileTypes: true });
    return wholeWords(entries.map((entry) => entry.name + (entry.isDirectory() ? "/" : "")).join("\n"), LONGEST_RESULT);
  }
  const bytes = await bytesOf(file);
  if (bytes.includes(0)) throw new Error("The file is not text.");
  const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
  let text = "";
  for (let number = fromLine; number <= lines.length; number++) {
    const line = `${number}\t${wholeWords(lines[number - 1] ?? "", LONGEST_RESULT / 2)}\n`;
    if (text.length + line.length > LONGEST_RESULT)
      return `${text}[${lines.length} lines. Go on with fromLine ${number}.]`;
    text += line;
  }
  return text || `[The file has only ${lines.length} lines.]`;
}

export async function write(file: string, content: string): Promise<string> {
  if ((await stat(file).catch(() => null))?.isFile() === false) throw new Error("That is not an ordinary file.");
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, content);
  return "Written.";
}

/** Works on bytes, so that the rest of the file stays as it was saved, whatever its encoding and line ends. */
export async function edit(file: string, oldText: string, newText: string): Promise<string> {
  const bytes = await bytesOf(file);
  const withCrlf = (text: string): Buffer => Buffer.from(text.replace(/\r?\n/g, "\r\n"));
  const encode =
    bytes.includes("\r\n") && bytes.includes(withCrlf(oldText)) ? withCrlf : (text: string) => Buffer.from(text);
  const old = encode(oldText);
  const at = bytes.indexOf(old);
  if (at < 0) throw new Error("oldText is not in the file. Read the file, and copy the text exactly.");
  if (bytes.includes(old, at + 1)) throw new Error("oldText is in the file more than once. Add the lines around it.");
  await writeFile(file, Buffer.concat([bytes.subarray(0, at), encode(newText), bytes.subarray(at + old.length)]));
  return "Edited.";
}
