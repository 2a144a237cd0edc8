import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { system } from "@/lib/core/actor";
import { isoTime } from "@/lib/core/text";
import { DAY_MS, expired, inUse, type Output, type Retention } from "@/lib/views/retention";
import { transfersFolder } from "@/server/base/data-folder";
import { log } from "@/server/base/log";
import { removeCopies } from "./copies";
import type { Runtime } from "./runtime";

const EVERY_MS = 3_600_000;
const COPY_DAYS = 7;
const IDEMPOTENCY_DAYS = 30;

/** What the last sweep left, for the metrics. */
export const artifactTotals = { bytes: 0, removed: 0 };

async function sweepArtifacts({ engine, host, stopping }: Runtime, keep: Retention): Promise<void> {
  const goals = await engine.read(system, (all) => [...all.keys()]);
  const spare: (Output & { goal: string })[][] = [];
  let total = 0;
  for (const goal of goals) {
    const [stored, used] = [await host.artifacts.list(goal), await engine.inspect(goal, inUse)];
    for (const { bytes } of stored) total += bytes;
    spare.push(stored.filter(({ id }) => !used(id)).map((output) => ({ ...output, goal })));
  }
  const due = expired(spare.flat(), total, keep, engine.now());
  for (const goal of new Set(due.map((output) => output.goal))) {
    // A card may have been reopened while the files were listed.
    const used = await engine.inspect(goal, inUse);
    for (const { id, bytes } of due.filter((output) => output.goal === goal && !used(output.id))) {
      if (stopping.aborted) return;
      await host.artifacts.remove(id, isoTime(engine.now()).slice(0, 10));
      total -= bytes;
      artifactTotals.removed++;
    }
  }
  artifactTotals.bytes = total;
  if (keep.megabytes && total > keep.megabytes * 1e6) {
    log.warn({ bytes: total }, "the output that is in use or new is over LOOPBOARD_KEEP_MB, and is kept");
  }
}

/** What an export or a load left behind when the server crashed. */
async function sweepTransfers(dataDir: string, before: number): Promise<void> {
  for (const name of await readdir(transfersFolder(dataDir)).catch(() => [])) {
    const path = join(transfersFolder(dataDir), name);
    const facts = await stat(path).catch(() => null);
    if (facts && facts.mtimeMs < before) await rm(path, { recursive: true, force: true });
  }
}

async function sweep(runtime: Runtime, keep: Retention): Promise<void> {
  const { engine, host } = runtime;
  await sweepArtifacts(runtime, keep);
  await engine.store.forgetIdempotency(engine.now() - IDEMPOTENCY_DAYS * DAY_MS);
  await sweepTransfers(host.dataDir, engine.now() - DAY_MS);
  await removeCopies(host.dataDir, engine.now() - COPY_DAYS * DAY_MS);
}

/** Sweeps now and every hour, until the server stops. */
export async function applyRetention(runtime: Runtime, keep: Retention): Promise<void> {
  const { stopping: signal } = runtime;
  while (!signal.aborted) {
    await sweep(runtime, keep).catch((error) => signal.aborted || log.warn(error, "old files could not be removed"));
    await sleep(EVERY_MS, undefined, { signal }).catch(() => {});
  }
}
