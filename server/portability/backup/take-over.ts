import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { system } from "@/lib/core/actor";
import { redactDeep } from "@/lib/core/redact";
import type { Workspace } from "@/lib/model/settings";
import type { GoalState } from "@/lib/model/state";
import type { Host } from "@/server/base/host";
import { log } from "@/server/base/log";
import type { Engine } from "@/server/engine/engine";
import { type Refs, writeRefs } from "@/server/execution/git/refs";
import { moveBranch } from "@/server/execution/git/user-repository";
import { goalRefs, keptPrefix, renamedRefs, unusedBranch } from "@/server/portability/transfer/format";
import { gathered, upgraded } from "@/server/upgrade/workspaces";
import { RESTORED_FROM, restoredFrom } from "./format";

type Move = <Value>(value: Value) => Value;

/** In any string, so that a command which names a script in the data folder is mended too. */
function mover(from: string, to: string): Move {
  const [old, inner] = [from, to].map((path) => path.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  // The new folder may lie inside the old one, and a crash may make this run twice.
  const prefix = new RegExp(`(?<![\\w./-])(?:${to.startsWith(from) ? `${inner}|` : ""}${old})(?=/)`, "g");
  return (value) => redactDeep(value, (text) => text.replace(prefix, () => to));
}

/** The refs that the restored log knows, and whether there is later work, whose fences it would reuse. */
function compare({ cards, tip, landing }: GoalState, branch: string, refs: Refs): { known: Refs; movedOn: boolean } {
  const head = refs.get(`refs/heads/${branch}`);
  let movedOn = !!head && head !== tip && head !== landing?.commit;
  const known: Refs = new Map();
  for (const [ref, commit] of refs) {
    const [kind, card = "", fence] = ref.replace(keptPrefix(branch), "").split("/");
    if (!ref.startsWith(keptPrefix(branch))) continue;
    if ((kind === "turns" || kind === "starts") && Number(fence) > (cards.get(card)?.turns.lastFence ?? 0))
      movedOn = true;
    else known.set(ref, commit);
  }
  return { known, movedOn };
}

/** A branch that has later work, or that the original may still be using, is left alone for a new one. */
async function branchFor(engine: Engine, goal: string, workspace: Workspace, shared: boolean): Promise<string> {
  const { gitDir, userRepo, branch } = workspace;
  const refs = new Map([...(await goalRefs(gitDir, branch)), ...(userRepo ? await goalRefs(userRepo, branch) : [])]);
  const { known, movedOn, tip } = await engine.inspect(goal, (state) => ({
    ...compare(state, branch, refs),
    tip: state.tip,
  }));
  if (!tip || !(movedOn || shared)) return branch;
  const fresh = await unusedBranch(workspace, goal);
  await writeRefs(gitDir, renamedRefs(known, { goal, branch }, { goal, branch: fresh }));
  await moveBranch({ ...workspace, branch: fresh }, tip);
  return fresh;
}

/** At the first start after a restore, and before any job: points what led into the old data folder into this one. */
export async function takeOverRestored(host: Host, engine: Engine): Promise<void> {
  const { dataDir } = host;
  const from = await restoredFrom(dataDir);
  if (from === null) return;
  const move = mover(from, dataDir);
  const originalRemains = from !== dataDir && existsSync(from);
  const moved = new Map<string, Workspace>();
  for (const { key, workspace: was, tip } of await engine.collect(({ goal, tip }) => ({ ...goal, tip }))) {
    if (!was) continue;
    const place = upgraded(dataDir, move(was), tip ?? "");
    const workspace = (place.ungathered && (await gathered(host, engine, key, place).catch(() => null))) || place;
    const shared = originalRemains && !(workspace.userRepo ?? workspace.gitDir).startsWith(`${dataDir}/`);
    const branch = await branchFor(engine, key, workspace, shared).catch((error) => {
      log.warn({ err: error, goal: key }, "a restored goal's repository cannot be read");
      return was.branch;
    });
    if (JSON.stringify({ ...workspace, branch }) !== JSON.stringify(was)) moved.set(key, { ...workspace, branch });
  }
  await engine.write((batch) => {
    for (const state of batch.goals.getEach([...moved.keys()])) {
      const workspace = moved.get(state.goal.key);
      if (!workspace) continue;
      batch.decide(state, system, function* () {
        yield { type: "workspace.restored", data: { workspace } };
      });
    }
    for (const agent of [...batch.agents.values()]) {
      const runner = move(agent.runner);
      if (JSON.stringify(runner) !== JSON.stringify(agent.runner)) batch.putAgent({ ...agent, runner });
    }
  });
  await rm(join(dataDir, RESTORED_FROM));
}
