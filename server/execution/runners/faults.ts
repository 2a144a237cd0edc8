import { clip } from "@/lib/core/text";
import type { Fault } from "@/lib/model/agent";

/** These come with a 429 too, but no wait ends them. */
const NO_CREDIT = /insufficient.(quota|credits|balance)|credit balance|payment required|check your plan and billing/i;
const RATE_LIMIT =
  /(?<![:.\d])(429|529)\b|rate.?limit|too many requests|usage limit|hit your .{0,20}limit|overloaded|resource.(has been )?exhausted|quota exceeded/i;
const NOT_SIGNED_IN =
  /(?<![:.\d])401\b|unauthori[sz]ed|authenticat|not (logged|signed) in|(log|sign) in again|(invalid|incorrect|missing|expired) ([\w-]+ )?(x-api-)?(key|token|credentials?)\b|(api.?key|credentials?|token) (is |has )?(invalid|not valid|missing|expired)|missing environment variable/i;
const SECONDS_IN: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };

export interface Failure {
  /** The provider's or the client's own words. */
  text: string;
  status?: number | null;
  retryAfterSeconds?: number;
}

export interface Speaker {
  label: string;
  /** What to do when it is not signed in. */
  signIn: string;
}

/** The HTTP status decides where the client passes it on. Most pass on only the words. */
export function faultOf({ label, signIn }: Speaker, { text, status, retryAfterSeconds }: Failure): Fault {
  const said = `It said: ${wholeWords(text.trim(), 1000)}`;
  if (status === 402 || NO_CREDIT.test(text)) {
    return { kind: "auth", message: `${label}'s account has no credit left. Add credit with its provider. ${said}` };
  }
  if (status ? status === 429 || status === 529 : RATE_LIMIT.test(text)) {
    const wait = retryAfterSeconds ?? waitNamedIn(text);
    const message = `${label} reached a rate limit, and will go on after a wait. ${said}`;
    return {
      kind: "rate_limit",
      message,
      ...(wait !== undefined && { retryAfterSeconds: Math.max(1, Math.ceil(wait)) }),
    };
  }
  if (status ? status === 401 || status === 403 : NOT_SIGNED_IN.test(text)) {
    return { kind: "auth", message: `${label} is not signed in, or its key was refused. ${signIn} ${said}` };
  }
  return { kind: "crash", message: `${label} failed. Check its settings, its model and its connection. ${said}` };
}

/** The redactor could not recognise half a key. */
export function wholeWords(text: string, length: number): string {
  if (text.length <= length) return text;
  const cut = clip(text, length);
  return `${cut.slice(0, Math.max(cut.lastIndexOf(" "), cut.lastIndexOf("\n"), 0))} …`;
}

/** Reads "try again in 1m30s", "retry after 20 seconds" and Codex's "try again at Jan 2nd, 2027 3:45 PM". */
function waitNamedIn(text: string): number | undefined {
  const [, span] = /(?:again|retry|resets?) (?:in|after) ((?:[\d.]+ ?[a-z]+,? ?){1,4})/i.exec(text) ?? [];
  const parts = [...(span ?? "").toLowerCase().matchAll(/(\d+(?:\.\d+)?) ?(ms|[smhd])/g)];
  if (parts.length > 0)
    return parts.reduce((sum, [, count, unit]) => sum + Number(count) * (SECONDS_IN[unit ?? ""] ?? 0), 0);
  const [, day, time] = /again at (\w+ \d+\w\w, \d{4} )?(\d+:\d\d [AP]M)/i.exec(text) ?? [];
  const at = time && Date.parse(`${day?.replace(/\w\w,/, ",") ?? new Date().toDateString()} ${time}`);
  // The time is cut to its minute.
  return at && at > Date.now() ? (at - Date.now()) / 1000 + 60 : undefined;
}
