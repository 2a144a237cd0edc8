import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "@/lib/core/text";
import { Refusal } from "@/lib/messages/refusal";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";
import { log } from "@/server/base/log";
import { namesFullDisk } from "@/server/base/problem";
import { Memo } from "./memo";
import { isFull } from "./room";

const WATCH_MS = 200;
const WARN_EVERY_MS = 60_000;
const lastWarned = new Memo<number>(1000);

/** The machine cannot do this work just now. That is nobody's failure: a job reports nothing, and is run again. */
class Outage extends Refusal {}

export const isOutage = (error: unknown): boolean => error instanceof Outage;

/** An error's words, for the record. An outage is not for the record, and is thrown on. */
export function messageUnlessOutage(error: unknown): string {
  if (isOutage(error)) throw error;
  return messageOf(error);
}

/** Work that an outage overlapped, and whose result therefore says nothing. */
export class Spoiled extends Error {}

export const DISK_WAS_FULL = "The disk was full while it ran.";

export const isRepository = (folder: string): boolean =>
  [".git", "HEAD"].some((name) => existsSync(join(folder, name)));

function lacksFiles({ gitDir, userRepo, checkout, copy, ungathered }: Workspace): boolean {
  if (ungathered || !isRepository(gitDir) || (userRepo && !isRepository(userRepo))) return true;
  return copy.length > 0 && checkout !== null && !existsSync(checkout);
}

function requireMachine(host: Host, workspace: Workspace): void {
  const outage = isFull(host.dataDir)
    ? "The disk that holds the data folder is full. Make room, and work goes on."
    : lacksFiles(workspace) &&
      "The goal's repository is missing. Move it back, or answer the goal's question about it.";
  if (!outage) return;
  const { branch } = workspace;
  if (Date.now() - (lastWarned.get([branch, outage]) ?? 0) > WARN_EVERY_MS) {
    lastWarned.set([branch, outage], Date.now());
    log.warn({ event: "outage", branch }, outage);
  }
  throw new Outage({ code: "unavailable", detail: outage });
}

/** Runs a task that is safe to repeat, so that no outage can pass for its result. */
export async function unlessOutage<Value>(
  host: Host,
  workspace: Workspace,
  task: () => Promise<Value>,
): Promise<Value> {
  for (let isRepeat = false; ; isRepeat = true) {
    requireMachine(host, workspace);
    try {
      const value = await task();
      // Git answers "there is no such commit" about a repository that has gone.
      if (lacksFiles(workspace)) requireMachine(host, workspace);
      return value;
    } catch (error) {
      requireMachine(host, workspace);
      // The outage may be over already. If it comes again, the task itself needs more room than there is.
      if (isRepeat || !(error instanceof Spoiled || namesFullDisk(messageOf(error)))) throw error;
    }
  }
}

/** Watches while an agent or a check runs. The function that it returns stops it, and says what it saw, if anything. */
export function watchForOutage(host: Host, workspace: Workspace | undefined): () => string | undefined {
  let seen: string | undefined;
  const look = (): void => {
    if ([host.dataDir, host.workDir, tmpdir()].some(isFull)) seen ??= DISK_WAS_FULL;
    if (workspace && !isRepository(workspace.gitDir)) seen ??= "The repository was missing while it ran.";
  };
  const timer = setInterval(look, WATCH_MS).unref();
  return () => {
    clearInterval(timer);
    look();
    return seen;
  };
}
