import { clip } from "@/lib/core/text";
import { type Phrase, say } from "@/lib/messages/message";
import type { Fault } from "@/lib/model/agent";
import { type RunnerConfig, runnerLabel } from "@/lib/model/runners";
import { LONGEST_TIMER_MS } from "@/server/execution/async";
import type { RunnerTurn, TurnRequest, TurnResult } from "./runner";

/** These come with a 429 too, but no wait ends them. Gemini gives a model outside the plan a limit of 0. */
const NO_CREDIT =
  /insufficient.(quota|credits|balance)|credit balance|out of credits|credits are depleted|spend cap|payment required|limit: 0\b/i;
/** From OpenAI this means no credit. Gemini says it of every rate limit. */
const CHECK_BILLING = /check your plan and billing/i;
const FROM_GOOGLE = /ai\.google\.dev|googleapis\.com|RESOURCE_EXHAUSTED/;
const RATE_LIMIT =
  /(?<![:.\d])429\b|rate.?limit|too many requests|usage limit|hit your .{0,20}limit|resource.(has been )?exhausted|exhausted your|quota exceeded/i;
const OUTAGE_STATUS = /^(408|50[0234]|52\d)$/;
const OUTAGE =
  /(status|error|http|code)\W{1,3}(50[0234]|52\d)\b|(?<![:.\d])529\b|overloaded|at capacity|high demand|internal server error|server had an error|service unavailable|bad gateway|gateway time-?out/i;
const NOT_SIGNED_IN =
  /(?<![:.\d])401\b|unauthori[sz]ed|authenticat|not (logged|signed) in|(log|sign) in again|(invalid|incorrect|missing|expired) ([\w-]+ )?(x-api-)?(key|token|credentials?)\b|(api.?key|credentials?|token) (is |has )?(invalid|not valid|missing|expired)|missing environment variable/i;
const SECONDS_IN: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };
/** A monthly limit is the longest that any provider has. */
const LONGEST_WAIT_SECONDS = 31 * 86_400;
/** A reset that has only just passed is not tomorrow's. */
const JUST_PAST_MS = 15 * 60_000;

/** A longer wait for a provider is the server's to make, with the lease given back. */
export const LONGEST_WAIT_MS = 5000;

export interface Failure {
  /** The provider's or the client's own words. */
  text: string;
  status?: number | null;
  retryAfterSeconds?: number;
}

export interface Speaker {
  label: Phrase;
  /** What to do when it is not signed in. */
  signIn: Phrase;
}

/** The HTTP status decides where the client passes it on. Most pass on only the words. */
export function faultOf({ label, signIn }: Speaker, { text, status, retryAfterSeconds }: Failure): Fault {
  const said = wholeWords(text.trim(), 1000);
  if (status === 402 || NO_CREDIT.test(text) || (CHECK_BILLING.test(text) && !FROM_GOOGLE.test(text))) {
    return { kind: "auth", message: say("runner.noCredit", { label, said }) };
  }
  const limited = status ? status === 429 : RATE_LIMIT.test(text);
  if (limited || (status ? OUTAGE_STATUS.test(String(status)) : OUTAGE.test(text))) {
    const wait = retryAfterSeconds ?? waitNamedIn(text);
    return {
      kind: "rate_limit",
      message: say(limited ? "runner.rateLimited" : "runner.outage", { label, said }),
      ...(!limited && { outage: true }),
      ...(wait !== undefined && { retryAfterSeconds: Math.min(LONGEST_WAIT_SECONDS, Math.max(1, Math.ceil(wait))) }),
    };
  }
  if (status ? status === 401 || status === 403 : NOT_SIGNED_IN.test(text)) {
    return { kind: "auth", message: say("runner.notSignedIn", { label, signIn, said }) };
  }
  return { kind: "crash", message: say("runner.failed", { label, said }) };
}

/** The end of a program's output, for a message. It starts at a whole word: the redactor could not recognise half a key. */
export function lastOutput(output: string): string {
  const text = output.trim();
  return text.length <= 1000 ? text : `…${text.slice(-1000).replace(/^\S*/, "")}`;
}

/** The redactor could not recognise half a key. */
export function wholeWords(text: string, length: number): string {
  if (text.length <= length) return text;
  const cut = clip(text, length);
  return `${cut.slice(0, Math.max(cut.lastIndexOf(" "), cut.lastIndexOf("\n"), 0))} …`;
}

