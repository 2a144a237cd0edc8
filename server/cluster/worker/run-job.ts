import { rm, stat } from "node:fs/promises";
import { isAbsolute } from "node:path";
import pRetry from "p-retry";
import which from "which";
import { redactDeep } from "@/lib/core/redact";
import { type Phrase, say, sentences, shortened } from "@/lib/messages/message";
import { Explained, isRefusal, phraseOf, refuse } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import { BEAT_MS, heldRefusal, type ReplyOf, type Report } from "@/lib/tasks/protocol";
import type { Task, TaskInput, TaskResult, TaskType } from "@/lib/tasks/tasks";
import { type ArtifactRange, Artifacts } from "@/server/base/artifacts";
import type { Host } from "@/server/base/host";
import { log } from "@/server/base/log";
import type { KnownSecrets } from "@/server/base/secrets";
import { liveDiff } from "@/server/execution/delivery/live-diff";
import { submodulesMovedBy } from "@/server/execution/git/packs";
import { isStorageFault } from "@/server/execution/git/storage";
import { keyVariableOf, programOf, runnerOf, secretsOf } from "@/server/execution/runners/registry";
import { lookAtRunner } from "@/server/execution/tasks/agent-test";
import { runTask, type Ties } from "@/server/execution/tasks/run";
import { turnMessage } from "@/server/execution/tasks/turn";
import { fetchCode, handIn } from "./code";
import { ALONE_MS, type Caller, type JobLink } from "./link";
import type { Entry, FolderRecords } from "./records";
import { openRelay } from "./relay";

export interface Worker extends Caller {
  host: Host & KnownSecrets;
  records: FolderRecords;
}

function reportOf({ host }: Worker, type: "failed" | "unable", error: unknown, before: Phrase = ""): Report {
  const detail = shortened(redactDeep(sentences(before, phraseOf(error)), host.redact), 2000);
  log.warn({ detail: english(detail) }, type === "unable" ? "a task was handed back" : "a task failed");
  return { type, detail };
}

/** Commits that are too large, or that the server has turned down, would fare no better the next time. */
export const isFinal = (error: unknown): boolean => isRefusal(error) && !isStorageFault(error);

/** For commits, which cost too much to be given up because the server is away for a minute. */
function patiently<Value>(work: () => Promise<Value>, stopping: AbortSignal): Promise<Value> {
  const shouldRetry = ({ error }: { error: Error }): boolean => !isFinal(error) && !stopping.aborted;
  return pRetry(work, { retries: Infinity, factor: 1, minTimeout: BEAT_MS, maxRetryTime: ALONE_MS, shouldRetry });
}

/** Runs the task, and sends the server its output as that is written. */
function runLinked<Type extends TaskType>(
  { host }: Worker,
  link: JobLink,
  task: Task<Type>,
  more?: Partial<Ties>,
): Promise<TaskResult<Type>> {
  const ties = { signal: link.stop.signal, leaving: link.leaving.signal, progress: link.progress, ...more };
  return runTask({ ...host, artifacts: new SentArtifacts(link) }, task, ties);
}

async function runTurnJob(worker: Worker, link: JobLink, task: Task<"turn">): Promise<Report> {
  const { host, records, name } = worker;
  const { folder } = task.input;
  const entry: Entry | null = folder && {
    worktree: folder,
    owed: { ticket: link.job, message: turnMessage(task.input) },
  };
  if (entry) await records.note(entry);
  if (folder) link.onLook = (path) => liveDiff(host, { ...folder, path });
  const relay = await openRelay(worker.server, link, host.redact);
  const result = await runLinked(worker, link, task, {
    api: relay,
    async fetchAttachment(sha256, file) {
      await link.download("attachment", { sha256 }, file);
      const isThere = (await stat(file)).size > 0;
      if (!isThere) await rm(file);
      return isThere;
    },
    onUsage(usage) {
      link.usage = usage;
    },
  }).finally(relay.close);
  const isLeaving = link.leaving.signal.aborted;
  try {
    await link.beat();
    const named = link.commit ?? result.writeback?.commit;
    const deliver = async (): Promise<boolean> =>
      !entry || records.deliver(entry, link, typeof named === "string" ? named : null);
    const saved = await patiently(deliver, worker.stopping);
    if (isLeaving) result.ending = { type: "worker_lost", worker: name, saved };
    return { type: "done", result };
  } catch (error) {
    if (!isFinal(error) && (worker.stopping.aborted || link.isAlone)) {
      // It is handed in when a server answers, and no report may come before that.
      if (link.isAlone) link.over = true;
      return { type: "left" };
    }
    const fate = isFinal(error) ? say("worker.workStays") : say("worker.workFollows");
    return reportOf(worker, "failed", error, fate);
  }
}

