import { existsSync } from "node:fs";
import { mkdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { say } from "@/lib/messages/message";
import { Explained } from "@/lib/messages/refusal";
import type { Workspace } from "@/lib/model/settings";
import { type Code, HAND_IN_BYTES, type HandIn, type ReplyOf, refuseLargeHandIn } from "@/lib/tasks/protocol";
import { commitsOf, commitsOfFolder, type FolderJob, type Task, withWorkspace, workspaceOf } from "@/lib/tasks/tasks";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { log } from "@/server/base/log";
import { unpackCopiedFiles } from "@/server/cluster/copied-files";
import { keyedQueue } from "@/server/execution/async";
import { readRecord, replaceFile, writeRecord } from "@/server/execution/files";
import { git, lines } from "@/server/execution/git/git";
import { hasLfs, lfsPath } from "@/server/execution/git/lfs";
import {
  gapIn,
  lfsFilesBeyond,
  Parcel,
  packParcel,
  saveBytes,
  sharedRef,
  withParcelFile,
} from "@/server/execution/git/packs";
import { initRepository, readRefs, writeRefs } from "@/server/execution/git/refs";
import { flatten, submoduleRef } from "@/server/execution/git/submodules";
import { treeOf } from "@/server/execution/git/trees";
import type { JobLink } from "./link";

const HAVES = 100;
const oneAtATime = keyedQueue();

/** A goal stays with the repository that it first had here, which its cards' folders read, wherever the user's moves. */
export function repositoryFor({ dataDir }: Host, { branch }: Workspace, first: string): Promise<string> {
  const note = join(dataDir, "goals", `${encodeURIComponent(branch)}.json`);
  return oneAtATime(note, async () => {
    const known = await readRecord<string>(note);
    if (!known) await writeRecord(note, first);
    return join(dataDir, "repositories", known ?? first);
  });
}

/** A commit is whole once it has its ref. One that a killed fetch left may lack its files. */
async function fetchLacking(repo: string, link: JobLink, code: Code): Promise<void> {
  const here = await readRefs(repo, [sharedRef(""), submoduleRef(""), "refs/tags"]);
  const lacking = Object.entries(code.refs).filter(([ref, id]) => here.get(ref) !== id);
  const lfs = code.lfs.filter((id) => !existsSync(join(repo, lfsPath(id))));
  if (lacking.length + lfs.length === 0) return;
  const fetchBeyond = async (haves: string[]): Promise<string | null> => {
    await withParcelFile(repo, async (file) => {
      await link.download("fetch", { refs: lacking.map(([ref]) => ref), lfs, haves }, file);
      await (await Parcel.open(file)).unpack(repo, "server");
    });
    const tips = lacking.map(([, id]) => id);
    return gapIn(repo, tips, code.partial);
  };
  const newest = ["for-each-ref", "--sort=-committerdate", `--count=${HAVES}`, "--format=%(objectname)"];
  const haves = lines(await git(repo, [...newest, sharedRef(""), submoduleRef("")]));
  // A server whose history goes further back than the one here takes too much for granted.
  const gap = (await fetchBeyond(haves)) === null ? null : await fetchBeyond([]);
  if (gap !== null) throw new Explained(say("worker.codeIncomplete", { gap }));
  const isTag = ([ref]: [string, string]): boolean => ref.startsWith("refs/tags/");
  const [tags, commits] = [lacking.filter(isTag), lacking.filter((entry) => !isTag(entry))];
  await writeRefs(repo, commits);
  if (tags.length > 0) await writeRefs(repo, tags).catch((error) => log.warn(error, "tags could not be written"));
}

/** Brings the task's commits and `copy` files to this machine, and returns the task with this machine's paths. */
export async function fetchCode(host: Host, link: JobLink, { task, code, files }: ReplyOf<"start">): Promise<Task> {
  const theirs = workspaceOf(task);
  const [tip] = commitsOf(task);
  if (!theirs || !code || !tip) return task;
  if (code.lfs.length > 0 && !hasLfs()) throw new Explained(say("worker.needsLfs"));
  // Goals on one repository share its history and its cached checks.
  const gitDir = await repositoryFor(host, theirs, `${digest(theirs.userRepo ?? theirs.repo, tip.length)}.git`);
  await oneAtATime(gitDir, async () => {
    if (!existsSync(join(gitDir, "objects", "pack"))) await initRepository(gitDir, tip);
    await mkdir(join(gitDir, "info"), { recursive: true });
    await replaceFile(join(gitDir, "info", "exclude"), code.excludes);
    await fetchLacking(gitDir, link, code);
  });
  const copies = join(host.dataDir, "copies", basename(theirs.branch));
  const checkout = files.length > 0 ? await unpackCopiedFiles(copies, files) : null;
  return withWorkspace(task, { ...theirs, gitDir, userRepo: null, checkout });
}

/** Sends the server what a job made, less what its task came with. It tries once. */
export async function handIn(link: JobLink, job: FolderJob, some: Partial<HandIn>): Promise<void> {
  const repo = job.workspace.gitDir;
  const made: HandIn = { start: null, work: null, late: [], asides: [], submodules: [], left: null, ...some };
  const wants = [made.start ?? [], made.work ?? [], made.late, made.asides, made.submodules].flat();
  const haves = commitsOfFolder(job);
  if (made.submodules.length > 0) {
    const { present } = await flatten(repo, await treeOf(repo, job.tip));
    haves.push(...present.map(({ commit }) => commit));
  }
  const lfs = await lfsFilesBeyond(repo, wants, haves);
  await withParcelFile(repo, async (file) => {
    await saveBytes(packParcel(repo, { wants, haves, lfs, label: made }), file);
    if ((await stat(file)).size > HAND_IN_BYTES) refuseLargeHandIn();
    await link.upload(job.card, file);
  });
  const shared = [made.work ?? [], made.asides].flat();
  await writeRefs(repo, new Map(shared.map((commit) => [sharedRef(commit), commit])));
}
