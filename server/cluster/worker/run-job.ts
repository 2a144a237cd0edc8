import { setTimeout as sleep } from "node:timers/promises";
import { clip, messageOf } from "@/lib/core/text";
import { isRefusal } from "@/lib/messages/refusal";
import { BEAT_MS, heldRefusal, type ReplyOf, type Report } from "@/lib/tasks/protocol";
import type { Task } from "@/lib/tasks/tasks";
import { log } from "@/server/base/log";
import { isOutage } from "@/server/execution/git/outage";
import { submodulesMovedBy } from "@/server/execution/git/packs";
import { runTask } from "@/server/execution/tasks/run";
import { turnMessage } from "@/server/execution/tasks/turn";
import { fetchCode, handIn } from "./code";
import type { WorkerHost } from "./host";
import { ALONE_MS, type Caller, type JobLink } from "./link";
import { lackFor } from "./prepare";
import type { Entry, Journal } from "./records";
import { openRelay } from "./relay";

export interface Worker extends Caller {
  host: WorkerHost;
  journal: Journal;
}

function trouble({ host }: Worker, type: "failed" | "unable", error: unknown, before = ""): Report {
  const detail = clip(host.redact(before + messageOf(error)), 2000);
  log.warn({ detail }, type === "unable" ? "a task was handed back" : "a task failed");
  return { type, detail };
}

/** Commits that are too large, or that the server has turned down, would fare no better the next time. */
export const isFinal = (error: unknown): boolean => isRefusal(error) && !isOutage(error);

/** For commits, which cost too much to be given up because the server is away for a minute. */
async function patiently<Value>(work: () => Promise<Value>, stopping: AbortSignal): Promise<Value> {
  for (const deadline = Date.now() + ALONE_MS; ; await sleep(BEAT_MS)) {
    try {
      return await work();
    } catch (error) {
      if (isFinal(error) || stopping.aborted || Date.now() > deadline) throw error;
    }
  }
}

async function carryTurn(worker: Worker, link: JobLink, task: Task<"turn">): Promise<Report> {
  const { host, journal, name } = worker;
  const { worktree } = task.input;
  const entry: Entry | null = worktree && { worktree, owed: { ticket: link.ticket, message: turnMessage(task.input) } };
  if (entry) await journal.note(entry);
  const relay = await openRelay(worker.server, link, host.redact);
  const result = await runTask(host.forJob(link), task, {
    signal: link.stop.signal,
    leaving: link.leaving.signal,
    api: relay,
    onUsage(usage) {
      link.usage = usage;
    },
  }).finally(relay.close);
  const isLeaving = link.leaving.signal.aborted;
  try {
    await link.beat();
    const named = link.commit ?? result.writeback?.commit;
    const deliver = async (): Promise<boolean> =>
      !entry || journal.deliver(entry, link, typeof named === "string" ? named : null);
    const saved = await patiently(deliver, worker.stopping);
    if (isLeaving) result.ending = { type: "worker_lost", worker: name, saved };
    return { type: "done", result };
  } catch (error) {
    if (!isFinal(error) && (worker.stopping.aborted || link.isAlone)) {
      // The journal hands it in when a server answers, and no report may come before that.
      if (link.isAlone) link.over = true;
      return { type: "left" };
    }
    const fate = isFinal(error)
      ? "The turn's work stays there. "
      : "The turn's work stays there, and is handed in as soon as it can be. ";
    return trouble(worker, "failed", error, fate);
  }
}

async function carryHeld(worker: Worker, link: JobLink, task: Task<"held">): Promise<Report> {
  const { worktree } = task.input;
  try {
    const { commit } = await runTask(worker.host, task, { signal: link.stop.signal, leaving: link.leaving.signal });
    const submodules = await submodulesMovedBy(worktree.workspace.gitDir, [commit]);
    await patiently(() => handIn(link, worktree, { late: [commit], submodules }), link.stop.signal);
    return { type: "done", result: { commit } };
  } catch (error) {
    const { data: code } = heldRefusal.safeParse(isRefusal(error) && error.problem.code);
    if (code) return { type: "failed", code, detail: clip(worker.host.redact(messageOf(error)), 2000) };
    throw error;
  }
}

async function carryOther(worker: Worker, link: JobLink, task: Task): Promise<Report> {
  const { input } = task;
  if ("worktree" in input && input.worktree) await worker.journal.note({ worktree: input.worktree, owed: null });
  const { signal } = link.stop;
  const result = await runTask(worker.host.forJob(link), task, { signal, leaving: link.leaving.signal });
  signal.throwIfAborted();
  return { type: "done", result };
}

async function attempt(worker: Worker, link: JobLink, briefing: ReplyOf<"start">): Promise<Report> {
  const { host } = worker;
  const { signal } = link.stop;
  let task: Task;
  try {
    const { input } = briefing.task;
    if ("runner" in input) host.learn(input.runner);
    const lack = "runner" in input && (await lackFor(host, input, signal));
    if (lack) throw new Error(lack);
    task = await fetchCode(host, link, briefing);
  } catch (error) {
    return signal.aborted ? { type: "left" } : trouble(worker, "unable", error);
  }
  link.begun = true;
  // This starts the turn's bound, brings the agent's token, and shows that the task is still wanted.
  await link.persist(async () => (await link.beat()) || null);
  if (signal.aborted || link.over) return { type: "left" };
  try {
    if (task.type === "turn") return await carryTurn(worker, link, task);
    return await (task.type === "held" ? carryHeld(worker, link, task) : carryOther(worker, link, task));
  } catch (error) {
    if (signal.aborted) return { type: "left" };
    // This machine's disk or clone is at fault, and another's may not be.
    return trouble(worker, isOutage(error) ? "unable" : "failed", error);
  }
}

/** Takes one job from its ticket to its report. */
export async function carry(worker: Worker, link: JobLink): Promise<void> {
  const stopBeating = link.keepAlive();
  try {
    const briefing = await link
      .start(worker.journal.cards())
      .catch((error) => link.report(trouble(worker, "unable", error, "The task could not be read. ")));
    if (!briefing) return;
    worker.journal.tidy(briefing.closed).catch((error) => log.warn(error, "worktrees were left in place"));
    await link.report(await attempt(worker, link, briefing));
  } finally {
    stopBeating();
  }
}
