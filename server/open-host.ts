import { join } from "node:path";
import { activeAgents } from "@/lib/agent/agent";
import { system } from "@/lib/core/actor";
import { redactor, secretsIn } from "@/lib/core/redact";
import { Artifacts } from "./artifacts/artifacts";
import type { Engine } from "./engine/engine";
import { digest } from "./execution/git/names";
import { takeOverTag } from "./execution/process/tree";
import { secretsOf } from "./execution/runners/environment";
import { type Host, workDirOf } from "./host";

/** Also kills whatever an earlier server on this data folder left running. */
export async function openHost(dataDir: string, engine: Engine): Promise<Host> {
  const processTag = `server-${digest(dataDir)}`;
  await takeOverTag(processTag);
  let redact = redactor([]);
  const learnSecrets = (): Promise<void> =>
    engine.read(system, (_, { agents }) => {
      const ofRunners = activeAgents(agents).flatMap(({ runner }) => (runner ? secretsOf(runner) : []));
      redact = redactor([...new Set([...secretsIn(process.env), ...ofRunners])]);
    });
  await learnSecrets();
  engine.on("committed", (batch) => batch.changedAgents.size > 0 && learnSecrets());
  const artifacts = new Artifacts(join(dataDir, "artifacts"));
  return { dataDir, workDir: workDirOf(dataDir), processTag, artifacts, redact: (text) => redact(text) };
}
