import { once } from "node:events";
import { connect } from "node:net";
import { type Phrase, say } from "@/lib/messages/message";
import { Explained } from "@/lib/messages/refusal";
import type { Host } from "@/server/base/host";
import { pause } from "@/server/base/timers";
import { allowedEnvironment, withPort } from "@/server/execution/process/environment";
import { type ProcessEnd, startProcess } from "@/server/execution/process/run";
import { type Confinement, inSandbox } from "@/server/execution/sandbox/sandbox";

/** Long enough for a command that builds before it serves. */
const START_SECONDS = 180;
const POLL_MS = 100;

/**
 * The server holds the other end of standard input, so its end means that the server has died. Only bubblewrap would
 * notice that by itself. Vite and others also quit when their input ends, so it has to stay open.
 */
const WATCHED = 'exec 9<&0; (read _ <&9; kill -9 0) >/dev/null 2>&1 & /bin/sh -c "$1" 9<&-';

export interface AppAddress {
  host: string;
  port: number;
}

export interface RunningApp {
  address: AppAddress;
  /** Resolves, with the reason, if it ends while it is in use. */
  ended: Promise<Phrase>;
}

interface AppOptions {
  command: string;
  cwd: string;
  confinement: Confinement;
  signal: AbortSignal;
  onOutput(text: string): void;
}

async function accepts(address: AppAddress): Promise<boolean> {
  const socket = connect(address);
  const isOpen = await once(socket, "connect").then(Boolean, () => false);
  socket.destroy();
  return isOpen;
}

const endingOf = ({ exitCode, startError }: ProcessEnd): Phrase =>
  startError ?? (exitCode === null ? say("preview.killed") : say("preview.exited", { exitCode }));

async function untilListening(port: number, ended: Promise<Phrase>, signal: AbortSignal): Promise<AppAddress> {
  let ending: Phrase | undefined;
  void ended.then((why) => {
    ending = why;
  });
  for (const deadline = Date.now() + START_SECONDS * 1000; Date.now() < deadline; await pause(POLL_MS, signal)) {
    signal.throwIfAborted();
    if (ending) throw new Explained(ending);
    // An app that listens on "localhost" gets either.
    for (const host of ["127.0.0.1", "::1"]) if (await accepts({ host, port })) return { host, port };
  }
  throw new Explained(say("preview.neverListened", { seconds: START_SECONDS }));
}

/** Runs a goal's preview command in a sandbox for as long as the task takes. The task starts once the app listens. */
export function withApp<Value>(
  host: Host,
  { command, cwd, confinement, signal, onOutput }: AppOptions,
  task: (app: RunningApp) => Promise<Value>,
): Promise<Value> {
  return withPort((port) =>
    inSandbox(host, confinement, command, async ({ launcher }) => {
      signal.throwIfAborted();
      const done = new AbortController();
      const { child, ended: gone } = startProcess({
        file: "/bin/sh",
        args: ["-c", WATCHED, "sh", command],
        cwd,
        env: { ...allowedEnvironment(), PORT: String(port), BROWSER: "none", NO_COLOR: "1", PYTHONUNBUFFERED: "1" },
        launcher,
        tag: `${host.processTag}/preview`,
        signal: AbortSignal.any([signal, done.signal]),
      });
      for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", onOutput);
      const ended = gone.then(endingOf);
      try {
        return await task({ address: await untilListening(port, ended, signal), ended });
      } finally {
        done.abort();
        await gone;
      }
    }),
  );
}
