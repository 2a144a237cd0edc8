import { createReadStream, createWriteStream } from "node:fs";
import { copyFile, mkdir, readFile, stat, writeFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { arrive, checkSound } from "@/lib/decisions/board/load";
import { type Rekey, rekeyer } from "@/lib/decisions/board/rekey";
import { isKeyTaken } from "@/lib/decisions/goals/deletion";
import { checkStored, isFromNewerVersion, type Recorded, typeOf, upcast } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { isRefusal, phraseOf, refuse, refuseField } from "@/lib/messages/refusal";
import { type Memory, memorySchema } from "@/lib/model/documents";
import { freeKey } from "@/lib/model/fields";
import type { Goal } from "@/lib/model/goal";
import type { Context, GoalState, Goals } from "@/lib/model/state";
import { fileOperations, type LoadedGoal, type LoadInput } from "@/lib/operations/exchange";
import { evolve } from "@/lib/state/evolve";
import { goalView } from "@/lib/views/goal";
import { confirmCaller } from "@/server/auth/sessions";
import { REMOVED_LIST } from "@/server/base/artifacts";
import { streamBody } from "@/server/base/body";
import { eventRow } from "@/server/engine/rows";
import { namesIn, removeWhole } from "@/server/execution/files";
import { stagingFolder } from "@/server/jobs/copies";
import { takingGoalKey } from "@/server/jobs/opening";
import type { Runtime } from "@/server/jobs/runtime";
import { refuseDamaged, refuseNewer, refuseOversized, unpack } from "@/server/portability/archive";
import type { EventRow } from "@/server/store/store";
import { files, type GoalManifest, goalFormat } from "./format";
import { placeRepository } from "./place";

/** The key to load it under, or the reply where it is here already. A key that a person names may make a copy. */
function chooseKey(goals: Goals, context: Context, created: Goal, from: string, wanted?: string): string | LoadedGoal {
  const sameAge = goals.all().filter(({ goal }) => goal.createdAt === created.createdAt);
  const here = goals
    .getEach(sameAge.map(({ goal }) => goal.key))
    .find(({ goal, revisions }) => revisions[0]?.objective === created.objective && (wanted ?? goal.key) === goal.key);
  if (here) return { added: false, from, goal: goalView(here, context), gate: null };
  if (wanted && goals.has(wanted)) refuseField("key", say("load.keyTaken", { wanted }));
  if (wanted && context.documents.deletion.has(wanted)) refuseField("key", say("load.keyRetired", { wanted }));
  return wanted ?? freeKey(from, (key) => isKeyTaken(goals, context.documents, key));
}

/** Not a rename, since servers may share `artifacts/` on a disk of its own. */
async function copyArtifacts(from: string, to: string, rekey: Rekey): Promise<void> {
  // The key is free, so whatever is there was left by a load that crashed.
  await removeWhole(to);
  await mkdir(to, { recursive: true });
  for (const name of await namesIn(from)) {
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
    if (placed) await workers?.commits.keep(placed.workspace);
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
    await Promise.allSettled([placed?.undo(), removeWhole(artifacts)]);
    throw error;
  }
}

/** Adds the goal of an export, whole or not at all. `limit` bounds both the file and what it unpacks to. */
export async function loadGoal(
  runtime: Runtime,
  actor: Actor,
  input: LoadInput,
  request: IncomingMessage,
  limit: number,
): Promise<LoadedGoal> {
  const { folder, discard } = await stagingFolder(runtime.host.dataDir);
  try {
    const [file, unpacked] = [join(folder, "upload"), join(folder, "unpacked")];
    await pipeline(
      streamBody(request, limit, () => refuseOversized(limit)),
      createWriteStream(file),
    );
    const manifest = await unpack(goalFormat, file, unpacked, limit);
    return await takingGoalKey(() => adopt(runtime, actor, input, unpacked, manifest));
  } finally {
    await discard();
  }
}

/** The log is stored in one commit, so all of it is in memory at once. */
const LOG_MB = 500;

const lineSchema = z.object({
  seq: z.number().int(),
  type: z.string(),
  version: z.int().min(1),
  at: z.number().int().min(0).max(8e15),
  actor: z.object({ kind: z.enum(["person", "agent", "system"]), name: z.string() }),
  card: z.string().optional(),
  data: z.record(z.string(), z.unknown()),
});

/** Whatever else goes wrong while an archive's content is read, the file is the cause. */
async function blamingTheFile<Value>(read: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (isRefusal(error) && (error.problem.field === "file" || error.problem.code === "too_large")) throw error;
    return refuseDamaged(error instanceof z.ZodError ? z.prettifyError(error) : phraseOf(error));
  }
}

function checkEvent(event: Recorded): void {
  try {
    checkStored(typeOf(event).schema, event.data);
  } catch (error) {
    const [issue] = (error as z.ZodError).issues;
    refuseDamaged(
      say("load.eventMisshapen", {
        seq: event.seq,
        type: event.type,
        problem: `${issue?.path.join(".")}: ${issue?.message}`,
      }),
    );
  }
}

async function* linesOf(folder: string, { loopboard }: GoalManifest): AsyncGenerator<Recorded> {
  const file = join(folder, files.events);
  if ((await stat(file)).size > LOG_MB * 1e6) {
    refuse("too_large", say("load.logTooLarge", { mb: LOG_MB }));
  }
  const input = createReadStream(file, "utf8");
  try {
    // Not readline, which also ends a line at U+2028: JSON leaves that as it is.
    let rest = "";
    for await (const chunk of input) {
      const lines = (chunk as string).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      for (const line of lines) {
        const { version, ...stored } = lineSchema.parse(JSON.parse(line));
        if (isFromNewerVersion({ ...stored, version })) refuseNewer(loopboard);
        const event = { ...stored, data: upcast(stored.type, version, stored.data) } as Recorded;
        checkEvent(event);
        yield event;
      }
    }
  } finally {
    input.destroy();
  }
}

async function goalAsCreated(folder: string, manifest: GoalManifest): Promise<Goal> {
  for await (const event of linesOf(folder, manifest)) {
    if (event.type === "goal.created") return event.data.goal;
    break;
  }
  return refuseDamaged(say("load.noGoalInLog"));
}

interface ReadGoal {
  state: GoalState;
  log: EventRow[];
  memories: Memory[];
}

/** Replays the log under its new key, just as a restart will. */
async function readGoal(folder: string, manifest: GoalManifest, key: string, rekey: Rekey): Promise<ReadGoal> {
  let state: GoalState | undefined;
  const log: EventRow[] = [];
  for await (const line of linesOf(folder, manifest)) {
    const event = rekey(line);
    if (event.seq !== log.push(eventRow(key, event)) || typeOf(event).transient)
      refuseDamaged(say("load.eventOutOfPlace", { seq: event.seq }));
    state = evolve(state, event);
  }
  if (state?.goal.key !== key || state.seq !== manifest.events) refuseDamaged(say("load.wrongLog"));
  const stored = z.array(memorySchema).parse(JSON.parse(await readFile(join(folder, files.memories), "utf8")));
  const memories = rekey(stored).filter(({ id, goal }) => goal === key && id.startsWith(`${key}-`));
  return { state, log, memories };
}
