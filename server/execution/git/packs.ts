import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { mkdir, mkdtemp, open, rename, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import { say } from "@/lib/messages/message";
import { Explained, refuseField } from "@/lib/messages/refusal";
import { parse, parseJsonObject } from "@/lib/model/parse";
import { lfsId, objectId } from "@/lib/tasks/protocol";
import { namesIn, removeWhole, replaceFile } from "@/server/execution/files";
import { git, gitCall, lines, tryGit } from "./git";
import { lfsObjectsIn, lfsPath, usesLfs } from "./lfs";
import { changingRepository, locally, readRefs, shallowEnds } from "./refs";
import { submoduleRef } from "./submodules";
import { GITLINK } from "./trees";

/*
 * A parcel is how commits travel: to a worker, back from one, and into PostgreSQL. It is the length of its header in
 * four bytes, the header as JSON, the LFS files that the header lists, and a git pack.
 */

const HEADER_BYTES = 16_000_000;
const PACK_HEADER_BYTES = 12;
/** As in git's own fetch: a pack for every turn would slow each look-up. */
const LOOSE_OBJECTS = 100;
/** A larger pack stays whole all the same, which spares compressing its files again. */
const LOOSE_BYTES = 5_000_000;

const headerSchema = z.object({
  shallow: z.array(objectId),
  lfs: z.array(z.object({ id: lfsId, bytes: z.number().int().min(0) })),
  label: z.unknown().optional(),
});

type Bytes = AsyncIterable<Uint8Array>;

/** Keeps a commit that the other side has too. */
export const sharedRef = (commit: string): string => `refs/shared/${commit}`;

const asInput = (revisions: string[]): string => revisions.map((revision) => `${revision}\n`).join("");
const treesOf = (commits: string[]): string[] => commits.map((commit) => `${commit}^{tree}`);

/** The trees are named too, or a file would travel again in a commit that does not descend from the one that has it. */
export function beyond(wants: string[], haves: string[]): string[] {
  return [...wants, ...[...haves, ...treesOf(haves)].map((have) => `^${have}`)];
}

async function* gitOutput(repo: string, args: string[], input: string | Bytes): AsyncGenerator<Uint8Array> {
  const call = gitCall(repo, args);
  const child = spawn("git", call.args, { env: call.env as NodeJS.ProcessEnv });
  const ended = Promise.all([once(child, "close"), text(child.stderr)]);
  ended.catch(() => {});
  let failure: unknown;
  async function* watched(): AsyncGenerator<string | Uint8Array> {
    try {
      yield* typeof input === "string" ? [input] : input;
    } catch (error) {
      failure = error;
    }
  }
  // Git may have all that it needs, and be gone, before its input is closed.
  pipeline(watched(), child.stdin).catch(() => {});
  try {
    yield* child.stdout;
    const [[exitCode], stderr] = await ended;
    if (exitCode !== 0) throw new Explained(say("git.failed", { args: args[0] ?? "", stderr: stderr.trim() }));
    if (failure) throw failure;
  } finally {
    child.kill();
  }
}

/** Whether it may lack old files, as the copy of a partial clone does. */
export async function isPartial(repo: string): Promise<boolean> {
  return (await tryGit(repo, ["config", "--get-regexp", "^remote\\..*\\.promisor$", "true"])).exitCode === 0;
}

/** Passes over what the repository lacks, and fetches none of it. */
const LIST_OBJECTS = ["rev-list", "--objects", "--ignore-missing", "--missing=allow-any"];

/** About the size of a pack of these revisions. */
export async function bytesIn(repo: string, revisions: string[]): Promise<number> {
  return Number(await git(repo, [...LIST_OBJECTS, "--disk-usage", "--stdin"], { input: asInput(revisions) }));
}

/** Has a partial clone get each file of a commit, which reading them does. It takes the user's credentials. */
export async function fetchFiles(repo: string, commit: string): Promise<void> {
  await git(repo, ["diff-tree", "-r", "--shortstat", await git(repo, ["mktree"]), commit], locally);
}

/** The LFS files that these commits add, as far as the repository has them. */
export async function lfsFilesBeyond(repo: string, wants: string[], haves: string[]): Promise<string[]> {
  if (!usesLfs(repo) || wants.length === 0) return [];
  const ids = await lfsObjectsIn(repo, ["--ignore-missing", ...beyond(wants, haves)]);
  return [...new Set(ids)].filter((id) => existsSync(join(repo, lfsPath(id))));
}

/** The commits to which these move a submodule, as far as the repository has them. */
export async function submodulesMovedBy(repo: string, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const rows = lines(await git(repo, ["diff-tree", "--stdin", "-r", "--raw"], { input: asInput(commits) }));
  const moved = rows.map((row) => row.split(" ")).flatMap(([, mode, , to = ""]) => (mode === GITLINK ? to : []));
  return moved.length === 0 ? [] : [...(await readRefs(repo, moved.map(submoduleRef))).values()];
}

export interface Contents {
  wants: string[];
  /** Commits that the other side has, with their files. Those that this side lacks are passed over. */
  haves: string[];
  lfs: string[];
  /** From a partial clone: the commits whose files must all arrive, whatever of their history is there already. */
  checkouts?: string[];
  /** For whoever opens it. */
  label?: unknown;
}

export async function* packParcel(repo: string, contents: Contents): AsyncGenerator<Uint8Array> {
  const { wants, haves, checkouts = [], label } = contents;
  for (const tree of treesOf(checkouts)) {
    if (await git(repo, ["rev-list", "--objects", "--quiet", "--missing=print", tree])) await fetchFiles(repo, tree);
  }
  const sized = async (id: string) => ({ id, bytes: (await stat(join(repo, lfsPath(id)))).size });
  const lfs = await Promise.all(contents.lfs.map(sized));
  const header = Buffer.from(JSON.stringify({ shallow: await shallowEnds(repo), lfs, label }));
  const length = Buffer.alloc(4);
  length.writeUInt32BE(header.length);
  yield Buffer.concat([length, header]);
  for (const { id } of lfs) yield* createReadStream(join(repo, lfsPath(id)));

  const list = (revisions: string[]): Bytes => gitOutput(repo, [...LIST_OBJECTS, "--stdin"], asInput(revisions));
  async function* objects(): Bytes {
    yield* list(beyond(wants, haves));
    if (checkouts.length > 0) yield* list(beyond(treesOf(checkouts), treesOf(haves)));
  }
  yield* gitOutput(repo, ["pack-objects", "-q", "--stdout", "--delta-base-offset", "--compression=1"], objects());
}

const PARCEL_FOLDER = "tmp_parcel_";
/** By repository. Only one process uses it, so what is there before its first parcel was left by a crash. */
const sweeps = new Map<string, Promise<void>>();

async function sweep(repo: string): Promise<void> {
  for (const name of await namesIn(repo))
    if (name.startsWith(PARCEL_FOLDER)) await removeWhole(join(repo, name)).catch(() => {});
}

/** Lends a path on the repository's disk, so that a parcel is never in memory, and one that is refused leaves no file. */
export async function withParcelFile<Value>(repo: string, use: (file: string) => Promise<Value>): Promise<Value> {
  if (!sweeps.has(repo)) sweeps.set(repo, sweep(repo));
  await sweeps.get(repo);
  const folder = await mkdtemp(join(repo, PARCEL_FOLDER));
  return use(join(folder, "parcel")).finally(() => removeWhole(folder));
}

export const saveBytes = (bytes: Bytes, file: string): Promise<void> => pipeline(bytes, createWriteStream(file));

async function readBytes(file: string, start: number, length: number): Promise<Buffer> {
  const handle = await open(file);
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, start).finally(() => handle.close());
  return bytesRead === length ? buffer : refuseField("body", say("git.packCutShort"));
}

