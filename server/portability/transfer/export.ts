import { appendFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { isoTime } from "@/lib/core/text";
import { commitsOf } from "@/lib/decisions/board/load";
import { EVENT_VERSION } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import type { Workspace } from "@/lib/model/settings";
import { eventsAfter } from "@/server/engine/load";
import { git, tryGit } from "@/server/execution/git/git";
import { missingFolder } from "@/server/execution/git/open";
import { initRepository, shallowEnds, writeRefs } from "@/server/execution/git/refs";
import { isRepository } from "@/server/execution/git/storage";
import { flatten, submoduleRef } from "@/server/execution/git/submodules";
import { treeOf } from "@/server/execution/git/trees";
import { completeHistory } from "@/server/execution/git/user-repository";
import { stagingFolder } from "@/server/jobs/copies";
import type { Runtime } from "@/server/jobs/runtime";
import { copyLive, pack } from "@/server/portability/archive";
import { files, goalFormat, goalRefs, keptPrefix } from "./format";

/** Whoever may read the repository must not get the exporter's own key to it. */
const withoutLogin = (field: string, value: unknown): unknown =>
  field === "repo" && typeof value === "string" ? value.replace(/^(https?:\/\/)[^/]*@/i, "$1") : value;

async function writeEvents({ engine }: Runtime, goal: string, upTo: number, file: string): Promise<void> {
  for await (const page of eventsAfter(engine.store, goal, 0)) {
    const events = page.filter(({ seq }) => seq <= upTo);
    const lines = events.map((event) => `${JSON.stringify({ ...event, version: EVENT_VERSION }, withoutLogin)}\n`);
    await appendFile(file, lines.join(""));
    if (events.length < page.length) return;
  }
}

/** The bundle's refs are set in a repository that only reads the goal's objects. */
async function writeBundle(workspace: Workspace, tip: string, named: string[], folder: string): Promise<string[]> {
  const repo = join(folder, "bundling.git");
  if (workspace.ungathered || !isRepository(workspace.gitDir)) {
    refuse(
      "workspace_unavailable",
      say("load.repositoryMissing", { folder: missingFolder(workspace) ?? workspace.gitDir }),
    );
  }
  const shallow = await shallowEnds(workspace.gitDir);
  await initRepository(repo, tip, shallow);
  await writeFile(join(repo, "objects", "info", "alternates"), `${join(workspace.gitDir, "objects")}\n`);
  const found = await git(repo, ["cat-file", "--batch-check=%(objectname)"], { input: `${named.join("\n")}\n` });
  const present = found.split("\n").filter((line) => !line.endsWith(" missing"));
  if (!present.includes(tip)) {
    refuse("workspace_unavailable", say("load.tipMissing", { gitDir: workspace.gitDir, tip }));
  }
  await completeHistory(workspace, present);
  const refs = await goalRefs(workspace.gitDir, workspace.branch);
  refs.set(`refs/heads/${workspace.branch}`, tip);
  const { present: submodules } = await flatten(workspace.gitDir, await treeOf(workspace.gitDir, tip));
  for (const { commit } of submodules) refs.set(submoduleRef(commit), commit);
  await writeRefs(repo, refs);
  // A candidate that was checked and has not landed is on no branch.
  const input = `${present.join("\n")}\n`;
  const loose = (await git(repo, ["rev-list", "--stdin", "--not", "--all"], { input })).split("\n").filter(Boolean);
  const kept = loose.filter((commit) => present.includes(commit));
  await writeRefs(repo, new Map(kept.map((commit) => [`${keptPrefix(workspace.branch)}named/${commit}`, commit])));
  const { exitCode, stderr } = await tryGit(repo, ["bundle", "create", "-q", join(folder, files.bundle), "--all"]);
  if (exitCode !== 0) {
    refuse("workspace_unavailable", say("load.packFailed", { stderr }));
  }
  await rm(repo, { recursive: true });
  return shallow;
}

/** The goal as of one event. Its files are gathered afterwards, so they hold all that the log names. */
export async function exportGoal(runtime: Runtime, goal: string): Promise<{ filename: string; content: Readable }> {
  const { engine, host } = runtime;
  const { seq, workspace, tip, commits, memories, exportedAt } = await engine.inspect(goal, (state, context) => ({
    seq: state.seq,
    workspace: state.goal.workspace,
    tip: state.tip,
    commits: commitsOf(state),
    memories: [...context.documents.memory.values()].filter((memory) => memory.goal === goal),
    exportedAt: isoTime(context.now),
  }));
  const { folder, discard } = await stagingFolder(host.dataDir);
  try {
    await writeEvents(runtime, goal, seq, join(folder, files.events));
    await writeFile(join(folder, files.memories), JSON.stringify(memories));
    await copyLive(host.dataDir, folder, join("artifacts", goal));
    const shallow = workspace && tip ? await writeBundle(workspace, tip, commits, folder) : [];
    const content = await pack(goalFormat, folder, { goal, exportedAt, events: seq, shallow });
    content.once("close", () => discard().catch(() => {}));
    return { filename: `${goal}-${exportedAt.slice(0, 10)}.loopboard.tar.gz`, content };
  } catch (error) {
    await discard();
    throw error;
  }
}
