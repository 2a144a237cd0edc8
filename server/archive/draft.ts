import { rmSync } from "node:fs";

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** For a command's copy of private data, which Ctrl-C would leave behind. The function that it returns removes it. */
export function asDraft(path: string): () => void {
  const discard = (): void => {
    for (const signal of signals) process.off(signal, interrupt);
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  };
  const interrupt = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  for (const signal of signals) process.on(signal, interrupt);
  return discard;
}
