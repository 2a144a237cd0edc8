import { STATUS_CODES } from "node:http";
import { translateSentence } from "@/lib/language/sentences";
import { type Problem, refusalStatus } from "@/lib/messages/refusal";

export interface ProblemReply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** RFC 9457. Only `detail` follows the caller's first language: programs rely on the rest. */
export function problemReply(problem: Problem, acceptLanguage = ""): ProblemReply {
  const detail = /^zh\b/i.test(acceptLanguage) ? translateSentence(problem.detail) : problem.detail;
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
