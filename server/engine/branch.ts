import pLimit from "p-limit";
import { log } from "@/server/base/log";
import { moveBranch } from "@/server/execution/git/user-repository";
import type { Engine } from "./engine";

/** Reading the tip and moving the ref are one step, or a slow repair could undo a landing. */
const oneAtATime = pLimit(1);

/** Puts the goal's branch where the log says it is, and says whether it could. A failure loses nothing. */
export function alignBranch(engine: Engine, goal: string): Promise<boolean> {
  return oneAtATime(async () => {
    const { workspace, commit } = await engine.inspect(goal, (state) => ({
      workspace: state.goal.workspace,
      commit: state.landing?.commit ?? state.tip,
    }));
    return !workspace || !commit || moveBranch(workspace, commit);
  }).catch((error) => {
    log.info(error, "the goal's branch could not be moved");
    return false;
  });
}
