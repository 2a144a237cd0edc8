import { basename, join } from "node:path";
import { isWithin } from "@/lib/core/shell";
import type { OnDisk } from "@/lib/decisions/goals/deletion";
import type { Documents, Leftovers } from "@/lib/model/documents";
import type { Workspace } from "@/lib/model/settings";
import type { GoalState } from "@/lib/model/state";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { checksPath } from "@/server/execution/checks/checker";
import { namesIn, removeWhole } from "@/server/execution/files";
import { cardHome, changingFolders } from "@/server/execution/folders/records";
import { changingRepository, keptRef, readRefs, writeRefs } from "@/server/execution/git/refs";
import { headOf } from "@/server/execution/git/source";
import { isRepository } from "@/server/execution/git/storage";
import { killTagged } from "@/server/execution/process/tags";
import { clientSessionsRoot } from "@/server/execution/sandbox/client-home";
import { longCommandTag } from "@/server/execution/tasks/monitors";
import { copiesFolder, isUntouched } from "./copies";
import { projectFolder, takingGoalKey } from "./opening";
import type { Job, Runtime } from "./runtime";

type Others = Workspace[];

const othersThan = ({ engine }: Runtime, key: string): Promise<Others> =>
  engine.collect(({ goal }) => (goal.key !== key && goal.workspace) || []);

/** A person may have given another goal one of this goal's folders as its repository. */
const isInUse = (path: string, others: Others): boolean =>
  others.some(({ userRepo, checkout }) => [userRepo, checkout].some((used) => used && isWithin(used, path)));

/** Always in this data folder, wherever the log says that it was: nothing outside it is Loopboard's to delete. */
const ownRepository = ({ dataDir }: Host, { gitDir }: Workspace): string =>
  join(dataDir, "repositories", basename(gitDir));

/** Where Loopboard keeps the files of a goal that came with none. */
function madeProject(host: Host, key: string, { workspace, sample }: Pick<Leftovers, "workspace" | "sample">): string {
  return sample && workspace ? join(host.dataDir, "sample", basename(workspace.repo)) : projectFolder(host, key);
}

/** The entries of a folder that are named after the goal's cards. */
async function ofCards(folder: string, key: string): Promise<string[]> {
  return (await namesIn(folder)).filter((name) => name.startsWith(`${key}-`)).map((name) => join(folder, name));
}

export async function lookAtDisk(runtime: Runtime, { goal, tip }: Pick<GoalState, "goal" | "tip">): Promise<OnDisk> {
  const { host } = runtime;
  const { key, workspace } = goal;
  const others = await othersThan(runtime, key);
  const folders: string[] = [];
  for (const parent of ["scratch", "runs"]) {
    for (const path of await ofCards(join(host.dataDir, parent), key))
      if ((await namesIn(path)).length > 0) folders.push(path);
  }
  for (const path of await ofCards(copiesFolder(host.dataDir), key)) if (!(await isUntouched(path))) folders.push(path);
  if (!workspace) return { project: null, hasBranch: false, folders };
  const { repo, userRepo, branch } = workspace;
  const isMade = [madeProject(host, key, goal), ownRepository(host, workspace)].includes(repo);
  const hasBranch = userRepo !== null && isRepository(userRepo) && (await headOf(userRepo, branch)) === tip;
  return { project: isMade && !isInUse(repo, others) ? repo : null, hasBranch, folders };
}

/** Takes the goal out of Loopboard's repository, which goes too if no other goal has it. It never enters the user's. */
async function leaveRepository(runtime: Runtime, key: string, workspace: Workspace): Promise<void> {
  const { engine, host, workers } = runtime;
  const [gitDir, others] = [ownRepository(host, workspace), await othersThan(runtime, key)];
  // A goal that is being opened may be about to share it.
  const opening = await engine.collectAwake(
    ({ proposal, goal }) => (proposal?.approved && goal.status === "active") || [],
  );
  const isShared = opening.length > 0 || others.some((other) => ownRepository(host, other) === gitDir);
  await workers?.commits.forget(workspace);
  if (isInUse(gitDir, others)) return;
  await changingRepository(gitDir, async () => {
    if (!isShared) {
      await removeWhole(checksPath(host, { ...workspace, gitDir }));
      return removeWhole(gitDir);
    }
    if (!isRepository(gitDir)) return;
    const head = `refs/heads/${workspace.branch}`;
    const refs = await readRefs(gitDir, [head, `${head}-*`, keptRef(workspace, "")]);
    // A deletion locks this file too, and only one that was killed can have left it.
    await removeWhole(join(gitDir, "packed-refs.lock"));
    await writeRefs(
      gitDir,
      [...refs.keys()].map((ref) => [ref, null]),
    );
  });
}

/** Each step can be taken again, so a start carries on from wherever a kill left it. */
async function removeLeftovers(runtime: Runtime, key: string, leftovers: Leftovers): Promise<void> {
  const { host, workers } = runtime;
  const { dataDir, workDir } = host;
  const { workspace, sessions, workerJobs } = leftovers;
  for (const path of await ofCards(join(dataDir, "runs"), key)) await killTagged(longCommandTag(host, basename(path)));
  if (workspace) {
    // A closed card's last edits may still be on their way into the repository.
    for (const home of await ofCards(cardHome(host, workspace, ""), key)) await changingFolders(home, async () => {});
    await takingGoalKey(() => leaveRepository(runtime, key, workspace));
  }
  await workers?.commits.forgetHandIns(workerJobs);
  const byCard = [
    ...["scratch", "runs", "sessions"].map((name) => join(dataDir, name)),
    copiesFolder(dataDir),
    join(workDir, "long"),
  ];
  const paths = [
    join(dataDir, "artifacts", key),
    madeProject(host, key, leftovers),
    ...(workspace ? [dataDir, workDir].map((root) => cardHome({ workDir: root }, workspace, "")) : []),
    ...(await Promise.all(byCard.map((folder) => ofCards(folder, key)))).flat(),
    ...sessions.map((session) => join(clientSessionsRoot(), digest(dataDir, session))),
  ];
  const others = await othersThan(runtime, key);
  for (const path of paths) if (!isInUse(path, others)) await removeWhole(path);
}

/** `jobsEnded` resolves once none of that goal's own jobs can write anything more. */
export function deletionJobs(
  runtime: Runtime,
  { deletion }: Documents,
  jobsEnded: (goal: string) => Promise<unknown>,
): Job[] {
  return [...deletion.values()].flatMap(({ key, leftovers }) => {
    if (!leftovers) return [];
    const run = async (): Promise<void> => {
      await jobsEnded(key);
      await removeLeftovers(runtime, key, leftovers);
      await runtime.engine.write((batch) => batch.putDocument("deletion", key, { key, leftovers: null }));
    };
    return { id: `delete/${key}`, run };
  });
}
