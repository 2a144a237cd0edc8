import { openAsBlob } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { messageOf } from "@/lib/core/text";
import { type Phrase, say, shortened } from "@/lib/messages/message";
import { Explained, isRefusal, phraseOf, refuse } from "@/lib/messages/refusal";
import type { Usage } from "@/lib/model/agent";
import { parse } from "@/lib/model/parse";
import {
  BEAT_MS,
  type BodyOf,
  JOBS_PATH,
  type JobCall,
  type JobToken,
  jobCalls,
  type Output,
  type ReplyOf,
  type Report,
} from "@/lib/tasks/protocol";
import type { DiffView } from "@/lib/views/delivery";
import { log } from "@/server/base/log";
import { version } from "@/server/base/package";
import { Progress } from "@/server/base/progress";
import { saveBytes } from "@/server/execution/git/packs";

/** With no server for this long, nobody holds the agent to its bounds, so it is stopped. */
export const ALONE_MS = 120_000;
const LOST_TOUCH = say("worker.lostTouch");
const PARTING_MS = 5000;
const RETRY_MS = 400;
const BEAT_CHARS = 500_000;
const PARTING_UPLOAD_MS = 60_000;
const CUTS_BORNE = 3;
/** From a proxy or a standby, while no server is active. */
const NO_SERVER = [502, 503, 504];
const FINAL = [400, 401, 403, 413];

/** A proxy's refusal is no JSON. */
async function detailOf(response: Response): Promise<Phrase> {
  const problem = (await response.json().catch(() => null)) as { detail?: Phrase } | null;
  return problem?.detail ?? `${response.status} ${response.statusText}`;
}

export interface Caller {
  server: string;
  name: string;
  stopping: AbortSignal;
}

