import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { messageOf } from "@/lib/core/text";
import type { Rekey } from "@/lib/decisions/goals/arrival";
import { evolve, isFromNewerVersion, type Recorded, typeOf } from "@/lib/events/log";
import { isRefusal, refuse } from "@/lib/messages/refusal";
import { type Memory, memorySchema } from "@/lib/model/documents";
import type { Goal } from "@/lib/model/goal";
import type { GoalState } from "@/lib/model/state";
import { eventOf, eventRow } from "@/server/engine/rows";
import { refuseDamaged, refuseNewer } from "@/server/portability/archive/archive";
import type { EventRow } from "@/server/store/store";
import { files, type GoalManifest } from "./format";

/** The log is stored in one commit, so all of it is in memory at once. */
const LOG_MB = 500;

const lineSchema = z.object({
  seq: z.number().int(),
  type: z.string(),
  version: z.number().int(),
  at: z.number().int().min(0).max(8e15),
  actor: z.object({ kind: z.enum(["person", "agent", "system"]), name: z.string() }),
  card: z.string().optional(),
  data: z.record(z.string(), z.unknown()),
});

/** Whatever else goes wrong while an archive's content is read, the file is the cause. */
export async function blamingTheFile<Value>(read: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (isRefusal(error) && (error.problem.field === "file" || error.problem.code === "too_large")) throw error;
    return refuseDamaged(error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error));
  }
}

async function* linesOf(folder: string, { loopboard }: GoalManifest): AsyncGenerator<Recorded & { version: number }> {
  const file = join(folder, files.events);
  if ((await stat(file)).size > LOG_MB * 1e6) {
    refuse("too_large", `The goal's log is over ${LOG_MB} MB. Move it with \`loopboard backup\` and \`restore\`.`);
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
        const event = lineSchema.parse(JSON.parse(line)) as Recorded & { version: number };
        if (isFromNewerVersion(event)) refuseNewer(loopboard);
        yield event;
      }
    }
  } finally {
    input.destroy();
  }
}

export async function goalAsCreated(folder: string, manifest: GoalManifest): Promise<Goal> {
  for await (const event of linesOf(folder, manifest)) {
    if (event.type === "goal.created") return event.data.goal;
    break;
  }
  return refuseDamaged("Its log does not start with a goal.");
}

export interface ReadGoal {
  state: GoalState;
  log: EventRow[];
  memories: Memory[];
}

/** Replays the log under its new key, just as a restart will. */
export async function readGoal(folder: string, manifest: GoalManifest, key: string, rekey: Rekey): Promise<ReadGoal> {
  let state: GoalState | undefined;
  const log: EventRow[] = [];
  for await (const line of linesOf(folder, manifest)) {
    const row = { ...eventRow(key, rekey(line)), version: line.version };
    const event = eventOf(row);
    const { transient, describe } = typeOf(event);
    if (event.seq !== log.push(row) || transient) refuseDamaged(`Event ${event.seq} is out of place.`);
    describe(event.data);
    state = evolve(state, event);
  }
  if (state?.goal.key !== key || state.seq !== manifest.events) refuseDamaged("Its log is not the one that it names.");
  const stored = z.array(memorySchema).parse(JSON.parse(await readFile(join(folder, files.memories), "utf8")));
  const memories = rekey(stored).filter(({ id, goal }) => goal === key && id.startsWith(`${key}-`));
  return { state, log, memories };
}
