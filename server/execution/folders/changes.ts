import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { baseName } from "@/lib/core/paths";
import { LARGEST_NEW_FILE } from "@/lib/model/held-back";
import { folderMarks, inDependencies, isRemakable, litter } from "@/lib/oracle/changes/dependencies";
import { factsOf } from "@/server/execution/files";
import { fields, lines } from "@/server/execution/git/git";
import type { IndexedFolder } from "./indexed-folder";

/** How a folder differs from the server's index of it. A path that ends in a slash is a folder, taken whole. */
export interface Changes {
  tracked: string[];
  changed: string[];
  deleted: string[];
  /** The blob that each changed or deleted file has in the index. */
  indexed: Map<string, string>;
  /** A folder here is a repository of its own. */
  added: string[];
  dependencies: string[];
  /** By the file or folder that an ignore rule matches. What a tool can make again is left out. */
  ignored: Map<string, string[]>;
}

/** Null unless git could store it. */
export function sizeOf(root: string, path: string): number | null {
  const facts = factsOf(join(root, path));
  return facts?.isFile() || facts?.isSymbolicLink() ? facts.size : null;
}

/** Changes when the file does. A folder is taken whole, so its own does not. */
export function stampOf(root: string, path: string): string {
  const facts = factsOf(join(root, path));
  return !facts ? "gone" : facts.isDirectory() ? "folder" : `${facts.size}/${facts.mtimeMs}`;
}

function hashOf(root: string, path: string): string {
  const facts = factsOf(join(root, path));
  if (!facts?.isFile() || facts.size > LARGEST_NEW_FILE) return "";
  return createHash("sha256")
    .update(readFileSync(join(root, path)))
    .digest("hex");
}

/** A stamp that also knows the file once a stash or a checkout has written it again. */
export const lastingStampOf = (root: string, path: string): string => `${stampOf(root, path)} ${hashOf(root, path)}`;

/** Whether the file is still as it was when it got this stamp, of either kind. */
export function isAsStamped(root: string, path: string, stamps: Record<string, string>): boolean {
  if (!Object.hasOwn(stamps, path)) return false;
  const [stamp, hash] = stamps[path]?.split(" ") ?? [];
  return stamp === stampOf(root, path) || (!!hash && hash === hashOf(root, path));
}

/** The blob of each file, of those that git can be given on a line. */
export async function blobsOf(tree: IndexedFolder, paths: string[], ...flags: string[]): Promise<Map<string, string>> {
  const plain = paths.filter((path) => !/^"|[\r\n]/.test(path) && factsOf(join(tree.path, path))?.isFile());
  if (plain.length === 0) return new Map();
  const blobs = lines(await tree.git(["hash-object", ...flags, "--stdin-paths"], { input: `${plain.join("\n")}\n` }));
  return new Map(plain.map((path, at) => [path, blobs[at] ?? ""]));
}

/** The files at or below a path. It follows no link, and leaves out what a tool can make again, unless `whole`. */
export async function filesAt(root: string, path: string, whole = false): Promise<string[]> {
  const name = baseName(path.replace(/\/$/, ""));
  if (name === ".git" || (!whole && isRemakable(name))) return [];
  if (!path.endsWith("/")) return [path];
  const entries = await readdir(join(root, path), { withFileTypes: true }).catch(() => []);
  if (!whole && entries.some(({ name }) => folderMarks.includes(name))) return [];
  const files: string[][] = [];
  for (const entry of entries)
    files.push(await filesAt(root, path + entry.name + (entry.isDirectory() ? "/" : ""), whole));
  return files.flat();
}

export async function listChanges(tree: IndexedFolder): Promise<Changes> {
  const others = ["--others", "--exclude-standard"];
  const [listed, differences, matched] = await Promise.all([
    tree.list(...others, "--cached", "-t", ...litter.map((name) => `--exclude=${name}`)),
    tree.git(["diff-files", "-z", "--raw", "--no-renames"]).then(fields),
    tree.list(...others, "--ignored", "--directory"),
  ]);
  const tracked = listed.flatMap((row) => (row.startsWith("?") ? [] : row.slice(2)));
  const untracked = listed.flatMap((row) => (row.startsWith("?") ? row.slice(2) : []));
  const [touched, deleted]: [string[], string[]] = [[], []];
  const indexed = new Map<string, string>();
  const sameMode: string[] = [];
  for (let at = 0; at < differences.length; at += 2) {
    const [oldMode, newMode, blob = "", , status] = differences[at]?.slice(1).split(" ") ?? [];
    const path = differences[at + 1] ?? "";
    const isGone = status === "D" || sizeOf(tree.path, path) === null;
    indexed.set(path, blob);
    (isGone ? deleted : touched).push(path);
    if (!isGone && oldMode === newMode) sameMode.push(path);
  }
  // A file that is older than its attributes reads as changed, though every byte is as it was committed.
  const unfiltered = await blobsOf(tree, sameMode, "--no-filters");
  const changed = touched.filter((path) => unfiltered.get(path) !== indexed.get(path));
  const dependencyOf = inDependencies(untracked, () => tracked, deleted);
  const ignored = new Map<string, string[]>();
  let last = "";
  for (const entry of matched.sort()) {
    // Git also lists a folder that is not ignored, where all that it holds is.
    if ((last.endsWith("/") && entry.startsWith(last)) || dependencyOf(entry) || entry.split("/").some(isRemakable))
      continue;
    last = entry;
    ignored.set(entry, await filesAt(tree.path, entry));
  }
  const dependencies = [...new Set(untracked.flatMap((path) => dependencyOf(path) ?? []))];
  const added = untracked.filter((path) => !dependencyOf(path));
  return { tracked, changed, deleted, indexed, added, dependencies, ignored };
}

export function stampsOf(
  root: string,
  { changed, deleted, added, dependencies, ignored }: Changes,
): Map<string, string> {
  const paths = [changed, deleted, added, dependencies, ...ignored.values()].flat();
  return new Map(paths.map((path) => [path, stampOf(root, path)]));
}
