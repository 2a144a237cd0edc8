import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { clipStart } from "@/lib/core/text";
import { LONGEST_TIMER_MS } from "@/server/execution/async";
import { killTagged, markGroup, signalProcess, TAG_VARIABLE, untilGone } from "./tags";

/** Claude Code reports its cost on SIGINT, so a stop starts politely. */
const INTERRUPT_GRACE_MS = 2000;
const DRAIN_MS = 2000;
/** How bubblewrap reports a command that SIGKILL or SIGTERM ended. */
const killedCodes = [128 + 9, 128 + 15];
const NOT_STARTED = "The sandbox could not start it.";

/** Where bubblewrap says what became of its command. */
export const STATUS_FD = 3;

export interface Launch {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** It is bubblewrap, and writes to `STATUS_FD`. */
  reportsStatus?: true;
}

/** Turns a command into one that runs it in a sandbox. */
export type Launcher = (command: Launch) => Launch;

export interface ProcessOptions extends Launch {
  /** Null only for a command that no agent wrote or can influence. */
  launcher: Launcher | null;
  /** Says who owns the process, so that `killTagged` can find it after a crash. */
  tag: string;
  signal?: AbortSignal;
  timeoutMs?: number;
}

export interface ProcessEnd {
  /** Null when it was killed or never started. */
  exitCode: number | null;
  /** It was stopped, by the signal or for its time. */
  aborted: boolean;
  timedOut: boolean;
  startError: string | null;
}

export interface StartedProcess {
  child: ChildProcessWithoutNullStreams;
  /** Resolves once the process and all that it started are gone, and its output has been read. Never rejects. */
  ended: Promise<ProcessEnd>;
}

export function startProcess({ launcher, tag, signal, timeoutMs, ...command }: ProcessOptions): StartedProcess {
  const { file, args, cwd, env, reportsStatus } = launcher?.(command) ?? command;
  const ownTag = `${tag}/${randomUUID()}`;
  const child = spawn(file, args, {
    cwd,
    env: { ...env, [TAG_VARIABLE]: ownTag } as never,
    detached: true,
    stdio: Array(reportsStatus ? STATUS_FD + 1 : STATUS_FD).fill("pipe"),
  }) as ChildProcessWithoutNullStreams;
  if (child.pid) markGroup(child.pid, ownTag);
  // A process that does not read its input is no error.
  child.stdin.on("error", () => {});
  const ended = supervise(child, { tag: ownTag, signal, timeoutMs });
  holdYoungHeap(ended);
  return { child, ended };
}

/** What bubblewrap has said so far: the first process of its sandbox, and whether the command itself ran. */
function followStatus(stream: Readable): () => { leader: number | null; ran: boolean } {
  let said = "";
  stream.setEncoding("utf8").on("data", (text: string) => {
    said += text;
  });
  return () => ({ leader: Number(/"child-pid": *(\d+)/.exec(said)?.[1]) || null, ran: said.includes('"exit-code"') });
}

async function supervise(
  child: ChildProcessWithoutNullStreams,
  { tag, signal, timeoutMs }: Pick<ProcessOptions, "tag" | "signal" | "timeoutMs">,
): Promise<ProcessEnd> {
  const { pid } = child;
  if (pid === undefined) {
    const [error] = await once(child, "error");
    return { exitCode: null, aborted: !!signal?.aborted, timedOut: false, startError: error.message };
  }
  const statusStream = child.stdio[STATUS_FD] as Readable | undefined;
  const status = statusStream && followStatus(statusStream);
  const closed = once(child, "close");
  let killTimer: NodeJS.Timeout | undefined;
  const interrupt = (): void => {
    // Bubblewrap passes no signal on, and would take its sandbox with it.
    signalProcess(-(status?.().leader ?? pid), "SIGINT");
    killTimer ??= setTimeout(() => signalProcess(-pid, "SIGKILL"), INTERRUPT_GRACE_MS);
  };
  if (signal?.aborted) interrupt();
  else signal?.addEventListener("abort", interrupt, { once: true });
  const limit = timeoutMs === undefined ? undefined : setTimeout(interrupt, Math.min(timeoutMs, LONGEST_TIMER_MS));

  const [exitCode] = await once(child, "exit");
  const aborted = killTimer !== undefined;
  const end = { aborted, timedOut: aborted && !signal?.aborted, startError: null };
  signal?.removeEventListener("abort", interrupt);
  for (const timer of [killTimer, limit]) clearTimeout(timer);
  signalProcess(-pid, "SIGKILL");
  // Where a sandbox saw its command end, its PID namespace takes all the others along.
  if (!status?.().ran) await killTagged(tag);
  // A process that dropped both its group and its tag could hold the pipes open for ever.
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of [child.stdout, child.stderr, statusStream]) stream?.destroy();
  if (!status) return { ...end, exitCode };

  const { leader, ran } = status();
  if (leader) await untilGone(leader);
  if (!ran && !aborted && exitCode !== null) return { ...end, exitCode: null, startError: NOT_STARTED };
  return { ...end, exitCode: killedCodes.includes(exitCode) ? null : exitCode };
}

interface Streams {
  input?: string;
  /** How many characters of the output's end to return. */
  keep?: number;
  onlyStdout?: true;
  onOutput?(text: string, stream: "stdout" | "stderr"): void;
}

export type Finished = ProcessEnd & { output: string };

/** The end of a stream of any length, once it has grown by `text`. */
export const tailWith = (kept: string, text: string, keep = 8000): string =>
  clipStart(text.length > keep ? text : kept + text, keep);

export async function runProcess({
  input,
  keep,
  onlyStdout,
  onOutput,
  ...options
}: ProcessOptions & Streams): Promise<Finished> {
  const { child, ended } = startProcess(options);
  let output = "";
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      if (stream === "stdout" || !onlyStdout) output = tailWith(output, text, keep);
      onOutput?.(text, stream);
    });
  }
  child.stdin.end(input);
  return { ...(await ended), output };
}

export const runShell = (
  command: string,
  options: Omit<ProcessOptions, "file" | "args"> & Streams,
): Promise<Finished> => runProcess({ ...options, file: "/bin/sh", args: ["-c", command] });

let holds = 0;

/**
 * A talkative process makes garbage quickly, and V8 answers by growing its young heap where it could collect. That
 * growth is stopped until `ended`, and only then, since bursts of commands run a third faster with it.
 */
function holdYoungHeap(ended: Promise<unknown>): void {
  if (holds++ === 0) setFlagsFromString("--semi-space-growth-factor=1");
  void ended.finally(() => --holds === 0 && setFlagsFromString("--semi-space-growth-factor=2"));
}
