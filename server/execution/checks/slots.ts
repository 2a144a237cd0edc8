import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { availableParallelism, totalmem } from "node:os";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { readSettings } from "@/server/base/settings";
import { pause } from "@/server/base/timers";
import { keyedQueue } from "@/server/execution/async";

/** A suite often takes every core by itself, and each slot costs a checkout and an installation. */
const MOST_BY_DEFAULT = 8;
const BYTES_EACH = 1.5 * 2 ** 30;

export function checksAtOnce({ checkSlots }: Host): number {
  const fitting = Math.min(availableParallelism(), Math.round(totalmem() / BYTES_EACH), MOST_BY_DEFAULT);
  return readSettings().LOOPBOARD_CHECKS_AT_ONCE ?? checkSlots ?? Math.max(1, fitting);
}

export interface SlotRequest {
  /** The lowest goes first, so that a job which has begun is finished before newer ones are. */
  rank: number;
  /** Of the runs that use the machine's network, one holds a slot at a time. The rest would only wait in theirs. */
  takesTurn: boolean;
  /** Nothing else may run beside it. */
  alone: boolean;
  signal: AbortSignal;
}

export interface Slot {
  index: number;
  /** Another run was beside it at some time. */
  crowded: boolean;
}

/** Lends one repository's checkouts, lowest first, so that no more are made than the load calls for. */
export class Slots {
  private readonly busy = new Map<Slot, SlotRequest>();
  private waiting: { request: SlotRequest; admit(slot: Slot): void }[] = [];

  constructor(private readonly count: number) {}

  get isIdle(): boolean {
    return this.busy.size === 0;
  }

  /** A request that is aborted while it waits does not wait on. */
  async use<Value>(request: SlotRequest, task: (slot: Slot) => Promise<Value>): Promise<Value> {
    const slot = await this.take(request);
    try {
      return await task(slot);
    } finally {
      this.busy.delete(slot);
      this.admit();
    }
  }

  private take(request: SlotRequest): Promise<Slot> {
    const { signal } = request;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = (): void => {
        this.waiting = this.waiting.filter((one) => one.request !== request);
        reject(signal.reason);
        this.admit();
      };
      signal.addEventListener("abort", giveUp, { once: true });
      const admit = (slot: Slot): void => {
        signal.removeEventListener("abort", giveUp);
        resolve(slot);
      };
      this.waiting = [...this.waiting, { request, admit }].sort((a, b) => a.request.rank - b.request.rank);
      this.admit();
    });
  }

  private admit(): void {
    for (const next of this.waiting) {
      const { request } = next;
      const [slots, running] = [[...this.busy.keys()], [...this.busy.values()]];
      if (running.length >= (request.alone ? 1 : this.count) || running.some(({ alone }) => alone)) return;
      if (request.takesTurn && running.some(({ takesTurn }) => takesTurn)) continue;
      const slot = { index: 0, crowded: slots.length > 0 };
      while (slots.some(({ index }) => index === slot.index)) slot.index++;
      for (const other of slots) other.crowded = true;
      this.busy.set(slot, request);
      this.waiting = this.waiting.filter((one) => one !== next);
      next.admit(slot);
    }
  }
}

const BEAT_MS = 1000;
/** A holder that is silent for this long has been suspended. */
const SILENT_MS = 15_000;
const RETRY_MS = 20;

/** Whether the holder let go, rather than fell silent. */
function untilReleased(address: string, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ path: address, signal }).setTimeout(SILENT_MS).resume();
    socket.on("error", () => {}).on("close", () => resolve(true));
    socket.on("timeout", () => {
      resolve(false);
      socket.destroy();
    });
  });
}

/** An abstract socket's name is shared by just the processes that share their ports, and is freed by a crash. */
async function lockAcrossProcesses(name: string, signal: AbortSignal): Promise<(() => void) | null> {
  const address = `\0loopboard-checks-${digest(name)}`;
  for (; ; await pause(RETRY_MS, signal)) {
    signal.throwIfAborted();
    const waiters: Socket[] = [];
    const server = createServer((socket) => waiters.push(socket.on("error", () => {}))).listen(address);
    const refusal = await once(server, "listening").then(
      () => null,
      (error: NodeJS.ErrnoException) => error,
    );
    if (!refusal) {
      const timer = setInterval(() => waiters.map((socket) => socket.write(".")), BEAT_MS);
      return () => {
        clearInterval(timer);
        server.close();
        for (const socket of waiters) socket.destroy();
      };
    }
    if (refusal.code !== "EADDRINUSE" || !(await untilReleased(address, signal))) return null;
  }
}

const inThisProcess = keyedQueue();

/** One command of a project uses the machine's network at a time. On Linux, that holds among its workers too. */
export function inTurn<Value>(project: string, signal: AbortSignal, task: () => Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const giveUp = (): void => reject(signal.reason);
    signal.addEventListener("abort", giveUp, { once: true });
    inThisProcess(project, async () => {
      signal.removeEventListener("abort", giveUp);
      signal.throwIfAborted();
      const release = process.platform === "linux" ? await lockAcrossProcesses(project, signal) : null;
      return task().finally(release);
    }).then(resolve, reject);
  });
}
