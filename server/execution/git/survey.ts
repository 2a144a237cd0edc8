import { createHash } from "node:crypto";
import { lstatSync, readFileSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { baseName } from "@/lib/core/paths";
import { folderMarks, inDependencies, isRemakable, LARGEST_NEW_FILE, litter } from "@/lib/model/held-back";
import { leadsThroughLink } from "./copy";
import { fields, lines } from "./git";
import { alsoReading, parseRefs, type Refs } from "./refs";
import type { WorkTree } from "./work-tree";

const LARGEST_REF_FILE = 20_000_000;

/** How a folder differs from the server's index of it. A path that ends in a slash is a folder, taken whole. */
export interface Survey {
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

const factsOf = (path: string) => {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
};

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
export async function blobsOf(tree: WorkTree, paths: string[], ...flags: string[]): Promise<Map<string, string>> {
  const plain = paths.filter((path) => !/^"|[\r\n]/.test(path) && factsOf(join(tree.path, path))?.isFile());
  if (plain.length === 0) return new Map();
  const blobs = lines(await tree.git(["hash-object", ...flags, "--stdin-paths"], { input: `${plain.join("\n")}\n` }));
  return new Map(plain.map((path, at) => [path, blobs[at] ?? ""]));
}

/** The files at or below a path. It follows no link, and leaves out what a tool can make again, unless `whole`. */
export async function filesAt(root: string, path: string, whole = false): Promise<string[]> {
  if (baseName(path.replace(/\/$/, "")) === ".git" || (!whole && isRemakable(baseName(path.replace(/\/$/, "")))))
    return [];
  if (!path.endsWith("/")) return [path];
  const entries = await readdir(join(root, path), { withFileTypes: true }).catch(() => []);
  if (!whole && entries.some(({ name }) => folderMarks.includes(name))) return [];
  const files: string[][] = [];
  for (const entry of entries)
    files.push(await filesAt(root, path + entry.name + (entry.isDirectory() ? "/" : ""), whole));
  return files.flat();
}

export async function survey(tree: WorkTree): Promise<Survey> {
  const others = ["ls-files", "-z", "--others", "--exclude-standard"];
  const list = async (args: string[]): Promise<string[]> => fields(await tree.git(args));
  const [tracked, differences, untracked, matched] = await Promise.all([
    list(["ls-files", "-z"]),
    list(["diff-files", "-z", "--raw", "--no-renames"]),
    list([...others, ...litter.map((name) => `--exclude=${name}`)]),
    list([...others, "--ignored", "--directory"]),
  ]);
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
  return {
    tracked,
    changed,
    deleted,
    indexed,
    added: untracked.filter((path) => !dependencyOf(path)),
    dependencies,
    ignored,
  };
}

export function stampsOf(
  root: string,
  { changed, deleted, added, dependencies, ignored }: Survey,
): Map<string, string> {
  const paths = [changed, deleted, added, dependencies, ...ignored.values()].flat();
  return new Map(paths.map((path) => [path, stampOf(root, path)]));
}

/** What an agent did in its own `.git`. It is read as plain data, and any of it may be missing or nonsense. */
export interface AgentsGit {
  objects: string;
  head: string | null;
  /** The ref that is checked out. */
  branch: string;
  /** HEAD moved by nothing but commits and amendments, so no file went back to an older state. */
  onlyCommitted: boolean;
  /** False where the agent has made a new repository in its place. */
  isLent: boolean;
  branches: Refs;
  /** Oldest first. */
  stashes: string[];
  /** The commits that it checked something else out from, the latest first. */
  left: string[];
}

async function readGitFile(root: string, path: string): Promise<string> {
  const facts = factsOf(join(root, path));
  const isPlain = facts?.isFile() && facts.size < LARGEST_REF_FILE && !(await leadsThroughLink(root, path));
  return isPlain ? readFile(join(root, path), "utf8").catch(() => "") : "";
}

const idIn = (text: string | undefined): string | null =>
  /^([0-9a-f]{64}|[0-9a-f]{40})$/.exec(text?.trim() ?? "")?.[0] ?? null;

/** `below` is a submodule's path, with a slash at its end. */
export async function readAgentsGit(root: string, below = ""): Promise<AgentsGit | null> {
  const own = `${below}.git/`;
  if (await leadsThroughLink(root, `${own}objects/x`)) return null;
  const refs = parseRefs(await readGitFile(root, `${own}packed-refs`));
  for (const file of await filesAt(root, `${own}refs/heads/`, true))
    refs.set(file.slice(own.length), await readGitFile(root, file));
  const branches: Refs = new Map();
  for (const [ref, text] of refs) {
    const commit = idIn(text);
    if (commit && /^refs\/heads\/\S+$/.test(ref)) branches.set(ref, commit);
  }
  const pointer = (await readGitFile(root, `${own}HEAD`)).trim();
  const stashes = (await readGitFile(root, `${own}logs/refs/stash`))
    .split("\n")
    .flatMap((row) => idIn(row.split(" ")[1]) ?? []);
  const branch = pointer.replace("ref: ", "");
  const head = idIn(pointer) ?? branches.get(branch) ?? null;
  const moves = lines(await readGitFile(root, `${own}logs/HEAD`)).filter((row) => !/^(\S+) \1 /.test(row));
  const checkouts = moves.filter((row) => row.includes("\tcheckout: ")).reverse();
  return {
    ...{ objects: join(root, own, "objects"), head, branch, branches, stashes },
    left: [...new Set(checkouts.flatMap((row) => idIn(row.split(" ")[0]) ?? []))],
    onlyCommitted: moves.length > 0 && moves.every((row) => row.includes("\tcommit")),
    isLent: (await readGitFile(root, `${own}objects/info/alternates`)) !== "",
  };
}

/** The paths in the agent's index, each with whether a sparse checkout leaves it out. Null where that cannot be read. */
export async function readAgentsIndex(tree: WorkTree, { objects }: AgentsGit): Promise<Map<string, boolean> | null> {
  const index = join(tree.path, ".git", "index");
  if (!factsOf(index)?.isFile()) return null;
  const options = { env: { ...alsoReading(objects).env, GIT_INDEX_FILE: index } };
  const listing = await tree.git(["ls-files", "-z", "-t"], options).catch(() => null);
  return listing === null ? null : new Map(fields(listing).map((row) => [row.slice(2), row.startsWith("S")]));
}
