import { existsSync, readdirSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { isoTime } from "@/lib/core/text";
import type { Recorded } from "@/lib/events/log";
import { isClosed } from "@/lib/model/card";
import type { GoalState } from "@/lib/model/state";
import { DAY_MS, expired, inUse, type Output, type Retention } from "@/lib/views/retention";
import { transfersFolder } from "@/server/base/data-folder";
import type { Host } from "@/server/base/host";
import { log } from "@/server/base/log";
import { every } from "@/server/base/timers";
import { namesIn, removeWhole } from "@/server/execution/files";
import { cardHome } from "@/server/execution/folders/records";
import { removeFolders } from "@/server/execution/folders/save";
import { removeCopies } from "./copies";
import type { Runtime } from "./runtime";

/** A closed card's folders are removed. Their commits stay, and what they held back. With no events, it takes those that a crash left. */
export function removeFinishedFolders(host: Host, state: GoalState, events?: Recorded[]): Promise<void>[] {
  const { workspace } = state.goal;
  if (!workspace) return [];
  const folder = cardHome(host, workspace, "");
  const keys = new Set(
    events?.filter(({ type }) => type === "card.moved" || type === "turn.settled").map(({ card }) => card) ??
      (existsSync(folder) ? readdirSync(folder) : []),
  );
  return [...keys].flatMap((key) => {
    const card = state.cards.get(key ?? "");
    if (!card || !isClosed(card) || card.turns.current || !existsSync(cardHome(host, workspace, card.key))) return [];
    return removeFolders(host, workspace, card.key).catch((error) => log.warn(error, "folders were left in place"));
  });
}

const EVERY_MS = 3_600_000;
const COPY_DAYS = 7;
const IDEMPOTENCY_DAYS = 30;

/** What the last sweep left, for the metrics. */
export const artifactTotals = { bytes: 0, removed: 0 };

async function sweepArtifacts({ engine, host, stopping }: Runtime, keep: Retention): Promise<void> {
  const stored = new Map<string, Output[]>();
  let total = 0;
  for (const goal of await engine.collect(({ goal }) => goal.key)) {
    const outputs = await host.artifacts.list(goal);
    for (const { bytes } of outputs) total += bytes;
    stored.set(goal, outputs);
  }
  const spare: (Output & { goal: string })[][] = [];
  for (const [goal, outputs] of stored) {
    if (stopping.aborted) return;
    // A goal is read only if it has something to lose.
    if (expired(outputs, total, keep, engine.now()).length === 0) continue;
    const used = await engine.peek(goal, inUse);
    spare.push(outputs.filter(({ id }) => !used(id)).map((output) => ({ ...output, goal })));
  }
  const due = expired(spare.flat(), total, keep, engine.now());
  for (const goal of new Set(due.map((output) => output.goal))) {
    // A card may have been reopened while the files were listed.
    const used = await engine.peek(goal, inUse);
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
  for (const name of await namesIn(transfersFolder(dataDir))) {
    const path = join(transfersFolder(dataDir), name);
    const facts = await stat(path).catch(() => null);
    if (facts && facts.mtimeMs < before) await removeWhole(path);
  }
}

/** Sweeps now and every hour, until the server stops. */
export function applyRetention(runtime: Runtime, keep: Retention): Promise<void> {
  const { engine, host, stopping } = runtime;
  return every(EVERY_MS, stopping, "old files could not be removed", async () => {
    await sweepArtifacts(runtime, keep);
    await engine.store.forgetIdempotency(engine.now() - IDEMPOTENCY_DAYS * DAY_MS);
    await sweepTransfers(host.dataDir, engine.now() - DAY_MS);
    await removeCopies(host.dataDir, engine.now() - COPY_DAYS * DAY_MS);
  });
}
