import { constants, createReadStream, createWriteStream, rmSync } from "node:fs";
import { copyFile, mkdir, open, readdir, readFile, readlink, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline as pipe, Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { create, type ReadEntry, type TarOptionsWithAliases as TarOptions, UnpackSync } from "tar";
import type { z } from "zod";
import { clip, messageOf } from "@/lib/core/text";
import { type Phrase, say, shortened } from "@/lib/messages/message";
import { isRefusal, refuse, refuseField } from "@/lib/messages/refusal";
import { version as loopboard } from "@/server/base/package";

const MANIFEST = "manifest.json";

const formats = {
  "loopboard-goal": say("load.isAnExport"),
  "loopboard-backup": say("load.isABackup"),
};

/** A gzipped tar of plain files and folders, whose first entry is its manifest. */
export interface Format<Manifest> {
  name: keyof typeof formats;
  /** Raise it when an older Loopboard would misread the archive. */
  version: number;
  manifest: z.ZodType<Manifest>;
  /** Every entry but the manifest must match. */
  entries: RegExp;
}

export function refuseDamaged(why: Phrase): never {
  return refuseField("file", say("load.damaged", { why: shortened(why, 300) }));
}

const refuseForeign = (): never => refuseField("file", say("load.notOurs"));

/** Nothing may write to the folder until the stream has ended. */
export async function pack<Manifest>(format: Format<Manifest>, folder: string, manifest: Manifest): Promise<Readable> {
  const entries = await readdir(folder);
  const heading = { format: format.name, version: format.version, loopboard };
  await writeFile(join(folder, MANIFEST), `${JSON.stringify({ ...heading, ...manifest }, null, 2)}\n`);
  return Readable.from(create({ cwd: folder, gzip: true, portable: true, strict: true }, [MANIFEST, ...entries]));
}

export async function sync(path: string): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}

/** The file appears whole and on disk, or not at all. Only its owner can read it. */
export async function save(content: Readable, file: string): Promise<void> {
  const draft = `${file}.${process.pid}.part`;
  const discard = asDraft(draft);
  try {
    await pipeline(content, createWriteStream(draft, { mode: 0o600, flush: true }));
    await rename(draft, file);
    await sync(dirname(file));
  } finally {
    discard();
  }
}

export function refuseOversized(limit: number): never {
  return refuse("too_large", say("load.tooLarge", { limit: limit / 1e6 }));
}

/** Reads to the very end, where gzip has the checksum of it all. Returns the first entry that does not belong. */
async function extract(file: string, folder: string, entries: RegExp, limit: number): Promise<string | undefined> {
  let stray: string | undefined;
  let failure: unknown;
  const filter: TarOptions["filter"] = (path, entry) => {
    const { type } = entry as ReadEntry;
    const plain = (type === "File" || type === "Directory") && !path.split("/").includes("..");
    if (plain && (path === MANIFEST || entries.test(path))) return true;
    stray ??= path;
    return false;
  };
  // A chunk at a time and at once, so that nothing is still being written when a refusal removes the folder.
  const unpacker = new UnpackSync({ cwd: folder, strict: true, noMtime: true, preserveOwner: false, filter });
  unpacker.on("error", (error) => {
    failure ??= error;
  });
  let size = 0;
  try {
    for await (const chunk of pipe(createReadStream(file), createGunzip(), () => {}) as AsyncIterable<Buffer>) {
      // tar would open a second layer of compression by itself, past the count of bytes.
      if (size === 0 && !chunk.subarray(0, MANIFEST.length).equals(Buffer.from(MANIFEST))) refuseForeign();
      size += chunk.length;
      if (size > limit) refuseOversized(limit);
      unpacker.write(chunk);
      if (failure) break;
    }
  } finally {
    unpacker.end();
  }
  if (failure) throw failure;
  return stray;
}

/** Unpacks into a folder of its own, or refuses with the cause. The caller removes the folder either way. */
export async function unpack<Manifest>(
  format: Format<Manifest>,
  file: string,
  folder: string,
  limit = Number.POSITIVE_INFINITY,
): Promise<Manifest> {
  await mkdir(folder, { recursive: true });
  const stray = await extract(file, folder, format.entries, limit).catch((error) => {
    if (isRefusal(error) || error.syscall) throw error;
    return /incorrect header check/.test(error.message) ? refuseForeign() : refuseDamaged(messageOf(error));
  });
  const heading = await readFile(join(folder, MANIFEST), "utf8").then(JSON.parse).catch(refuseForeign);
  if (!Object.hasOwn(formats, heading?.format)) refuseForeign();
  if (heading.format !== format.name) refuseField("file", formats[heading.format as keyof typeof formats]);
  if (heading.version > format.version) refuseNewer(heading.loopboard);
  if (stray !== undefined) refuseDamaged(say("load.strayFile", { stray }));
  return format.manifest.safeParse(heading).data ?? refuseDamaged(say("load.badManifest"));
}

export function refuseNewer(by: unknown): never {
  return refuseField("file", say("load.fromNewerVersion", { by: clip(String(by), 40), loopboard }));
}

export interface Link {
  path: string;
  target: string;
}

/** Git writes an object before the ref that names it, and packs a ref before it deletes it. A copy goes the same way round. */
const lastInGit = ["packed-refs", "objects"];

/** What a running git holds, and its records of worktrees, which are not copied. */
const passingInGit = /\.lock$|^tmp_/;

function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

/** Copies `path` from one root to another while others write there. Links are not made, but returned. */
export async function copyLive(from: string, to: string, path: string, inGit = false): Promise<Link[]> {
  const entries = await readdir(join(from, path), { withFileTypes: true }).catch(unlessGone);
  if (!entries) return [];
  const isGit = ["HEAD", "objects", "refs"].every((name) => entries.some((entry) => entry.name === name));
  await mkdir(join(to, path), { recursive: true });
  const links: Link[] = [];
  for (const entry of entries.sort((a, b) => lastInGit.indexOf(a.name) - lastInGit.indexOf(b.name))) {
    if (((isGit || inGit) && passingInGit.test(entry.name)) || (isGit && entry.name === "worktrees")) continue;
    const inner = join(path, entry.name);
    if (entry.isDirectory()) links.push(...(await copyLive(from, to, inner, isGit || inGit)));
    if (entry.isFile())
      await copyFile(join(from, inner), join(to, inner), constants.COPYFILE_FICLONE).catch(unlessGone);
    const target = entry.isSymbolicLink() && (await readlink(join(from, inner)).catch(unlessGone));
    if (target) links.push({ path: inner, target });
  }
  return links;
}

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** For a command's copy of private data, which Ctrl-C would leave behind. The function that it returns removes it. */
export function asDraft(path: string): () => void {
  const discard = (): void => {
    for (const signal of signals) process.off(signal, interrupt);
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  };
  const interrupt = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  for (const signal of signals) process.on(signal, interrupt);
  return discard;
}
