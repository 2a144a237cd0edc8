import { createWriteStream } from "node:fs";
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Actor } from "@/lib/core/actor";
import { checkSound } from "@/lib/decisions/board/soundness";
import { arrive, freeKey, type Rekey, rekeyer } from "@/lib/decisions/goals/arrival";
import { refuseField } from "@/lib/messages/refusal";
import type { Goal } from "@/lib/model/goal";
import type { Context, Goals } from "@/lib/model/state";
import { fileOperations, type LoadedGoal, type LoadInput } from "@/lib/operations/exchange";
import { goalView } from "@/lib/views/goal";
import { confirmCaller } from "@/server/auth/watched";
import { REMOVED_LIST } from "@/server/base/artifacts";
import { stagingFolder } from "@/server/jobs/copies";
import { takingGoalKey } from "@/server/jobs/opening";
import type { Runtime } from "@/server/jobs/runtime";
import { refuseOversized, unpack, upTo } from "@/server/portability/archive/archive";
import { type GoalManifest, goalFormat } from "./format";
import { placeRepository } from "./place";
import { blamingTheFile, goalAsCreated, readGoal } from "./read-log";

/** The key to load it under, or the reply where it is here already. A key that a person names may make a copy. */
function chooseKey(goals: Goals, context: Context, created: Goal, from: string, wanted?: string): string | LoadedGoal {
  const here = [...goals.values()].find(
    ({ goal, revisions }) =>
      goal.createdAt === created.createdAt &&
      revisions[0]?.objective === created.objective &&
      (wanted ?? goal.key) === goal.key,
  );
  if (here) return { added: false, from, goal: goalView(here, context), gate: null };
  if (wanted && goals.has(wanted))
    refuseField("key", `Another goal has the key ${wanted}. Give another, or leave it out.`);
  return wanted ?? freeKey(from, (key) => goals.has(key));
}

/** Not a rename, since servers may share `artifacts/` on a disk of its own. */
async function copyArtifacts(from: string, to: string, rekey: Rekey): Promise<void> {
  // The key is free, so whatever is there was left by a load that crashed.
  await rm(to, { recursive: true, force: true });
  await mkdir(to, { recursive: true });
  for (const name of await readdir(from).catch(() => [])) {
    if (name === REMOVED_LIST) await writeFile(join(to, name), rekey(await readFile(join(from, name), "utf8")));
    else await copyFile(join(from, name), join(to, rekey(name)));
  }
}

async function adopt(
  { engine, host, tokens, workers }: Runtime,
  actor: Actor,
  { key: wanted, ...where }: LoadInput,
  folder: string,
  manifest: GoalManifest,
): Promise<LoadedGoal> {
  const { goal: from, exportedAt } = manifest;
  const created = await blamingTheFile(() => goalAsCreated(folder, manifest));
  const key = await engine.read(actor, (goals, context) => chooseKey(goals, context, created, from, wanted));
  if (typeof key !== "string") return key;
  const rekey = rekeyer(from, key);
  const { state, log, memories } = await blamingTheFile(() => readGoal(folder, manifest, key, rekey));
  await blamingTheFile(() => engine.read(actor, (_, context) => checkSound(state, context)));

  const placed = await placeRepository(host, { folder, manifest, state }, where);
  const artifacts = join(host.dataDir, "artifacts", key);
  try {
    if (placed) await workers?.archive.keep(placed.workspace);
    await copyArtifacts(join(folder, "artifacts", from), artifacts, rekey);
    return await engine.write((batch) => {
      confirmCaller(tokens, fileOperations.loadGoal, actor, batch);
      batch.adopt(state, log);
      for (const memory of memories) batch.putDocument("memory", memory.id, memory);
      const { key: gate } = batch.decide(state, actor, () =>
        arrive(state, { from, exportedAt, workspace: placed?.workspace ?? null }),
      );
      return { added: true, from, goal: goalView(state, batch.contextFor(actor)), gate };
    });
  } catch (error) {
    await Promise.allSettled([placed?.undo(), rm(artifacts, { recursive: true, force: true })]);
    throw error;
  }
}

/** Adds the goal of an export, whole or not at all. `limit` bounds both the file and what it unpacks to. */
export async function loadGoal(
  runtime: Runtime,
  actor: Actor,
  input: LoadInput,
  { content, declared, limit }: { content: AsyncIterable<Buffer>; declared: number; limit: number },
): Promise<LoadedGoal> {
  if (declared > limit) refuseOversized(limit);
  const { folder, discard } = await stagingFolder(runtime.host.dataDir);
  try {
    const [file, unpacked] = [join(folder, "upload"), join(folder, "unpacked")];
    await pipeline(content, upTo(limit), createWriteStream(file));
    const manifest = await unpack(goalFormat, file, unpacked, limit);
    return await takingGoalKey(() => adopt(runtime, actor, input, unpacked, manifest));
  } finally {
    await discard();
  }
}