/** A parcel in a file that `withParcelFile` lent. */
export class Parcel {
  private constructor(
    private readonly file: string,
    readonly header: z.output<typeof headerSchema>,
    private readonly headerEnd: number,
  ) {}

  static async open(file: string): Promise<Parcel> {
    const length = (await readBytes(file, 0, 4)).readUInt32BE();
    if (length > HEADER_BYTES) refuseField("body", say("git.notAPack"));
    return new Parcel(file, parse(headerSchema, parseJsonObject(await readBytes(file, 4, length))), 4 + length);
  }

  /** Adds its objects, and no ref. From a worker, git checks the form of each, and history is cut nowhere. */
  async unpack(repo: string, from: "server" | "worker"): Promise<void> {
    const { size } = await stat(this.file);
    let at = this.headerEnd;
    for (const { id, bytes } of this.header.lfs) {
      if (at + bytes > size) refuseField("body", say("git.packCutShort"));
      await this.takeLfsFile(join(repo, lfsPath(id)), id, at, bytes);
      at += bytes;
    }
    await this.takePack(repo, at, size - at, from === "worker" ? ["--strict"] : []);
    if (from === "server") await endHistoryAt(repo, this.header.shallow);
  }

  private async takeLfsFile(path: string, id: string, start: number, bytes: number): Promise<void> {
    if (existsSync(path)) return;
    const hash = createHash("sha256");
    const pieces: Bytes | [] = bytes > 0 ? createReadStream(this.file, { start, end: start + bytes - 1 }) : [];
    async function* hashed(): Bytes {
      for await (const piece of pieces) {
        hash.update(piece);
        yield piece;
      }
    }
    const draft = `${this.file}.lfs`;
    await pipeline(hashed(), createWriteStream(draft, { flush: true }));
    if (hash.digest("hex") !== id) refuseField("body", say("git.badLfsFile", { id }));
    await mkdir(dirname(path), { recursive: true });
    await rename(draft, path);
  }

