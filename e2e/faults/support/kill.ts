import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "../../support/client";
import { bin, ownerToken, type TestServer } from "../../support/server";

/** Numbers from 0 to 1, the same ones for the same seed. */
export function seeded(seed: number): () => number {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Resolves when the server next logs this. */
export function logs(server: TestServer, event: string): Promise<void> {
  const from = server.output().length;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`No ${event} after:\n${server.output().slice(-4000)}`)), 90_000);
    server.process.stderr?.on("data", () => {
      if (!server.output().includes(`"event":"${event}"`, from)) return;
      clearTimeout(timer);
      resolve();
    });
  });
}

/** The git processes that a process has started, and those that they have. Only Linux can say so quickly enough. */
function gitUnder(pid: number): number[] {
  const read = (path: string) => attempt(() => readFileSync(`/proc/${path}`, "utf8").trim()) ?? "";
  const children = read(`${pid}/task/${pid}/children`).split(" ").filter(Boolean).map(Number);
  return children.filter((child) => read(`${child}/comm`) === "git").flatMap((child) => [child, ...gitUnder(child)]);
}

/** A process may end at any moment. */
function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {}
}

/** Kills the server's git processes with it, as when a container is killed. Returns how many there were. */
export async function killWithGit(server: TestServer): Promise<number> {
  server.process.kill("SIGSTOP");
  const killed = gitUnder(server.process.pid as number).filter((pid) => attempt(() => process.kill(pid, "SIGKILL")));
  await server.stop("SIGKILL");
  return killed.length;
}

/** Starts a server, and kills it after this long, ready or not. */
export async function killWhileStarting({ url, dataDir }: TestServer, ms: number): Promise<void> {
  const args = [bin, "serve", "--port", new URL(url).port, "--data", dataDir, "--no-open"];
  const env = { PATH: "/usr/bin:/bin", LOOPBOARD_OWNER_TOKEN: ownerToken, LOOPBOARD_RATE_LIMIT: "0" };
  const child = spawn(process.execPath, args, { env, stdio: "ignore" });
  const exited = once(child, "exit");
  await sleep(ms);
  child.kill("SIGKILL");
  await exited;
}

/** Follows a goal's log, to say what was under way at a moment. */
export class Phases {
  private readonly turns = new Set<string>();
  private readonly queued = new Set<string>();
  private landing = false;

  add({ type, card, data }: Json): void {
    if (type === "lease.granted" && data.dispatched) this.turns.add(card);
    if (type === "turn.settled") this.turns.delete(card);
    if (type === "change.queued" && card) this.queued.add(card);
    if (type === "card.moved" || type === "change.landed") this.queued.delete(card);
    if (type === "landing.started" || type === "change.landed") this.landing = type === "landing.started";
  }

  now() {
    return { turn: this.turns.size > 0, check: this.queued.size > 0 && !this.landing, landing: this.landing };
  }
}
