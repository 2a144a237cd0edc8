import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { type Diff, type Entry, type FileChange, type Rename, withLikelyRenames } from "@/lib/oracle/diff";
import type { PathMatcher } from "@/lib/oracle/paths";
import { fields, git, nulTerminated } from "@/server/execution/git/git";
import { isObjectId, Memo } from "@/server/execution/git/memo";

/** Few, since a listing can be large: one card's candidate is the next one's base. */
const listings = new Memo<Map<string, Entry>>(3);

export async function readDiff(repo: string, base: string, candidate: string, isTest: PathMatcher): Promise<Diff> {
  const listing = await git(repo, ["diff-tree", "-r", "-z", "--raw", "-M40%", base, candidate]);
  const words = fields(listing).values();
  const changes: FileChange[] = [];
  const renames: Rename[] = [];
  const entry = (mode = "", blob = ""): Entry | null => (/^0+$/.test(mode) ? null : { mode, blob });
  for (const header of words) {
    const [oldMode, newMode, oldBlob, newBlob, status] = header.slice(1).split(" ");
    const [before, after] = [entry(oldMode, oldBlob), entry(newMode, newBlob)];
    const path: string = words.next().value ?? "";
    if (status?.startsWith("R")) {
      const to: string = words.next().value ?? "";
      renames.push({ from: path, to });
      changes.push({ path, before, after: null }, { path: to, before: null, after });
    } else changes.push({ path, before, after });
  }
  return { changes, renames: withLikelyRenames({ changes, renames }, isTest) };
}

export async function listTree(repo: string, tree: string): Promise<Map<string, Entry>> {
  const known = listings.get([repo, tree]);
  if (known) return known;
  const rows = fields(await git(repo, ["ls-tree", "-r", "-z", tree]));
  const listing = new Map(
    rows.map((row) => {
      const tab = row.indexOf("\t");
      const [mode = "", , blob = ""] = row.slice(0, tab).split(" ");
      return [row.slice(tab + 1), { mode, blob }];
    }),
  );
  return isObjectId(tree) ? listings.set([repo, tree], listing) : listing;
}

/** Reads many files in one call. Paths that the tree lacks are left out. */
export async function readFiles(repo: string, tree: Map<string, Entry>, paths: string[]): Promise<Map<string, string>> {
  const files = paths.filter((path) => tree.has(path) && tree.get(path)?.mode !== "160000");
  if (files.length === 0) return new Map();
  const divider = randomUUID();
  const input = files.map((path) => `${tree.get(path)?.blob}\n`).join("");
  const [, ...texts] = `\n${await git(repo, ["cat-file", `--batch=${divider}`], { input })}`.split(`\n${divider}\n`);
  return new Map(files.map((path, index) => [path, texts[index] ?? ""]));
}

export interface Edit {
  path: string;
  /** Null removes the file. */
  entry: Entry | null;
}

export async function linkTo(repo: string, path: string, target: string): Promise<Edit> {
  const input = posix.relative(posix.dirname(`/${path}`), `/${target}`);
  return { path, entry: { mode: "120000", blob: await git(repo, ["hash-object", "-w", "--stdin"], { input }) } };
}

export async function withText(repo: string, tree: string, path: string, input: string): Promise<string> {
  const mode = (await listTree(repo, tree)).get(path)?.mode ?? "100644";
  const blob = await git(repo, ["hash-object", "-w", "--stdin"], { input });
  return editTree(repo, tree, [{ path, entry: { mode, blob } }]);
}

export async function editTree(repo: string, tree: string, edits: Edit[]): Promise<string> {
  if (edits.length === 0) return tree;
  const env = { GIT_INDEX_FILE: join(tmpdir(), `loopboard-index-${randomUUID()}`) };
  const removed: Entry = { mode: "0", blob: "0".repeat(tree.length) };
  const rows = edits.map(({ path, entry }) => `${(entry ?? removed).mode} ${(entry ?? removed).blob}\t${path}`);
  try {
    await git(repo, ["read-tree", tree], { env });
    await git(repo, ["update-index", "--replace", "-z", "--index-info"], { env, input: nulTerminated(rows) });
    return await git(repo, ["write-tree"], { env });
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}