  private async takePack(repo: string, start: number, bytes: number, flags: string[]): Promise<void> {
    const count = (await readBytes(this.file, start, PACK_HEADER_BYTES)).readUInt32BE(8);
    const feed = (args: string[]): Promise<string> =>
      text(gitOutput(repo, [...args, ...flags], createReadStream(this.file, { start })));
    if (count === 0) return;
    if (count < LOOSE_OBJECTS && bytes < LOOSE_BYTES) return void (await feed(["unpack-objects", "-q"]));
    const [, name] = (await feed(["index-pack", "--stdin", `${this.file}.pack`])).split(/\s/);
    // Git sees a pack once its index is there.
    for (const end of ["pack", "idx"])
      await rename(`${this.file}.${end}`, join(repo, "objects", "pack", `pack-${name}.${end}`));
  }
}

async function endHistoryAt(repo: string, ends: string[]): Promise<void> {
  if (ends.length === 0) return;
  await changingRepository(repo, async () =>
    replaceFile(join(repo, "shallow"), asInput([...new Set([...(await shallowEnds(repo)), ...ends])])),
  );
}

/** Git's words for what these lack of their history and files; null where nothing. Ask before giving them a ref. */
export async function gapIn(repo: string, tips: string[], mayLackOldFiles = false): Promise<string | null> {
  const missing = mayLackOldFiles ? ["--missing=allow-any"] : [];
  const args = ["rev-list", "--objects", "--quiet", ...missing, "--stdin", "--not", "--all"];
  const { exitCode, stderr } = await tryGit(repo, args, { input: asInput(tips) });
  return exitCode === 0 ? null : stderr;
}

/** Those of the ids that are no commit here. */
export async function notCommits(repo: string, ids: string[]): Promise<string[]> {
  const types = lines(await git(repo, ["cat-file", "--batch-check=%(objecttype)"], { input: asInput(ids) }));
  return ids.filter((_, at) => types[at] !== "commit");
}
