import { join } from "node:path";
import { system } from "@/lib/core/actor";
import { secretsIn } from "@/lib/core/redact";
import { activeAgents } from "@/lib/model/agent";
import { Artifacts } from "@/server/base/artifacts";
import { digest } from "@/server/base/digest";
import { type Host, workDirOf } from "@/server/base/host";
import { copiedFilesOf, knownSecrets } from "@/server/base/secrets";
import type { Engine } from "@/server/engine/engine";
import { takeOverTag } from "@/server/execution/process/tree";
import { secretsOf } from "@/server/execution/runners/environment";
import { removeScratch, scratchRoot } from "@/server/execution/sandbox/sandbox";

/** Also kills whatever an earlier server on this data folder left running. */
export async function openHost(dataDir: string, engine: Engine): Promise<Host> {
  const processTag = `server-${digest(dataDir)}`;
  await takeOverTag(processTag);
  await removeScratch(scratchRoot({ workDir: workDirOf(dataDir) }));
  const { learn, ...redaction } = knownSecrets(secretsIn(process.env));
  const learnRunners = (): Promise<void> =>
    engine.read(system, (_, { agents }) =>
      learn(activeAgents(agents).flatMap(({ runner }) => (runner ? secretsOf(runner) : []))),
    );
  await learnRunners();
  engine.on("committed", (batch) => batch.changedAgents.size > 0 && learnRunners());
  // An outside agent may still hold files that were copied before this start.
  const workspaces = await engine.read(system, (goals) =>
    [...goals.values()].flatMap(({ goal }) => goal.workspace ?? []),
  );
  await redaction.learnFiles((await Promise.all(workspaces.map(copiedFilesOf))).flat());
  const artifacts = new Artifacts(join(dataDir, "artifacts"));
  return { dataDir, workDir: workDirOf(dataDir), processTag, artifacts, ...redaction };
}
