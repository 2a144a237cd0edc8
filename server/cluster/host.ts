import { join } from "node:path";
import { system } from "@/lib/core/actor";
import { secretsIn } from "@/lib/core/redact";
import { activeAgents } from "@/lib/model/agent";
import { Artifacts } from "@/server/base/artifacts";
import { digest } from "@/server/base/digest";
import { type Host, workDirOf } from "@/server/base/host";
import { copiedFilesOf, type KnownSecrets, knownSecrets } from "@/server/base/secrets";
import type { Engine } from "@/server/engine/engine";
import { takeOverTag } from "@/server/execution/process/tags";
import { secretsOf } from "@/server/execution/runners/registry";
import { removeScratch, scratchRoot } from "@/server/execution/sandbox/sandbox";

type Side = "server" | "worker" | "prove";

export const processTagOf = (side: Side, dataDir: string): string => `${side}-${digest(dataDir)}`;

/** Also kills whatever an earlier process of that kind left running on this data folder. */
export async function openHost(side: Side, dataDir: string): Promise<Host & KnownSecrets> {
  const [processTag, workDir] = [processTagOf(side, dataDir), workDirOf(dataDir)];
  await takeOverTag(processTag);
  await removeScratch(scratchRoot({ workDir }));
  const artifacts = new Artifacts(join(dataDir, "artifacts"));
  return { dataDir, workDir, processTag, artifacts, ...knownSecrets(secretsIn(process.env)) };
}

/** It also knows the secrets of every runner, and of every goal's `copy` files. */
export async function openServerHost(dataDir: string, engine: Engine): Promise<Host> {
  const host = await openHost("server", dataDir);
  const learnRunners = (): Promise<void> =>
    engine.read(system, (_, { agents }) =>
      host.learn(activeAgents(agents).flatMap(({ runner }) => (runner ? secretsOf(runner) : []))),
    );
  await learnRunners();
  engine.on("committed", (batch) => batch.changedAgents.size > 0 && learnRunners());
  // An outside agent may still hold files that were copied before this start.
  const workspaces = await engine.collect(({ goal }) => goal.workspace ?? []);
  const distinct = new Map(
    workspaces.map((workspace) => [JSON.stringify([workspace.checkout, workspace.copy]), workspace]),
  );
  await host.learnFiles((await Promise.all([...distinct.values()].map(copiedFilesOf))).flat());
  return host;
}
