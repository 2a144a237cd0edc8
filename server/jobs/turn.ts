import { setTimeout as sleep } from "node:timers/promises";
import type { Actor } from "@/lib/core/actor";
import { noteRefusedWrites } from "@/lib/decisions/leases/sandbox";
import { type Ending, settleTurn, type TurnOutcome } from "@/lib/decisions/leases/settle";
import { budgetOf, crossedBound } from "@/lib/decisions/scheduling/quota";
import type { Decision } from "@/lib/events/log";
import { type Phrase, say, sentences } from "@/lib/messages/message";
import { Explained, isRefusal, phraseOf } from "@/lib/messages/refusal";
import { notice, type Usage } from "@/lib/model/agent";
import type { LeaseEnd } from "@/lib/model/card";
import { findCard, type GoalState } from "@/lib/model/state";
import { type TurnJob, turnJob } from "@/lib/tasks/jobs";
import type { TaskResult } from "@/lib/tasks/tasks";
import { log } from "@/server/base/log";
import { until } from "@/server/engine/until";
import { FOLDER_DELETED, type SavedWork, saveWork } from "@/server/execution/folders/save";
import { isStorageFault, phraseUnlessStorageFault } from "@/server/execution/git/storage";
import { runnerOf } from "@/server/execution/runners/registry";
import { turnMessage } from "@/server/execution/tasks/turn";
import { dispatchTask } from "./dispatch";
import type { Job, Perform, Runtime } from "./runtime";

/** After writing back, a client still has its last words to say and its cost to report. */
const GRACE_MS = { command: 3000, client: 10_000 };
const ownEndings: (LeaseEnd | null | undefined)[] = ["writeback", "released", "gated"];

type Ran = Partial<TurnOutcome>;

/** Runs each dispatched turn once, and saves the work of every turn whose lease has ended. */
export class Turns {
  /** What each turn's process came to, kept until it is settled so that a retry does not run the agent again. */
  private readonly ran = new Map<string, Ran>();
  private readonly liveUsage = new Map<TurnJob, Usage>();

  constructor(
    private readonly runtime: Runtime,
    private readonly perform: Perform,
  ) {}

  /** The turns that an earlier server started are over: their processes have been killed. A worker's go on. */
  noteInterrupted(state: GoalState): void {
    for (const { key, turns } of state.cards.group("inTurn")) {
      const turn = turns.current;
      if (!turn?.dispatched || (turn.job && this.runtime.workers)) continue;
      this.ran.set(`turn/${key}/${turn.fence}`, { ending: { type: "interrupted" } });
    }
  }

  jobsOf(state: GoalState): Job[] {
    return state.cards.group("inTurn").flatMap(({ goal, key, turns }) => {
      if (!turns.current || (turns.lease && !turns.current.dispatched)) return [];
      const id = `turn/${key}/${turns.current.fence}`;
      return [{ id, run: (signal: AbortSignal) => this.run(id, goal, key, signal) }];
    });
  }

  private async run(id: string, goal: string, key: string, signal: AbortSignal): Promise<void> {
    const { engine } = this.runtime;
    const { job, live } = await engine.inspectCard(key, (card, state, context) => {
      const live = card.turns.lease !== null || card.turns.current?.job !== undefined;
      return { job: card.turns.current && turnJob(state, card, card.turns.current, context), live };
    });
    if (!job) return;
    const ran = this.ran.get(id) ?? (live ? await this.dispatch(job, signal) : {});
    this.ran.set(id, ran);
    const leftBehind = ran.ending?.type === "worker_lost" && !ran.ending.saved;
    const saved = leftBehind ? {} : await this.save(job);
    const outcome = { fence: job.fence, work: null, changed: false, ...ran, ...saved };
    await engine.decide(goal, (state, context) => settleTurn(state, findCard(state, key), outcome, context));
    this.liveUsage.delete(job);
    this.ran.delete(id);
  }

