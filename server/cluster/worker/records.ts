import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { jobTokenSchema } from "@/lib/tasks/protocol";
import { folderJobSchema } from "@/lib/tasks/tasks";
import type { Host } from "@/server/base/host";
import { log } from "@/server/base/log";
import { namesIn, readRecord, writeRecord } from "@/server/execution/files";
import { findNamedCommit, removeFolders, saveWork } from "@/server/execution/folders/save";
import { sharedRef } from "@/server/execution/git/packs";
import { keptRef, readRefs } from "@/server/execution/git/refs";
import { killTagged } from "@/server/execution/process/tags";
import { longCommandTag } from "@/server/execution/tasks/monitors";
import { adoptWorktrees } from "@/server/upgrade/worktrees";
import { handIn, repositoryFor } from "./code";
import type { JobLink } from "./link";

const entrySchema = z.object({
  /** The folder, under the name that journals on disk already have. */
  worktree: folderJobSchema,
  /** Until the turn's work is on the server: all that handing it in takes. */
  owed: z.object({ ticket: jobTokenSchema, message: z.string() }).nullable(),
});
export type Entry = z.output<typeof entrySchema>;

const nameOf = ({ worktree: { card, fence, workspace } }: Entry): string =>
  `${encodeURIComponent(workspace.branch)}.${card}.${fence}.json`;

/** The cards' folders that this worker has, on disk, so that a restart knows which still hold work that is nowhere else. */
export class FolderRecords {
  private readonly entries = new Map<string, Entry>();
  private readonly folder: string;

  private constructor(private readonly host: Host) {
    this.folder = join(host.dataDir, "journal");
  }

  static async open(host: Host): Promise<FolderRecords> {
    const records = new FolderRecords(host);
    for (const name of await namesIn(records.folder)) {
      if (!name.endsWith(".json")) continue;
      await records.read(name).catch((error) => {
        const entry = join(records.folder, name);
        log.warn({ err: error, entry }, "an entry of the journal cannot be used, so its folder may hold unsent edits");
      });
    }
    return records;
  }

  cards(): string[] {
    return [...new Set([...this.entries.values()].map(({ worktree }) => worktree.card))];
  }

  owing(): Entry[] {
    return [...this.entries.values()].filter(({ owed }) => owed);
  }

  async note(entry: Entry): Promise<void> {
    if (entry.owed || !this.entries.has(nameOf(entry))) await this.write(entry);
  }

  /**
   * Commits what the turn left and hands it in, or the commit that its writeback named if that is here. Returns
   * whether there was any, which a deleted folder has not.
   */
  async deliver({ worktree, owed }: Entry, link: JobLink, named: string | null = null): Promise<boolean> {
    if (!owed) return true;
    const { workspace, card, fence } = worktree;
    const chosen = (named && (await findNamedCommit(this.host, worktree, named))) || undefined;
    const { commit, left, lost } = await saveWork(this.host, { ...worktree, message: owed.message, commit: chosen });
    if (commit) {
      const [start, late] = [keptRef(workspace, "starts", card, fence), keptRef(workspace, "late", card, fence)];
      const aside = keptRef(workspace, "aside", card, "");
      const refs = await readRefs(workspace.gitDir, [start, late, aside, sharedRef("")]);
      const isNamed = (id: string): boolean => left?.heldBack.some((item) => item.commit === id) ?? false;
      const isDue = (id: string): boolean => isNamed(id) || !refs.has(sharedRef(id));
      await handIn(link, worktree, {
        start: refs.get(start) ?? null,
        work: lost ? null : commit,
        late: [refs.get(late) ?? []].flat(),
        asides: [...refs].flatMap(([ref, id]) => (ref.startsWith(aside) && isDue(id) ? id : [])),
        left: left ?? null,
      });
    }
    await this.write({ worktree, owed: null });
    return !lost;
  }

  /** Removes the folders of cards that have closed. Their commits stay. */
  async tidy(closed: string[]): Promise<void> {
    for (const [name, { worktree }] of [...this.entries]) {
      const { card, workspace } = worktree;
      if (!closed.includes(card) || this.owing().some((entry) => entry.worktree.card === card)) continue;
      if (!this.entries.delete(name)) continue;
      // Its monitor may have ended while this worker was away.
      await killTagged(longCommandTag(this.host, card));
      await removeFolders(this.host, workspace, card);
      await rm(join(this.folder, name), { force: true });
    }
  }

  private async read(name: string): Promise<void> {
    const record = await readRecord(join(this.folder, name));
    const upgraded = await upgradeEntry(this.host, record);
    const entry = entrySchema.parse(upgraded ?? record);
    if (upgraded) await this.write(entry);
    else this.entries.set(nameOf(entry), entry);
  }

  private async write(entry: Entry): Promise<void> {
    await writeRecord(join(this.folder, nameOf(entry)), entry);
    this.entries.set(nameOf(entry), entry);
  }
}

const firstRelease = z.looseObject({
  worktree: z.looseObject({ workspace: z.looseObject({ folder: z.undefined().optional() }) }),
});

/**
 * A journal's entry of 0.1.0 in today's shape; null for any other. Its worktree, with any edits that the server never
 * got, becomes the card's folder where it lies.
 */
async function upgradeEntry(host: Host, record: unknown): Promise<object | null> {
  const { data: old } = firstRelease.safeParse(record);
  if (!old) return null;
  const worktree = folderJobSchema.parse({
    ...old.worktree,
    workspace: { ...old.worktree.workspace, userRepo: null, folder: "" },
    ...{ formerTips: [], holder: null, inTurn: true, forRole: false, setup: null },
  });
  const { workspace, tip } = worktree;
  await repositoryFor(host, workspace, basename(workspace.gitDir));
  await adoptWorktrees(host, workspace, tip);
  return { ...old, worktree };
}
