import { afterEach, expect, test, vi } from "vitest";
import { rendered } from "@/lib/messages/render";
import { faultOf } from "./faults";

const speaker = { label: "Codex", signIn: "Run `codex login`." };
const quota = "You exceeded your current quota, please check your plan and billing details.";
afterEach(() => vi.useRealTimers());

test.each([
  ["unexpected status 401 Unauthorized", undefined, "auth"],
  ["Not logged in · Please run /login", undefined, "auth"],
  ["Internal error: invalid x-api-key", undefined, "auth"],
  ["API key not valid. Please pass a valid API key.", undefined, "auth"],
  ["Missing environment variable: `OPENAI_API_KEY`.", undefined, "auth"],
  ["You exceeded your current quota, please check your plan and billing details.", 429, "auth"],
  ["exceeded retry limit, last status: 429 Too Many Requests", undefined, "rate_limit"],
  ["Overloaded", 529, "rate_limit"],
  ["Something broke", 500, "rate_limit"],
  ["unexpected status 503 Service Unavailable: Broke", undefined, "rate_limit"],
  ["API Error: 502 <html>", undefined, "rate_limit"],
  ["Selected model is at capacity. Please try a different model.", undefined, "rate_limit"],
  ["We’re currently experiencing high demand, which may cause temporary errors.", undefined, "rate_limit"],
  [`${quota} For more information, head to: https://ai.google.dev/gemini-api/docs/rate-limits.`, 429, "rate_limit"],
  [`${quota}\n* Quota exceeded for metric: requests, limit: 0, model: pro\nPlease retry in 20s.`, 429, "auth"],
  ["Quota exceeded. Check your plan and billing details.", undefined, "auth"],
  ["Your workspace is out of credits. Add credits to continue.", undefined, "auth"],
  ["Not implemented", 501, "crash"],
  ["500 tests failed", undefined, "crash"],
  ["invalid request: max_tokens is too large", 400, "crash"],
  ["Invalid request: the prompt has too many tokens", undefined, "crash"],
  ["Invalid JSON: Unexpected token '<'", undefined, "crash"],
  ["TypeError: x is undefined\n    at run (/app/cli.js:429:13)", undefined, "crash"],
  ["stream disconnected before completion", undefined, "crash"],
])("%s (%s) is %s", (text, status, kind) => {
  expect(rendered(faultOf(speaker, { text, status }))).toMatchObject({ kind, message: expect.stringContaining(text) });
});

test.each([
  ["Please try again in 1m30.5s.", 91],
  ["Please try again in 250ms.", 1],
  ["Retry after 20 seconds", 20],
  ["Try again in 2 days 3 hours 5 minutes.", 2 * 86_400 + 3 * 3600 + 300],
  ["Try again at 3:45 PM.", 46 * 60],
  ["Try again at Jan 2nd, 2027 3:00 PM.", 86_400 + 60],
  ["· resets 4pm (UTC)", 3600 + 60],
  ["· resets 6:30am (UTC)", 15.5 * 3600 + 60],
  ["· resets Jan 3, 3pm (UTC)", 2 * 86_400 + 60],
  ['"retryDelay": "26s"', 26],
  ["Try again later.", undefined],
])("reads the wait in: %s", (advice, seconds) => {
  vi.setSystemTime(new Date(2027, 0, 1, 15, 0));
  expect(rendered(faultOf(speaker, { text: `You've hit your usage limit. ${advice}` })).retryAfterSeconds).toBe(
    seconds,
  );
});

test("never cuts a long message in the middle of a key", () => {
  const { message } = rendered(faultOf(speaker, { text: `${"word ".repeat(198)}sk-${"k".repeat(40)}` }));
  expect(message).toMatch(/word …$/);
});
