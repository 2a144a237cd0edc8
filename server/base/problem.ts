import { type IncomingHttpHeaders, type ServerResponse, STATUS_CODES } from "node:http";
import { messageOf } from "@/lib/core/text";
import { say } from "@/lib/messages/message";
import { READER_HEADER, renderFor } from "@/lib/messages/reader";
import { isRefusal, type Problem, phraseOf, type RefusalCode, refusalStatus } from "@/lib/messages/refusal";
import { log } from "./log";

export const namesFullDisk = (text: string): boolean => /ENOSPC|EDQUOT|no space left on device|disk quota/i.test(text);

/** Since the process started. It is a plain map, so that counting loads nothing. */
export const refusalCounts = new Map<RefusalCode, number>();

export function add<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

export interface ProblemReply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** RFC 9457. Only `detail` follows the caller's first language: programs rely on the rest. */
export function problemReply(problem: Problem, asked: IncomingHttpHeaders = {}): ProblemReply {
  const detail = renderFor(asked[READER_HEADER] ?? asked["accept-language"]?.slice(0, 2))(problem.detail);
  const status = refusalStatus[problem.code];
  return {
    status,
    headers: {
      "content-type": "application/problem+json",
      ...(status === 401 && { "www-authenticate": "Bearer" }),
      ...(status === 429 && { "retry-after": "1" }),
    },
    body: JSON.stringify({ type: "about:blank", title: STATUS_CODES[status], status, ...problem, detail }),
  };
}

function failureOf(error: unknown): Problem {
  log.error(error, "a call failed");
  return namesFullDisk(messageOf(error))
    ? { code: "unavailable", detail: say("request.diskFull") }
    : { code: "internal", detail: say("request.serverFailed", { cause: phraseOf(error) }) };
}

/** Anything that is not a refusal is the server's own fault, and is logged. */
export function problemOf(error: unknown): Problem {
  const problem = isRefusal(error) ? error.problem : failureOf(error);
  add(refusalCounts, problem.code);
  return problem;
}

export function refuseRequest(response: ServerResponse, problem: Problem): void {
  const { status, headers, body } = problemReply(problem, response.req.headers);
  response.writeHead(status, headers).end(body);
}