  private async dispatch(job: TurnJob, shutdown: AbortSignal): Promise<Ran> {
    const { engine, tokens, url, workers, stopping } = this.runtime;
    const { card, fence, runner, folder } = job;
    if (!runner) {
      const message = say("turn.runnerRemoved", { agent: job.agent });
      return { ending: { type: "fault", fault: { kind: "missing", message } } };
    }
    const stop = new AbortController();
    const over = new AbortController();
    let imposed: Ending | undefined;
    const impose = (ending: Ending, why: Phrase): void => {
      imposed ??= ending;
      stop.abort(new Explained(why));
    };
    const onShutdown = (): void => impose({ type: "interrupted" }, say("turn.serverStopping"));
    if (shutdown.aborted) return { ending: { type: "interrupted" } };
    shutdown.addEventListener("abort", onShutdown, { signal: over.signal });
    this.stopAfterLease(job, stop, over.signal).catch(() => {});

    const onUsage = (usage: Usage): void => {
      this.liveUsage.set(job, usage);
      const inFlight = [...this.liveUsage].flatMap(([other, used]) => (other.goal === job.goal ? [used] : []));
      const checked = engine.decide(job.goal, function* (state, { now }): Decision {
        const detail =
          findCard(state, card).turns.lease?.fence === fence && crossedBound(budgetOf(state, now), inFlight);
        if (!detail || imposed) return;
        impose({ type: "over_budget", detail }, detail);
        // No other turn starts while this one is being stopped.
        yield { type: "usage.reported", card, data: usage };
      });
      checked.catch((error) => log.warn(error, "a turn's usage was not checked"));
    };
    const actor: Actor = { kind: "agent", name: job.agent, turn: { card, fence } };
    const { token, takeBack } = tokens.lend(actor);
    try {
      const ties = { signal: stop.signal, api: { url, token }, onUsage };
      const result = await dispatchTask(this.runtime, { type: "turn", input: { ...job, runner } }, ties);
      const { session, touched, mishap } = result;
      const ending = await this.handIn(actor, job, result);
      await engine.decide(job.goal, (state, { now }) => noteRefusedWrites(state, card, result.refusedWrites, now));
      return {
        session,
        touched,
        mishap,
        changed: touched && !folder,
        usage: this.liveUsage.get(job),
        ending: ending.type === "worker_lost" ? ending : (imposed ?? ending),
      };
    } catch (error) {
      // The turn stays in the log as it is, for the next server to take over.
      if (workers && stopping.aborted) throw error;
      const usage = this.liveUsage.get(job);
      if (error === stop.signal.reason) return { usage, ending: imposed };
      if (isStorageFault(error)) return { usage, mishap: phraseOf(error) };
      const what = isRefusal(error) ? "" : say("turn.notSetUp");
      return { usage, workspaceError: sentences(what, phraseOf(error)) };
    } finally {
      takeBack();
      over.abort();
    }
  }

  /** Hands in the writeback that the agent left in a file, the same way as any other. */
  private async handIn(actor: Actor, job: TurnJob, { writeback, ending }: TaskResult<"turn">): Promise<Ending> {
    try {
      if (writeback) await this.perform(actor, "writeback", writeback);
      return ending;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (error.problem.code === "unavailable") return { type: "interrupted" };
      if (ending.type !== "exited") return ending;
      const { detail, code } = error.problem;
      const line = `${JSON.stringify(notice(detail))}\n`;
      if (code !== "stale_fence") this.runtime.host.artifacts.append(job.transcript, line);
      return { type: "bad_writeback", detail };
    }
  }

  private async stopAfterLease(job: TurnJob, stop: AbortController, signal: AbortSignal): Promise<void> {
    const { engine } = this.runtime;
    const ended = (state: GoalState): boolean => findCard(state, job.card).turns.lease?.fence !== job.fence;
    if (!(await until(engine, job.goal, ended, { signal }))) return;
    const end = await engine.inspectCard(job.card, ({ turns }) => turns.current?.end);
    if (!ownEndings.includes(end))
      return stop.abort(new Explained(say(end === "timeout" ? "turn.timedOut" : "turn.stopped")));
    await sleep(GRACE_MS[job.runner && runnerOf(job.runner).isPlainCommand ? "command" : "client"], undefined, {
      signal,
    });
    stop.abort(new Explained(say("turn.stoppedAfterWriteback")));
  }

  private async save({ card, folder, agent, fence }: TurnJob): Promise<Ran> {
    if (!folder) return {};
    const { engine, host, workers } = this.runtime;
    const turn = await engine.inspectCard(card, ({ turns }) => turns.current);
    const named = turn?.commit ?? undefined;
    const lingers = !turn?.dispatched && !ownEndings.includes(turn?.end);
    const message = turnMessage({ card, fence, agent });
    let saved: SavedWork;
    try {
      saved = await saveWork(host, { ...folder, message, commit: named, lingers });
    } catch (error) {
      return { workspaceError: say("turn.notSaved", { cause: phraseUnlessStorageFault(error) }) };
    }
    await workers?.commits.keep(folder.workspace);
    const { commit, changed, lost } = saved;
    const left = turn?.job ? (await workers?.commits.handInOf(turn.job))?.left : saved.left;
    return { changed, work: changed || named ? commit : null, left, ...(lost && { mishap: FOLDER_DELETED }) };
  }
}
