import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { ticketSchema } from "@/lib/workers/protocol";
import { worktreeJobSchema } from "@/lib/workers/tasks";
import { push, turnRefs } from "@/server/dispatch/remote";
import { readRecord, writeRecord } from "@/server/execution/checks/cache";
import { removeWorktrees } from "@/server/execution/git/removal";
import { findNamedCommit, saveWork } from "@/server/execution/git/save";
import { killTagged } from "@/server/execution/process/tree";
import { longCommandTag } from "@/server/execution/tasks/long-command";
import type { Host } from "@/server/host";

const entrySchema = z.object({
  worktree: worktreeJobSchema,
  /** Until the turn's work is on the remote: all that pushing and reporting it takes. */
  owed: z.object({ ticket: ticketSchema, remote: z.string(), message: z.string() }).nullable(),
});
export type Entry = z.output<typeof entrySchema>;

const nameOf = ({ worktree: { card, fence, workspace } }: Entry): string =>
  `${encodeURIComponent(workspace.branch)}.${card}.${fence}.json`;

/** The worktrees that this worker has, on disk, so that a restart knows which still hold work that is nowhere else. */
export class Journal {
  private readonly entries = new Map<string, Entry>();
  private readonly folder: string;

  private constructor(private readonly host: Host) {
    this.folder = join(host.dataDir, "journal");
  }

  static async open(host: Host): Promise<Journal> {
    const journal = new Journal(host);
    for (const name of await readdir(journal.folder).catch(() => [])) {
      const { data } = entrySchema.safeParse(await readRecord(join(journal.folder, name)));
      if (data && name === nameOf(data)) journal.entries.set(name, data);
    }
    return journal;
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

  /** Commits what the turn left, and pushes it, or the commit that its writeback named if that is here. */
  async deliver({ worktree, owed }: Entry, named: string | null = null): Promise<void> {
    if (!owed) return;
    const chosen = (named && (await findNamedCommit(this.host, worktree, named))) || undefined;
    const { commit } = await saveWork(this.host, { ...worktree, message: owed.message, commit: chosen });
    // By its id, since the commit of a worktree that was deleted has no turn's ref here.
    const [start = "", turn] = turnRefs(worktree, worktree.fence);
    if (commit) await push(worktree.workspace, owed.remote, [start, `${commit}:${turn}`]);
    await this.write({ worktree, owed: null });
  }

  /** Removes the worktrees of cards that have closed. Their commits stay. */
  async tidy(closed: string[]): Promise<void> {
    for (const [name, { worktree }] of [...this.entries]) {
      const { card, workspace } = worktree;
      if (!closed.includes(card) || this.owing().some((entry) => entry.worktree.card === card)) continue;
      if (!this.entries.delete(name)) continue;
      // Its monitor may have ended while this worker was away.
      await killTagged(longCommandTag(this.host, card));
      await removeWorktrees(this.host, workspace, card);
      await rm(join(this.folder, name), { force: true });
    }
  }

  private async write(entry: Entry): Promise<void> {
    await writeRecord(join(this.folder, nameOf(entry)), entry);
    this.entries.set(nameOf(entry), entry);
  }
}