/** One job's line to the server. It rides out a server that restarts, and ends the task when the job has ended. */
export class JobLink {
  /** The task is to stop, for the reason given. */
  readonly stop = new AbortController();
  /** The stop is not the server's word about the task. */
  readonly leaving = new AbortController();
  turnToken: string | null = null;
  /** The commit that the agent's writeback named. */
  commit: string | null = null;
  usage: Usage | null = null;
  readonly progress = new Progress();
  /** Reads a turn's folder, for a person who is watching. */
  onLook: ((path?: string) => Promise<DiffView | null>) | null = null;
  begun = false;
  /** The job's token no longer works. */
  over = false;
  private output: Output[] = [];
  private seen: BodyOf<"beat">["seen"];
  private looking = false;
  private seq = 0;
  private heardAt = Date.now();
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly caller: Caller,
    readonly job: JobToken,
  ) {}

  get isAlone(): boolean {
    return Date.now() - this.heardAt > ALONE_MS;
  }

  /** Null where the job is over, or no server answers. */
  start(holds: string[]): Promise<ReplyOf<"start"> | null> {
    return this.insist("start", { holds });
  }

  /** Writes to the file a parcel with that part of the task's code, or an attachment. */
  async download<Call extends "fetch" | "attachment">(
    call: Call,
    wanted: Omit<BodyOf<Call>, "worker">,
    file: string,
  ): Promise<void> {
    const { signal } = this.stop;
    const body = JSON.stringify({ ...wanted, worker: this.caller.name });
    for (let cuts = 0; ; ) {
      const response = await this.persist(async () => {
        const reply = await this.post(call, { body, signal }).catch(() => null);
        signal.throwIfAborted();
        if (!reply || !NO_SERVER.includes(reply.status)) return reply;
        await reply.body?.cancel();
        return null;
      });
      if (!response?.body) throw new Explained(LOST_TOUCH);
      if (!response.ok) throw new Explained(say("worker.serverRefused", { detail: await detailOf(response) }));
      try {
        return await saveBytes(response.body as unknown as AsyncIterable<Uint8Array>, file);
      } catch (error) {
        if (signal.aborted || ++cuts === CUTS_BORNE) throw error;
      }
    }
  }

  /** Tries once, also where the job is over. It refuses as "invalid" where another try would be of no use. */
  async upload(card: string, file: string): Promise<void> {
    const query = new URLSearchParams({ worker: this.caller.name, card });
    const { stopping } = this.caller;
    const signal = stopping.aborted ? AbortSignal.timeout(PARTING_UPLOAD_MS) : undefined;
    // With no redirect to be ready for, fetch keeps no copy of the body.
    const init = { body: await openAsBlob(file), redirect: "error", window: null, signal } as const;
    const response = await this.post(`hand-in?${query}`, init, "application/octet-stream");
    const detail = await detailOf(response);
    if (FINAL.includes(response.status)) refuse("invalid", say("worker.serverRefused", { detail }));
    if (!response.ok) throw new Explained(say("worker.serverRefused", { detail }));
  }

  /** Sends heartbeats until the function that it returns is called. */
  keepAlive(): () => void {
    const { stopping } = this.caller;
    const leave = (): void => this.leave(say("worker.stopping"));
    if (stopping.aborted) leave();
    stopping.addEventListener("abort", leave);
    const timer = setInterval(() => this.beatSoon(), BEAT_MS);
    return () => {
      clearInterval(timer);
      stopping.removeEventListener("abort", leave);
    };
  }

  send(artifact: string, text: string): void {
    if (this.over) return;
    this.output.push({ seq: ++this.seq, artifact, text });
    this.beatSoon();
  }

  /** Returns whether the server answered. */
  beat(): Promise<boolean> {
    return this.oneAtATime(async () => {
      let chars = 0;
      const cut = this.output.findIndex(({ text }, index) => {
        chars += text.length;
        return index > 0 && chars > BEAT_CHARS;
      });
      const output = this.output.slice(0, cut < 0 ? undefined : cut);
      const { seen } = this;
      this.seen = undefined;
      try {
        const reply = await this.call("beat", {
          begun: this.begun,
          output,
          usage: this.usage,
          seen,
          checks: this.progress.now(),
        });
        if (!reply) return false;
        this.turnToken = reply.turnToken;
        this.commit = reply.commit;
        if (reply.look) void this.look(reply.look.path);
        if (reply.stop !== null) this.stop.abort(new Explained(reply.stop));
      } catch (error) {
        log.warn(error, "the server refused some output, which is left out");
        this.usage = null;
      }
      this.output = this.output.slice(output.length);
      return true;
    });
  }

  /** Sends what is left of the output, then the report. A report that is refused becomes a failure that says why. */
  async report(report: Report): Promise<void> {
    const unsent = (): boolean => this.output.length > 0;
    if (unsent() || this.usage) await this.persist(async () => ((await this.beat()) && !unsent()) || null);
    await this.insist("report", { report }).catch((error) =>
      this.insist("report", { report: { type: "failed", detail: shortened(phraseOf(error), 2000) } }),
    );
    this.over = true;
  }

  /** Tries until there is an answer, the job is over, or waiting has lost its point. */
  async persist<Value>(attempt: () => Promise<Value | null>): Promise<Value | null> {
    const since = Date.now();
    while (!this.over) {
      const value = await attempt();
      if (value !== null) return value;
      if (Date.now() - since > (this.caller.stopping.aborted ? PARTING_MS : ALONE_MS)) this.end(LOST_TOUCH);
      else await sleep(RETRY_MS);
    }
    return null;
  }

  private insist<Call extends JobCall>(call: Call, body: Omit<BodyOf<Call>, "worker">): Promise<ReplyOf<Call> | null> {
    return this.persist(() => this.call(call, body));
  }

  private async look(path?: string): Promise<void> {
    if (!this.onLook || this.looking || this.seen) return;
    this.looking = true;
    this.seen = { path, diff: await this.onLook(path).catch(() => null) };
    this.looking = false;
    this.beatSoon();
  }

  private beatSoon(): void {
    if (this.oneAtATime.pendingCount === 0) void this.beat();
  }

  private end(why: Phrase): void {
    this.over = true;
    this.leave(why);
  }

  private leave(why: Phrase): void {
    if (this.stop.signal.aborted) return;
    this.leaving.abort();
    this.stop.abort(new Explained(why));
  }

  private post(call: string, init: RequestInit, type = "application/json"): Promise<Response> {
    const { id, token } = this.job;
    const headers = { authorization: `Bearer ${token}`, "content-type": type };
    return fetch(`${this.caller.server}${JOBS_PATH}/${id}/${call}`, { ...init, method: "POST", headers });
  }

  /** Null where no active server answered. Rejects where it refused what was sent, or its answer makes no sense. */
  private async call<Call extends JobCall>(call: Call, given: object): Promise<ReplyOf<Call> | null> {
    if (this.over) return null;
    const body = JSON.stringify({ ...given, worker: this.caller.name });
    try {
      const response = await this.post(call, {
        body,
        signal: AbortSignal.timeout(call === "start" ? 60_000 : 5000 + Math.ceil(body.length / 100)),
      });
      const text = await response.text();
      if (response.ok) {
        this.heardAt = Date.now();
        return parse(jobCalls[call].reply, JSON.parse(text)) as ReplyOf<Call>;
      }
      if (response.status === 400 || response.status === 413)
        refuse("invalid", say("worker.serverRefused", { detail: text }));
      log.info({ call, status: response.status, text }, "the server turned a call away");
      if (response.status === 401) this.end(say("worker.jobEnded"));
    } catch (error) {
      if (isRefusal(error)) throw error;
      log.info({ err: error, call }, "the server did not answer");
    }
    if (this.isAlone) this.leave(LOST_TOUCH);
    return null;
  }
}

/** Why this worker could not see a job through; null when it could. */
export async function problemWith(server: string): Promise<string | null> {
  try {
    const response = await fetch(`${server}${JOBS_PATH}/version`, { signal: AbortSignal.timeout(5000) });
    const said = (await response.json().catch(() => ({}))) as { version?: string; detail?: string };
    if (response.status === 404) return `${server} is not a Loopboard server on PostgreSQL. Check --server.`;
    if (!response.ok) return `${server} answered ${response.status}. ${said.detail ?? "No server is active there."}`;
    return said.version === version
      ? null
      : `The server is version ${said.version}, and this is ${version}. Match them.`;
  } catch (error) {
    const { cause } = error as { cause?: NodeJS.ErrnoException };
    return `${server} cannot be reached (${cause?.code ?? messageOf(cause ?? error)}).`;
  }
}
