import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Workspace } from "@/lib/model/settings";
import { installInputs } from "@/lib/oracle/changes/dependencies";
import { type Diff, type Entry, type FileChange, fromFolder, type Rename } from "@/lib/oracle/changes/diff";
import { Answers, fields, type GitOptions, git, lines, nulTerminated } from "./git";

/** Few, since a listing can be large: one card's candidate is the next one's base. */
const listings = new Answers<Map<string, Entry>>(6);
const submoduleLists = new Answers<Submodule[]>(500);
export const commitTrees = new Answers<string>(2000);

export function treeOf(repo: string, commit: string): Promise<string> {
  return commitTrees.of(repo, commit, () => git(repo, ["rev-parse", "--verify", `${commit}^{tree}`]));
}

/** A commit and its tree share their answers, where that takes no question to git. */
const sameAs = async (repo: string, name: string): Promise<string> => (await commitTrees.get(repo, name)) ?? name;

/** With `similarity`, a renamed file is found, and is also a change to each of its names. */
export async function readDiff(repo: string, base: string, candidate: string, similarity?: number): Promise<Diff> {
  const finding = similarity ? [`-M${similarity}%`] : [];
  const words = fields(await git(repo, ["diff-tree", "-r", "-z", "--raw", ...finding, base, candidate])).values();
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
  return { changes, renames };
}

export const GITLINK = "160000";

function parseTree(listing: string): Map<string, Entry> {
  return new Map(
    fields(listing).map((row) => {
      const tab = row.indexOf("\t");
      const [mode = "", , blob = ""] = row.slice(0, tab).split(" ");
      return [row.slice(tab + 1), { mode, blob }];
    }),
  );
}

export async function listTree(repo: string, name: string, options?: GitOptions): Promise<Map<string, Entry>> {
  const tree = await sameAs(repo, name);
  return listings.of(repo, tree, async () => parseTree(await git(repo, ["ls-tree", "-r", "-z", tree], options)));
}

export interface Submodule {
  /** From the root of the outermost repository. */
  path: string;
  commit: string;
}

/** Those that the tree itself names. */
export async function submodulesOf(repo: string, name: string, below = ""): Promise<Submodule[]> {
  const tree = await sameAs(repo, name);
  const found = await submoduleLists.of(repo, tree, async () => {
    const entries = await (listings.get(repo, tree) ?? git(repo, ["ls-tree", "-r", "-d", "-z", tree]).then(parseTree));
    return [...entries].flatMap(([path, { mode, blob }]) => (mode === GITLINK ? [{ path, commit: blob }] : []));
  });
  return found.map(({ path, commit }) => ({ path: posix.join(below, path), commit }));
}

/** The files by the paths that a goal's folder knows them by. */
export async function listProject(
  repo: string,
  tree: string,
  folder: string,
  options?: GitOptions,
): Promise<Map<string, Entry>> {
  const listing = await listTree(repo, tree, options);
  return folder ? new Map([...listing].map(([path, entry]) => [fromFolder(folder, path), entry])) : listing;
}

/** Those of a project's files that can change what its set-up command installs. */
export async function setUpInputs(
  { gitDir, folder }: Workspace,
  tree: string,
  setup: string,
): Promise<[string, Entry][]> {
  const isInput = installInputs(setup);
  return [...(await listProject(gitDir, tree, folder))].filter(([path]) => isInput(path));
}

/** Each object's size in bytes. One that the repository lacks is left out. */
export async function sizesOf(repo: string, objects: string[]): Promise<Map<string, number>> {
  if (objects.length === 0) return new Map();
  const input = `${objects.join("\n")}\n`;
  const rows = lines(await git(repo, ["cat-file", "--batch-check=%(objectname) %(objectsize)"], { input }));
  const sizes = rows.map((row) => row.split(" ")).map(([name = "", size]) => [name, Number(size)] as const);
  return new Map(sizes.filter(([, size]) => Number.isInteger(size)));
}

export async function readBlobs(repo: string, blobs: string[], options?: GitOptions): Promise<string[]> {
  if (blobs.length === 0) return [];
  const divider = randomUUID();
  const listing = await git(repo, ["cat-file", `--batch=${divider}`], { ...options, input: `${blobs.join("\n")}\n` });
  return `\n${listing}`.split(`\n${divider}\n`).slice(1);
}

/** Reads many files in one call, also of several trees. Paths that a tree lacks are left out. */
export async function readFiles(
  repo: string,
  trees: Map<string, Entry>[],
  paths: string[],
  options?: GitOptions,
): Promise<Map<string, string>[]> {
  const files = trees.map((tree) =>
    paths.flatMap((path) => {
      const entry = tree.get(path);
      return entry && entry.mode !== GITLINK ? { path, blob: entry.blob } : [];
    }),
  );
  const blobs = [...new Set(files.flat().map(({ blob }) => blob))];
  const texts = new Map((await readBlobs(repo, blobs, options)).map((text, at) => [blobs[at], text]));
  return files.map((some) => new Map(some.map(({ path, blob }) => [path, texts.get(blob) ?? ""])));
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

/** Builds a tree in an index that lasts as long as the task. */
export async function buildTree(
  repo: string,
  tree: string,
  task: (index: GitOptions) => Promise<unknown>,
): Promise<string> {
  const env = { GIT_INDEX_FILE: join(repo, `tmp_index_${randomUUID()}`) };
  try {
    await git(repo, ["read-tree", tree], { env });
    await task({ env });
    return await git(repo, ["write-tree"], { env });
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

export function editIndex(repo: string, index: GitOptions, edits: Edit[], idLength: number): Promise<string> {
  const removed: Entry = { mode: "0", blob: "0".repeat(idLength) };
  const rows = edits.map(({ path, entry }) => `${(entry ?? removed).mode} ${(entry ?? removed).blob}\t${path}`);
  return git(repo, ["update-index", "--replace", "-z", "--index-info"], { ...index, input: nulTerminated(rows) });
}

export async function editTree(repo: string, tree: string, edits: Edit[]): Promise<string> {
  if (edits.length === 0) return tree;
  const edited = await buildTree(repo, tree, (index) => editIndex(repo, index, edits, tree.length));
  const hadNone = (await submoduleLists.get(repo, tree))?.length === 0;
  if (hadNone && !edits.some(({ entry }) => entry?.mode === GITLINK)) submoduleLists.set(repo, edited, []);
  return edited;
}
