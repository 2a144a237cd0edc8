import { redactDeep } from "@/lib/core/redact";
import { type Phrase, say } from "@/lib/messages/message";
import { phraseOf, refuseField } from "@/lib/messages/refusal";
import type { Workspace } from "@/lib/model/settings";
import type { BodyOf, Code, CopiedFile } from "@/lib/tasks/protocol";
import { commitsOf, type Task, type TaskResult, workspaceOf } from "@/lib/tasks/tasks";
import { COPIED_MEGABYTES, packCopiedFiles } from "@/server/cluster/copied-files";
import { findCommit } from "@/server/execution/git/commits";
import { isPartial, lfsFilesBeyond, packParcel, sharedRef } from "@/server/execution/git/packs";
import { keptRef, readRefs } from "@/server/execution/git/refs";
import { flatten, submoduleRef } from "@/server/execution/git/submodules";
import { treeOf } from "@/server/execution/git/trees";
import { userExcludes } from "@/server/execution/git/user-repository";
import type { Workers } from "./workers";

/** All that checkouts of these commits need. */
async function codeFor(workspace: Workspace, commits: string[]): Promise<Code> {
  const repo = workspace.gitDir;
  const [refs, partial, excludes, flats] = await Promise.all([
    readRefs(repo, ["refs/tags"]),
    isPartial(repo),
    userExcludes(workspace),
    Promise.all(commits.map(async (commit) => flatten(repo, await treeOf(repo, commit)))),
  ]);
  for (const commit of commits) refs.set(sharedRef(commit), commit);
  for (const { commit } of flats.flatMap(({ present }) => present)) refs.set(submoduleRef(commit), commit);
  const trees = flats.map(({ tree }) => tree);
  return { refs: Object.fromEntries(refs), lfs: await lfsFilesBeyond(repo, trees, []), partial, excludes };
}

/** The code and files that one task takes to a worker, and the commits that it has to bring back. */
export class TaskFiles {
  code: Code | null = null;
  copied: CopiedFile[] = [];
  /** Why no worker could get them. */
  obstacle: Phrase | null = null;
  private inspected = false;

  constructor(
    private readonly workers: Workers,
    private readonly task: Task,
  ) {}

  async inspect(): Promise<void> {
    if (this.inspected) return;
    this.inspected = true;
    this.obstacle = await this.findObstacle().catch((error) =>
      redactDeep(say("worker.codeUnreadable", { cause: phraseOf(error) }), this.workers.server.host.redact),
    );
  }

  forget(): void {
    this.inspected = false;
  }

  /** What the worker lacks of `code`, and nothing else of the repository. */
  async pack({ refs, lfs, haves }: BodyOf<"fetch">): Promise<AsyncIterable<Uint8Array>> {
    // A turn that was taken over has not been inspected.
    await this.inspect();
    const { code } = this;
    const workspace = workspaceOf(this.task);
    if (!code || !workspace) refuseField("refs", say("worker.noCode"));
    const notNeeded = (field: string, name: string): never => refuseField(field, say("worker.notNeeded", { name }));
    const idOf = (ref: string): string => (Object.hasOwn(code.refs, ref) && code.refs[ref]) || notNeeded("refs", ref);
    const offered = new Set(code.lfs);
    for (const id of lfs) if (!offered.has(id)) notNeeded("lfs", id);
    const checkouts = code.partial ? refs.filter((ref) => !ref.startsWith("refs/tags/")).map(idOf) : [];
    return packParcel(workspace.gitDir, { wants: refs.map(idOf), haves, lfs: [...new Set(lfs)], checkouts });
  }

  /** Nothing is recorded about a commit that the server does not have. */
  async backs(result: TaskResult): Promise<boolean> {
    const { type, input } = this.task;
    if (type === "held" && "commit" in result) return this.has("late", input.card, result.commit);
    return ("mishap" in result && !!result.mishap) || this.hasTurn();
  }

  /** Whether the turn's work has been handed in, where there can be any. */
  async hasTurn(): Promise<boolean> {
    const { type, input } = this.task;
    return type !== "turn" || this.has("turns", input.card, input.fence);
  }

  private async has(...name: (string | number)[]): Promise<boolean> {
    const workspace = workspaceOf(this.task);
    return !workspace || (await findCommit(workspace.gitDir, keptRef(workspace, ...name))) !== null;
  }

  private async findObstacle(): Promise<Phrase | null> {
    const workspace = workspaceOf(this.task);
    const commits = commitsOf(this.task);
    const [tip] = commits;
    // With no workspace, a card's files would stay behind on whichever worker had it last.
    if (!workspace || !tip)
      return this.workers.serverRunsTasks && this.task.type !== "test" ? say("worker.noWorkspace") : null;
    this.code = await codeFor(workspace, commits);
    const files = this.task.type === "held" ? [] : await packCopiedFiles(workspace, tip);
    this.copied = files ?? [];
    return files ? null : say("worker.copiesTooLarge", { megabytes: COPIED_MEGABYTES });
  }
}
