import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { clipStart } from "@/lib/core/text";
import { type Phrase, say } from "@/lib/messages/message";
import { Explained } from "@/lib/messages/refusal";
import type { Host } from "@/server/base/host";
import { packageRoot } from "@/server/base/package";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { startProcess } from "@/server/execution/process/run";
import { type Confinement, inSandbox } from "@/server/execution/sandbox/sandbox";

/**
 * Has the confinement's root follow a folder for as long as the task takes. The task starts once the copy is whole, and
 * is given a promise of why the copying ended.
 */
export function withCopyOf<Value>(
  host: Host,
  { original, confinement, signal }: { original: string; confinement: Confinement; signal: AbortSignal },
  task: (ended: Promise<Phrase>) => Promise<Value>,
): Promise<Value> {
  return inSandbox(host, { ...confinement, read: [original, packageRoot] }, process.execPath, async ({ launcher }) => {
    signal.throwIfAborted();
    const done = new AbortController();
    const { root } = confinement;
    const { child, ended: gone } = startProcess({
      ...{ file: process.execPath, args: [join(packageRoot, "dist", "mirror.js"), original, root], cwd: root },
      ...{ env: allowedEnvironment(), launcher, tag: `${host.processTag}/preview` },
      signal: AbortSignal.any([signal, done.signal]),
    });
    const ended = Promise.all([text(child.stderr).catch(() => ""), gone]).then(([output, { startError }]) =>
      say("preview.copyFailed", { output: startError ?? clipStart(output.trim(), 1000) }),
    );
    try {
      const failure = await Promise.race([once(child.stdout, "data").then(() => null), ended]);
      if (failure) throw new Explained(failure);
      return await task(ended);
    } finally {
      done.abort();
      await gone;
    }
  });
}
