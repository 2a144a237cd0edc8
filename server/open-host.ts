import { join } from "node:path";
import { activeAgents } from "@/lib/agent/agent";
import { system } from "@/lib/core/actor";
import { redactor, secretsIn } from "@/lib/core/redact";
import { Artifacts } from "./artifacts/artifacts";
import type { Engine } from "./engine/engine";
import type { Host } from "./host";
import { takeOverTag } from "./process/tree";
import { secretsOf } from "./runners/environment";
import { digest } from "./workspace/names";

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
  return { dataDir, processTag, artifacts: new Artifacts(join(dataDir, "artifacts")), redact: (text) => redact(text) };
}
