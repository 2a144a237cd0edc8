import { sandboxPolicy } from "@/lib/model/sandbox";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { type Launcher, runShell } from "@/server/execution/process/run";
import { inSandbox } from "@/server/execution/sandbox/sandbox";
import { temporaryFolder } from "../../support/temporary";

/** The milliseconds that `true` takes, in turns without a sandbox and with one that is made and removed for it. */
export async function timeSandbox(runs = 100): Promise<{ bare: number[]; sandboxed: number[] }> {
  const [dataDir, root] = [temporaryFolder("data"), temporaryFolder("folder")];
  const host = { dataDir, workDir: dataDir, processTag: "sandbox-bench" };
  const confinement = { purpose: "check", root, workspace: null, policy: sandboxPolicy() } as const;
  const run = async (launcher: Launcher | null): Promise<void> => {
    const place = { cwd: root, env: allowedEnvironment(), tag: host.processTag, signal: new AbortController().signal };
    const { exitCode } = await runShell("true", { ...place, launcher, onOutput() {} });
    if (exitCode !== 0) throw new Error(`The command ended with ${exitCode}.`);
  };
  const runSandboxed = (): Promise<void> => inSandbox(host, confinement, "true", ({ launcher }) => run(launcher));
  const timed = async (task: () => Promise<void>): Promise<number> => {
    const started = performance.now();
    await task();
    return performance.now() - started;
  };
  // The first one also proves the sandbox and fills its cache, which a server does once.
  await runSandboxed();
  const times = { bare: [] as number[], sandboxed: [] as number[] };
  for (let count = 0; count < runs; count++) {
    times.bare.push(await timed(() => run(null)));
    times.sandboxed.push(await timed(runSandboxed));
  }
  return times;
}
