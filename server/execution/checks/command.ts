import { stripVTControlCharacters } from "node:util";
import type { Host } from "@/server/base/host";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { runShell } from "@/server/execution/process/run";
import { type Confinement, openSandbox } from "@/server/execution/sandbox/sandbox";

const HEAD_CHARS = 100_000;
const TAIL_CHARS = 900_000;
export const REPORT_CHARS = 64_000_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Keeps the start and the end of a stream of any length. */
class Excerpt {
  private head = "";
  private tail = "";
  private cut = false;

  add(text: string): void {
    if (this.head.length < HEAD_CHARS) this.head += text;
    else this.tail += text;
    if (this.tail.length <= 2 * TAIL_CHARS) return;
    this.tail = this.tail.slice(-TAIL_CHARS);
    this.cut = true;
  }

  text(): string {
    if (!this.cut && this.tail.length <= TAIL_CHARS) return this.head + this.tail;
    // Half a secret would not be recognised, so the cut falls between words.
    const head = this.head.slice(0, Math.max(this.head.lastIndexOf("\n"), this.head.lastIndexOf(" "), 0));
    return `${head}\n[output left out]\n${this.tail.slice(-TAIL_CHARS).replace(/^\S{0,4096}/, "")}`;
  }
}

export interface CommandResult {
  command: string;
  exitCode: number | null;
  timedOut: boolean;
  durationMs: number;
  /** Both streams, bounded and redacted. */
  output: string;
  stdout: string;
}

interface CommandOptions {
  cwd: string;
  confinement: Confinement;
  timeoutSeconds: number;
  signal: AbortSignal;
}

/** Runs one check, bounded in time and output, in a sandbox of its own. Rejects when aborted. */
export async function runCommand(
  host: Host,
  command: string,
  { cwd, confinement, timeoutSeconds, signal }: CommandOptions,
): Promise<CommandResult> {
  signal.throwIfAborted();
  const sandbox = await openSandbox(host, confinement, { command });
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS));
  signal.addEventListener("abort", abort);
  if (signal.aborted) abort();
  const excerpt = new Excerpt();
  let stdout = "";
  const started = performance.now();
  try {
    const { exitCode, aborted, startError } = await runShell(command, {
      cwd,
      env: { ...allowedEnvironment(), CI: "true", NO_COLOR: "1" },
      launcher: sandbox.launcher,
      tag: `${host.processTag}/check`,
      signal: stop.signal,
      onOutput(text, stream) {
        excerpt.add(text);
        if (stream === "stdout" && stdout.length < REPORT_CHARS) stdout += text;
      },
    });
    signal.throwIfAborted();
    if (startError) throw new Error(`the shell did not start: ${excerpt.text().trim() || startError}`);
    return {
      command,
      exitCode: aborted ? null : exitCode,
      timedOut: aborted,
      durationMs: Math.round(performance.now() - started),
      output: host.redact(stripVTControlCharacters(excerpt.text()).replaceAll(`${cwd}/`, "").replaceAll("\0", "")),
      stdout: stripVTControlCharacters(stdout),
    };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
    await sandbox.close();
  }
}