/** Reads "try again in 1m30s", "retry after 20 seconds" and Gemini's `"retryDelay": "26s"`, or else a time of day. */
function waitNamedIn(text: string): number | undefined {
  const [, span] =
    /(?:(?:again|retry|resets?) (?:in|after) |retryDelay\W+)((?:[\d.]+ ?[a-z]+,? ?){1,4})/i.exec(text) ?? [];
  const parts = [...(span ?? "").toLowerCase().matchAll(/(\d+(?:\.\d+)?) ?(ms|[smhd])/g)];
  if (parts.length === 0) return secondsToReset(text);
  return parts.reduce((sum, [, count, unit]) => sum + Number(count) * (SECONDS_IN[unit ?? ""] ?? 0), 0);
}

/** Codex's "try again at Jan 2nd, 2027 3:45 PM" and Claude Code's "resets 6:30am", both in this machine's time. */
function secondsToReset(text: string): number | undefined {
  const [, day, year, hour, minute = "00", half] =
    /(?:again at|resets) (?:([a-z]{3} \d+)[a-z]*,? (?:(\d{4}),? |at )?)?(\d+)(?::(\d\d))? ?([ap]m)/i.exec(text) ?? [];
  const now = new Date();
  const at = new Date(`${day ? `${day}, ${year ?? now.getFullYear()}` : now.toDateString()} ${hour}:${minute} ${half}`);
  const isPast = (): boolean => at.getTime() < now.getTime() - JUST_PAST_MS;
  if (!day && isPast()) at.setDate(at.getDate() + 1);
  if (day && !year && isPast()) at.setFullYear(at.getFullYear() + 1);
  // The time is cut to its minute.
  return at > now ? (at.getTime() - now.getTime()) / 1000 + 60 : undefined;
}

const SILENCE_SECONDS = 600;

const OPEN_CALLS = 1000;
/** No runner can resume this. Null would leave the card with the session that it had. */
const NO_SESSION = "(none)";

export interface WatchedTurn extends RunnerTurn {
  /** The client or model said something in its protocol. Stray output is no sign of life. */
  alive(): void;
  /** While the client has tasks running in the background, it may wait for them in silence. */
  inBackground(tasks: number): void;
  /** Ends the turn through its signal, with this fault. */
  fail(fault: Fault): void;
}

/** Adds a watchdog: a runner that is silent for too long, while none of its tools runs, has hung. */
export async function watched(
  config: RunnerConfig & { silenceSeconds?: number },
  turn: RunnerTurn,
  run: (turn: WatchedTurn) => Promise<TurnResult>,
): Promise<TurnResult> {
  const seconds = config.silenceSeconds ?? SILENCE_SECONDS;
  const stop = new AbortController();
  const signal = AbortSignal.any([turn.signal, stop.signal]);
  const openCalls = new Set<string>();
  let backgroundTasks = 0;
  let fault: Fault | null = null;

  const fail = (cause: Fault): void => {
    if (signal.aborted) return;
    fault = cause;
    stop.abort();
  };
  const onSilence = (): void => {
    if (openCalls.size + backgroundTasks > 0) return;
    fail({ kind: "hang", message: say("runner.silent", { runner: runnerLabel(config), count: seconds }) });
  };
  const timer = setTimeout(onSilence, Math.min(seconds * 1000, LONGEST_TIMER_MS));
  const emit: TurnRequest["emit"] = (event) => {
    if (event.type === "tool_call" && openCalls.size < OPEN_CALLS) openCalls.add(event.id);
    if (event.type === "tool_result") openCalls.delete(event.id);
    if (event.type !== "output") timer.refresh();
    turn.emit(event);
  };
  const inBackground = (tasks: number): void => {
    backgroundTasks = tasks;
  };

  try {
    const result = await run({ ...turn, signal, emit, fail, inBackground, alive: () => void timer.refresh() });
    if (signal.aborted) return { ...result, fault };
    // The session itself may be what is broken, so the retry goes without it.
    return result.fault?.kind === "crash" && turn.session ? { ...result, session: NO_SESSION } : result;
  } finally {
    clearTimeout(timer);
    // Node keeps a combined signal that has listeners until it aborts.
    stop.abort();
  }
}
