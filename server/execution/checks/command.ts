import { readFile, stat } from "node:fs/promises";
import { stripVTControlCharacters } from "node:util";
import { glob } from "tinyglobby";
import { say } from "@/lib/messages/message";
import { Explained } from "@/lib/messages/refusal";
import type { Host } from "@/server/base/host";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { runShell } from "@/server/execution/process/run";
import { type Missed, type Network, type OwnNetwork, openNetwork } from "@/server/execution/sandbox/network";
import { type Confinement, inSandbox } from "@/server/execution/sandbox/sandbox";

const HEAD_CHARS = 100_000;
const TAIL_CHARS = 900_000;
const REPORT_CHARS = 64_000_000;
const LOOK_MS = 500;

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
  /** In a network of its own. One that was cut short for it says nothing else. */
  missed?: { what: Missed; cutShort: boolean };
}

interface CommandOptions {
  cwd: string;
  confinement: Confinement;
  timeoutSeconds: number;
  signal: AbortSignal;
  /** Without one, it is in the machine's. */
  network?: OwnNetwork | null;
  onOutput?(text: string): void;
}

/** Stops a command that has missed something, since it may go on waiting for that until its time is up. */
function stopOnMiss(network: Network, kind: OwnNetwork): { signal: AbortSignal; end(): void } {
  const stop = new AbortController();
  const timer = setInterval(async () => {
    const missed = await network.missed(false);
    if (missed === "machine" || (missed === "port" && kind === "own")) stop.abort();
  }, LOOK_MS);
  return { signal: stop.signal, end: () => clearInterval(timer) };
}

/** Runs one check, bounded in time and output, in a sandbox of its own. Rejects when aborted. */
export async function runCommand(
  host: Host,
  command: string,
  { cwd, confinement, timeoutSeconds, signal, network: kind, onOutput }: CommandOptions,
): Promise<CommandResult> {
  signal.throwIfAborted();

  const excerpt = new Excerpt();
  let stdout = "";
  return inSandbox(host, confinement, command, async (sandbox) => {
    const unanswered = { command, exitCode: null, timedOut: false, durationMs: 0, output: "", stdout };
    const network = kind && (await openNetwork(sandbox, kind, confinement.policy));
    if (kind && !network) return { ...unanswered, missed: { what: "machine", cutShort: true } };
    const watch = network && stopOnMiss(network, kind);
    const started = performance.now();
    const { exitCode, aborted, startError } = await runShell(command, {
      cwd,
      env: { ...allowedEnvironment(), CI: "true", NO_COLOR: "1" },
      launcher: (network ?? sandbox).launcher,
      tag: `${host.processTag}/check`,
      signal: watch ? AbortSignal.any([signal, watch.signal]) : signal,
      timeoutMs: timeoutSeconds * 1000,
      onOutput(text, stream) {
        excerpt.add(text);
        onOutput?.(text);
        if (stream === "stdout" && stdout.length < REPORT_CHARS) stdout += text;
      },
    }).finally(() => {
      watch?.end();
      network?.close();
    });
    const durationMs = Math.round(performance.now() - started);
    signal.throwIfAborted();
    const missed = network && (await network.missed(!aborted));
    if (watch && (watch.signal.aborted || (!missed && !aborted)))
      return { ...unanswered, missed: { what: missed === "port" ? missed : "machine", cutShort: true } };
    if (startError)
      throw new Explained(say("check.shellDidNotStart", { excerpt: excerpt.text().trim() || startError }));
    return {
      command,
      exitCode: aborted ? null : exitCode,
      timedOut: aborted,
      durationMs,
      output: host.redact(stripVTControlCharacters(excerpt.text()).replaceAll(`${cwd}/`, "").replaceAll("\0", "")),
      stdout: stripVTControlCharacters(stdout),
      ...(missed && { missed: { what: missed, cutShort: false } }),
    };
  });
}

async function versions(cwd: string, pattern: string): Promise<Map<string, bigint>> {
  const ignore = pattern.includes("node_modules") ? [] : ["**/node_modules/**", ".git/**"];
  const paths = (await glob(pattern, { cwd, ignore, dot: true, absolute: true })).sort();
  const files = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path, { bigint: true }) })));
  return new Map(
    files.filter(({ stats }) => stats.size <= REPORT_CHARS).map(({ path, stats }) => [path, stats.ctimeNs]),
  );
}

/** Call before a run. The result reads only the reports that the run wrote, never one that was committed. */
export async function watchReports(cwd: string, pattern: string): Promise<() => Promise<string[]>> {
  const before = await versions(cwd, pattern);
  return async () => {
    const written = [...(await versions(cwd, pattern))].filter(([path, version]) => before.get(path) !== version);
    return Promise.all(written.map(([path]) => readFile(path, "utf8")));
  };
}
