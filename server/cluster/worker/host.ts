import { join } from "node:path";
import { secretsIn } from "@/lib/core/redact";
import { refuse } from "@/lib/messages/refusal";
import type { RunnerConfig } from "@/lib/model/runners";
import { type ArtifactRange, Artifacts } from "@/server/base/artifacts";
import { digest } from "@/server/base/digest";
import { type Host, workDirOf } from "@/server/base/host";
import { knownSecrets } from "@/server/base/secrets";
import { takeOverTag } from "@/server/execution/process/tree";
import { secretsOf } from "@/server/execution/runners/environment";
import { removeScratch, scratchRoot } from "@/server/execution/sandbox/sandbox";
import type { JobLink } from "./link";

/** A worker keeps no output: it goes to the server as it is written. */
class SentArtifacts extends Artifacts {
  private readonly sent = new Set<string>();

  constructor(private readonly link: JobLink) {
    super("");
  }

  override append(id: string, text: string): void {
    this.sent.add(id);
    this.link.send(id, text);
  }

  /** Tasks read only to learn whether they have written it. */
  override async read(id: string): Promise<ArtifactRange> {
    if (!this.sent.has(id)) refuse("not_found", `There is no output named ${id}.`);
    return { text: "", offset: 0, nextOffset: 0, size: 0 };
  }
}

export interface WorkerHost extends Host {
  /** From now on, its secrets are redacted from every task's output. */
  learn(runner: RunnerConfig): void;
  forJob(link: JobLink): Host;
}

/** Also kills whatever an earlier worker on this data folder left running. */
export async function openWorkerHost(dataDir: string): Promise<WorkerHost> {
  const processTag = `worker-${digest(dataDir)}`;
  await takeOverTag(processTag);
  await removeScratch(scratchRoot({ workDir: workDirOf(dataDir) }));
  const { learn, ...redaction } = knownSecrets(secretsIn(process.env));
  const host: Host = {
    dataDir,
    workDir: workDirOf(dataDir),
    processTag,
    artifacts: new Artifacts(join(dataDir, "artifacts")),
    ...redaction,
  };
  return {
    ...host,
    learn: (runner) => learn(secretsOf(runner)),
    forJob: (link) => ({ ...host, artifacts: new SentArtifacts(link) }),
  };
}
