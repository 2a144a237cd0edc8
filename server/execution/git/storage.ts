import { existsSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { messageOf } from "@/lib/core/text";
import { type Phrase, say } from "@/lib/messages/message";
import { Explained, phraseOf, Refusal } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";
import { log } from "@/server/base/log";
import { namesFullDisk } from "@/server/base/problem";

/** With less than this, writes are about to fail, if they have not already. */
const FULL_BYTES = 2 ** 20;

/** The bytes that this process may still write there; Infinity where the file system does not say. */
export function freeBytes(folder: string): number {
  try {
    const { bsize, blocks, bfree, bavail, files, ffree } = statfsSync(folder);
    if (files > 0 && ffree === 0) return 0;
    return blocks > 0 ? bsize * (process.getuid?.() === 0 ? bfree : bavail) : Infinity;
  } catch {
    return Infinity;
  }
}

const isFull = (folder: string): boolean => freeBytes(folder) < FULL_BYTES;

const WATCH_MS = 200;
const WARN_EVERY_MS = 60_000;
const warned = new LRUCache<string, true>({ max: 1000, ttl: WARN_EVERY_MS });

/** The disk is full, or the repository is missing. That is nobody's failure: a job reports nothing, and is run again. */
class StorageFault extends Refusal {}

export const isStorageFault = (error: unknown): boolean => error instanceof StorageFault;

/** An error's words, for the record. A storage fault is not for the record, and is thrown on. */
export function phraseUnlessStorageFault(error: unknown): Phrase {
  if (isStorageFault(error)) throw error;
  return phraseOf(error);
}

/** Work that a storage fault overlapped, and whose result therefore says nothing. */
export class Disturbed extends Explained {}

export const DISK_WAS_FULL = say("git.diskWasFull");

export const isRepository = (folder: string): boolean =>
  [".git", "HEAD"].some((name) => existsSync(join(folder, name)));

function lacksFiles({ gitDir, userRepo, checkout, copy, ungathered }: Workspace): boolean {
  if (ungathered || !isRepository(gitDir) || (userRepo && !isRepository(userRepo))) return true;
  return copy.length > 0 && checkout !== null && !existsSync(checkout);
}

function requireStorage(host: Host, workspace: Workspace): void {
  const fault = isFull(host.dataDir) ? say("git.diskIsFull") : lacksFiles(workspace) && say("git.repositoryIsMissing");
  if (!fault) return;
  const { branch } = workspace;
  if (!warned.has(branch + fault.id)) {
    warned.set(branch + fault.id, true);
    log.warn({ event: "outage", branch }, english(fault));
  }
  throw new StorageFault({ code: "unavailable", detail: fault });
}

/** Runs a task that is safe to repeat, so that no storage fault can pass for its result. */
export async function withStorage<Value>(host: Host, workspace: Workspace, task: () => Promise<Value>): Promise<Value> {
  for (let isRepeat = false; ; isRepeat = true) {
    requireStorage(host, workspace);
    try {
      const value = await task();
      // Git answers "there is no such commit" about a repository that has gone.
      if (lacksFiles(workspace)) requireStorage(host, workspace);
      return value;
    } catch (error) {
      requireStorage(host, workspace);
      // The fault may be over already. If it comes again, the task itself needs more room than there is.
      if (isRepeat || !(error instanceof Disturbed || namesFullDisk(messageOf(error)))) throw error;
    }
  }
}

/** Watches while an agent or a check runs. The function that it returns stops it, and says what it saw, if anything. */
export function watchStorage(host: Host, workspace: Workspace | undefined): () => Phrase | undefined {
  let seen: Phrase | undefined;
  const look = (): void => {
    if ([host.dataDir, host.workDir, tmpdir()].some(isFull)) seen ??= DISK_WAS_FULL;
    if (workspace && !isRepository(workspace.gitDir)) seen ??= say("git.repositoryWasMissing");
  };
  const timer = setInterval(look, WATCH_MS).unref();
  return () => {
    clearInterval(timer);
    look();
    return seen;
  };
}
