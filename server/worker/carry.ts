import { clip, messageOf } from "@/lib/core/text";
import type { ReplyOf, Report } from "@/lib/workers/protocol";
import type { Task } from "@/lib/workers/tasks";
import { patiently } from "@/server/dispatch/remote";
import { isOutage } from "@/server/execution/git/outage";
import { runTask } from "@/server/execution/tasks/run";
import { turnMessage } from "@/server/execution/tasks/turn";
import { log } from "@/server/log";
import type { WorkerHost } from "./host";
import type { Entry, Journal } from "./journal";
import type { Caller, JobLink } from "./link";
import { fetchCode, lackFor } from "./prepare";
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

async function carryTurn(worker: Worker, link: JobLink, task: Task<"turn">, remote: string | null): Promise<Report> {
  const { host, journal, name } = worker;
  const { worktree } = task.input;
  const entry: Entry | null =
    worktree && remote ? { worktree, owed: { ticket: link.ticket, remote, message: turnMessage(task.input) } } : null;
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
  if (link.leaving.signal.aborted) result.ending = { type: "worker_lost", worker: name, saved: true };
  try {
    await link.beat();
    const named = link.commit ?? result.writeback?.commit;
    if (entry) await patiently(() => journal.deliver(entry, typeof named === "string" ? named : null), worker.stopping);
    return { type: "done", result };
  } catch (error) {
    return trouble(worker, "failed", error, "The turn's work stays there, and is pushed as soon as it can be. ");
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
    task = await fetchCode(host, briefing);
  } catch (error) {
    return signal.aborted ? { type: "left" } : trouble(worker, "unable", error);
  }
  link.begun = true;
  // This starts the turn's bound, brings the agent's token, and shows that the task is still wanted.
  await link.persist(async () => (await link.beat()) || null);
  if (signal.aborted || link.over) return { type: "left" };
  try {
    return await (task.type === "turn"
      ? carryTurn(worker, link, task, briefing.remote)
      : carryOther(worker, link, task));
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
