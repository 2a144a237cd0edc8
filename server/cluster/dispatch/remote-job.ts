import { createHash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { readFile } from "node:fs/promises";
import { redactDeep } from "@/lib/core/redact";
import { say } from "@/lib/messages/message";
import { phraseOf, refuse, refuseField } from "@/lib/messages/refusal";
import { parse } from "@/lib/model/parse";
import type { CheckProgress } from "@/lib/model/running";
import type { BodyOf, Output, ReplyOf, Report } from "@/lib/tasks/protocol";
import { SILENT_SECONDS } from "@/lib/tasks/route";
import { type Task, type TaskResult, taskSchemas } from "@/lib/tasks/tasks";
import type { DiffView } from "@/lib/views/delivery";
import { isPicture } from "@/server/base/artifacts";
import { attachmentFile } from "@/server/base/attachments";
import type { Host } from "@/server/base/host";
import { withDeadline } from "@/server/execution/async";
import type { RemoteTask } from "./remote-task";

/** The log keeps a job's id, and so any server can check its token, though none has stored it. */
export function jobIdOf(token: string): string {
  const hash = createHash("sha256").update(token).digest("hex");
  return hash.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

export const refuseEndedJob = (): never =>
  refuse("unauthenticated", "That job is over, or is another worker's. Stop it, and take the next.");

export const refuseWhileChanging = (): never => refuse("unavailable", say("worker.serverChanging"));

const LOOK_MS = 5000;

export type JobEnd =
  | Exclude<Report, { type: "done" }>
  | { type: "done"; result: TaskResult }
  /** Its worker went silent. */
  | { type: "lost" }
  /** No worker had started it. */
  | { type: "withdrawn" };

/** One offer of one task, from the queue to its end. It ends once, and its token with it. */
export class RemoteJob {
  worker: string | null = null;
  begun = false;
  over = false;
  since = new Date();
  /** As its worker last said. */
  checks: CheckProgress = { runs: [], spentMs: 0 };
  private readonly events = new EventEmitter().setMaxListeners(0);
  readonly taken: Promise<unknown> = once(this.events, "taken");
  readonly ended: Promise<JobEnd> = once(this.events, "ended").then(([end]) => end);
  /** Counted in the server's own ticks, so that a pause of the server's is no silence of the worker's. */
  private silence = 0;
  private lastSeq = 0;
  private briefing?: Promise<ReplyOf<"start">>;
  private readonly artifacts = new Set<string>();
  private look: ReplyOf<"beat">["look"];
  private seen: BodyOf<"beat">["seen"];

  constructor(
    readonly id: string,
    private readonly owner: RemoteTask,
    private readonly host: Host,
  ) {}

  get task(): Task {
    return this.owner.task;
  }

  /** It was started under an earlier server, and its worker needs time to find this one. */
  takeOver(worker: string): void {
    this.worker = worker;
    this.begun = true;
    this.silence = -SILENT_SECONDS;
  }

  /** A repeat gets the same answer, since the first may have been lost on its way. */
  start({ worker, holds }: BodyOf<"start">): Promise<ReplyOf<"start">> {
    this.hearFrom(worker);
    this.briefing ??= this.owner.brief(this.id, worker, holds);
    return this.briefing;
  }

  fetch(wanted: BodyOf<"fetch">): Promise<AsyncIterable<Uint8Array>> {
    this.hearFrom(wanted.worker);
    return this.owner.files.pack(wanted);
  }

  /** Only those of the job's own turn. */
  async attachment({ worker, sha256 }: BodyOf<"attachment">): Promise<Uint8Array<ArrayBuffer>> {
    this.hearFrom(worker);
    const { type, input } = this.task;
    if (type !== "turn" || !input.attachments.some((own) => own.sha256 === sha256))
      refuseField("sha256", say("worker.notNeeded", { name: sha256 }));
    return readFile(attachmentFile(this.host, input.goal, sha256)).catch((error) =>
      error.code === "ENOENT" ? new Uint8Array() : Promise.reject(error),
    );
  }

  async beat({ worker, begun, output, usage, checks, seen }: BodyOf<"beat">): Promise<ReplyOf<"beat">> {
    this.hearFrom(worker);
    if (begun && !this.begun) {
      this.begun = true;
      this.owner.card.waits(null);
    }
    if (checks) {
      // The server knows secrets that the worker does not.
      this.checks = { ...checks, runs: redactDeep(checks.runs, this.host.redact, new Set(["id", "side"])) };
    }
    if (seen) {
      this.seen = seen;
      if (seen.path === this.look?.path) this.look = undefined;
      this.events.emit("seen");
    }
    for (const piece of output) await this.keep(piece);
    const { signal, api, onUsage } = this.owner.ties;
    if (usage) onUsage?.(usage);
    const commit = (await this.owner.card.read())?.current?.commit ?? null;
    const stop = signal.aborted ? phraseOf(signal.reason) : null;
    return { stop, turnToken: api?.token ?? null, commit, look: this.look };
  }

  /** The next heartbeat asks the worker for its turn's diff. If that is slow, the last one stands. */
  async liveDiff(path: string | undefined, signal: AbortSignal): Promise<DiffView | null> {
    this.look = { path };
    await once(this.events, "seen", { signal: withDeadline(signal, LOOK_MS) }).catch(() => {});
    return this.seen && this.seen.path === path ? this.seen.diff : null;
  }

  report({ worker, report }: BodyOf<"report">): ReplyOf<"report"> {
    this.hearFrom(worker);
    const end =
      report.type === "done" ? { ...report, result: parse(taskSchemas[this.task.type].result, report.result) } : report;
    this.end(redactDeep(end, this.host.redact, new Set(["type", "code"])));
    return {};
  }

  /** Call it every second. */
  tick(): void {
    if (this.worker && ++this.silence > SILENT_SECONDS) this.end({ type: "lost" });
  }

  withdraw(): void {
    if (!this.worker) this.end({ type: "withdrawn" });
  }

  end(end: JobEnd): void {
    this.over = true;
    this.events.emit("ended", end);
  }

  /** The job belongs to the first worker that is heard from. */
  hearFrom(worker: string): void {
    if (!this.worker && !this.over) {
      Object.assign(this, { worker, since: new Date() });
      this.events.emit("taken");
    }
    if (this.over || worker !== this.worker) refuseEndedJob();
    this.silence = Math.min(this.silence, 0);
  }

  /** A transcript grows. Any other output comes whole, and the server may have it from an earlier check. */
  private async keep({ seq, artifact, text }: Output): Promise<void> {
    const { type, input } = this.task;
    const { artifacts, redact } = this.host;
    const own =
      type === "turn"
        ? artifact === input.transcript
        : type !== "test" && artifact.startsWith(`${input.goal}.`) && !artifact.includes(".private.turn-");
    if (!own) refuseField("output", `${artifact} is not an output of this job.`);
    if (seq <= this.lastSeq) return;
    if (type === "turn") artifacts.append(artifact, text);
    else if (!this.artifacts.has(artifact)) {
      this.artifacts.add(artifact);
      const whole = isPicture(artifact) ? text : redact(text);
      await artifacts.read(artifact, 0, 0).catch(() => artifacts.append(artifact, whole));
    }
    this.lastSeq = Math.max(this.lastSeq, seq);
  }
}
