// A program of its own, `dist/mirror.js FROM TO`. It keeps a copy of a folder up to date until its input ends, and prints
// a line once the first copy is whole. It runs in a sandbox, since either folder may hold an agent's links.
import * as fs from "node:fs";
import { join } from "node:path";

const POLL_MS = 150;
/** It rests this many times as long as a look took, so a large folder costs a small share of a core. */
const REST = 5;

/** What an entry was like when it was last copied. */
interface Copied {
  stamp: string;
  inside?: Map<string, Copied>;
  /** For `node_modules`, the stamps of the entries at its top. */
  top?: string;
}

const factsOf = (path: string): fs.Stats | undefined => fs.lstatSync(path, { throwIfNoEntry: false });
const stampOf = (facts?: fs.Stats): string => `${facts?.ino}/${facts?.size}/${facts?.ctimeMs}`;
const remove = (path: string): void => fs.rmSync(path, { recursive: true, force: true });

/** Such as Cargo's `target`, which is huge and made again. uv marks a venv in the same way. */
const isCache = (names: string[]): boolean => names.includes("CACHEDIR.TAG") && !names.includes("pyvenv.cfg");

function copyFile(from: string, to: string, facts: fs.Stats): void {
  // Writing in place is what a dev server's watcher expects of an edit.
  const there = factsOf(to);
  if (there && !(facts.isFile() && there.isFile() && there.mode & 0o200)) remove(to);
  if (facts.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
  if (!facts.isFile()) return;
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  fs.utimesSync(to, facts.atime, facts.mtime);
}

function copyEntry(from: string, to: string, name: string, last?: Copied): Copied {
  const facts = fs.lstatSync(from);
  if (!facts.isDirectory()) {
    if (stampOf(facts) !== last?.stamp) copyFile(from, to, facts);
    return { stamp: stampOf(facts) };
  }
  if (name === ".git" && last) return last;
  const names = fs.readdirSync(from);
  if (isCache(names)) return { stamp: "cache" };
  // An install ends by changing something at the top, so the rest need not be watched.
  const top = name === "node_modules" ? names.map((one) => stampOf(factsOf(join(from, one)))).join() : undefined;
  if (top && top === last?.top) return last;
  if (last && !last.inside && last.stamp !== "cache") remove(to);
  return { stamp: "folder", top, inside: copyFolder(from, to, names, last?.inside) };
}

/** Only what changed in `from` is touched, so what the app wrote in `to` stays. */
function copyFolder(from: string, to: string, names: string[], last?: Map<string, Copied>): Map<string, Copied> {
  fs.mkdirSync(to, { recursive: true });
  const [now, present] = [new Map<string, Copied>(), new Set(names)];
  // First, since on macOS a new name may differ from an old one only by case.
  for (const name of last?.keys() ?? []) if (!present.has(name)) remove(join(to, name));
  for (const name of names) {
    const before = last?.get(name);
    try {
      now.set(name, copyEntry(join(from, name), join(to, name), name, before));
    } catch (error) {
      if (["ENOSPC", "EDQUOT"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      // It changed meanwhile. The next look tries again.
      if (before) now.set(name, before);
    }
  }
  return now;
}

function follow(from: string, to: string, last?: Map<string, Copied>): void {
  const began = performance.now();
  const now = fs.existsSync(from) ? copyFolder(from, to, fs.readdirSync(from), last) : last;
  if (!last) console.log("Copied.");
  const rest = last ? Math.max(POLL_MS, REST * (performance.now() - began)) : POLL_MS;
  setTimeout(() => follow(from, to, now ?? new Map()), rest);
}

const [from, to] = process.argv.slice(2);
process.stdin.on("end", () => process.exit()).resume();
if (from && to) follow(from, to);