async function runHeldJob(worker: Worker, link: JobLink, task: Task<"held">): Promise<Report> {
  const { folder } = task.input;
  try {
    const { commit } = await runLinked(worker, link, task);
    const submodules = await submodulesMovedBy(folder.workspace.gitDir, [commit]);
    await patiently(() => handIn(link, folder, { late: [commit], submodules }), link.stop.signal);
    return { type: "done", result: { commit } };
  } catch (error) {
    const { data: code } = heldRefusal.safeParse(isRefusal(error) && error.problem.code);
    if (code) return { type: "failed", code, detail: shortened(redactDeep(phraseOf(error), worker.host.redact), 2000) };
    throw error;
  }
}

async function runOtherJob(worker: Worker, link: JobLink, task: Task): Promise<Report> {
  const { input } = task;
  if ("folder" in input && input.folder) await worker.records.note({ worktree: input.folder, owed: null });
  const result = await runLinked(worker, link, task);
  link.stop.signal.throwIfAborted();
  return { type: "done", result };
}

async function attempt(worker: Worker, link: JobLink, briefing: ReplyOf<"start">): Promise<Report> {
  const { host } = worker;
  const { signal } = link.stop;
  let task: Task;
  try {
    const { input } = briefing.task;
    if ("runner" in input) host.learn(secretsOf(input.runner));
    const lack = "runner" in input && (await lackFor(host, input, signal));
    if (lack) throw new Explained(lack);
    task = await fetchCode(host, link, briefing);
  } catch (error) {
    return signal.aborted ? { type: "left" } : reportOf(worker, "unable", error);
  }
  link.begun = true;
  // This starts the turn's bound, brings the agent's token, and shows that the task is still wanted.
  await link.persist(async () => (await link.beat()) || null);
  if (signal.aborted || link.over) return { type: "left" };
  try {
    if (task.type === "turn") return await runTurnJob(worker, link, task);
    return await (task.type === "held" ? runHeldJob(worker, link, task) : runOtherJob(worker, link, task));
  } catch (error) {
    if (signal.aborted) return { type: "left" };
    // This machine's disk or clone is at fault, and another's may not be.
    return reportOf(worker, isStorageFault(error) ? "unable" : "failed", error);
  }
}

/** Takes one job from its offer to its report. */
export async function runJob(worker: Worker, link: JobLink): Promise<void> {
  const stopBeating = link.keepAlive();
  try {
    const briefing = await link
      .start(worker.records.cards())
      .catch((error) => link.report(reportOf(worker, "unable", error, say("worker.taskUnreadable"))));
    if (!briefing) return;
    worker.records.tidy(briefing.closed).catch((error) => log.warn(error, "folders were left in place"));
    await link.report(await attempt(worker, link, briefing));
  } finally {
    stopBeating();
  }
}

/** What this machine lacks for the runner. Running it all the same would mark the agent down for every machine. */
async function lackFor(host: Host, { runner, policy }: TaskInput<"test">, signal: AbortSignal): Promise<Phrase | null> {
  if (runnerOf(runner).probe) {
    const { ok, detail } = await lookAtRunner(host, runner, signal, policy);
    return ok ? null : detail;
  }
  const variable = keyVariableOf(runner);
  if (variable && !process.env[variable]?.trim()) return say("worker.variableNotSet", { variable });
  const program = programOf(runner)?.file;
  if (!program) return null;
  const livesInFolder = program.includes("/") && !isAbsolute(program);
  return livesInFolder || (await which(program, { nothrow: true })) ? null : say("worker.programMissing", { program });
}

/** A worker keeps no output: it goes to the server as it is written. */
class SentArtifacts extends Artifacts {
  private readonly sent = new Set<string>();

  constructor(private readonly link: JobLink) {
    super("");
  }

  override append(id: string, text: string): void {
    this.sent.add(id);
    this.link.send(id, text);
  }

  /** Tasks read only to learn whether they have written it. */
  override async read(id: string): Promise<ArtifactRange> {
    if (!this.sent.has(id)) refuse("not_found", say("request.noOutput", { id }));
    return { text: "", offset: 0, nextOffset: 0, size: 0 };
  }
}
