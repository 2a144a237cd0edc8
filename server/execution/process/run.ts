import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { holdYoungHeap } from "./heap";
import { killTagged, signalProcess, TAG_VARIABLE } from "./tree";

/** Claude Code reports its cost on SIGINT, so a stop starts politely. */
const INTERRUPT_GRACE_MS = 2000;
const DRAIN_MS = 2000;

export interface ProcessOptions {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** Says who owns the process, so that `killTagged` can find it after a crash. */
  tag: string;
  signal: AbortSignal;
}

export interface ProcessEnd {
  /** Null when it was killed or never started. */
  exitCode: number | null;
  aborted: boolean;
  startError: string | null;
}

export interface StartedProcess {
  child: ChildProcessWithoutNullStreams;
  /** Resolves once the process and all that it started are gone, and its output has been read. Never rejects. */
  ended: Promise<ProcessEnd>;
}

export function startProcess({ file, args, cwd, env, tag, signal }: ProcessOptions): StartedProcess {
  const ownTag = `${tag}/${randomUUID()}`;
  const child = spawn(file, args, { cwd, env: { ...env, [TAG_VARIABLE]: ownTag } as never, detached: true });
  // A process that does not read its input is no error.
  child.stdin.on("error", () => {});
  const ended = supervise(child, ownTag, signal);
  holdYoungHeap(ended);
  return { child, ended };
}

async function supervise(child: ChildProcessWithoutNullStreams, tag: string, signal: AbortSignal): Promise<ProcessEnd> {
  const { pid } = child;
  if (pid === undefined) {
    const [error] = await once(child, "error");
    return { exitCode: null, aborted: signal.aborted, startError: error.message };
  }
  const closed = once(child, "close");
  let killTimer: NodeJS.Timeout | undefined;
  const interrupt = (): void => {
    signalProcess(-pid, "SIGINT");
    killTimer = setTimeout(() => signalProcess(-pid, "SIGKILL"), INTERRUPT_GRACE_MS);
  };
  if (signal.aborted) interrupt();
  else signal.addEventListener("abort", interrupt, { once: true });

  const [exitCode] = await once(child, "exit");
  const aborted = signal.aborted;
  signal.removeEventListener("abort", interrupt);
  clearTimeout(killTimer);
  signalProcess(-pid, "SIGKILL");
  await killTagged(tag);
  // A process that dropped both its group and its tag could hold the pipes open for ever.
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  return { exitCode, aborted, startError: null };
}

export interface ShellOptions extends Omit<ProcessOptions, "file" | "args"> {
  input?: string;
  onOutput(text: string, stream: "stdout" | "stderr"): void;
}

export function runShell(command: string, { input, onOutput, ...options }: ShellOptions): Promise<ProcessEnd> {
  const { child, ended } = startProcess({ ...options, file: "/bin/sh", args: ["-c", command] });
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => onOutput(text, stream));
  }
  child.stdin.end(input);
  return ended;
}
