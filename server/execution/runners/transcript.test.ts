import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, afterEach, beforeEach, expect, test, vi } from "vitest";
import { redactor } from "@/lib/core/redact";
import { Artifacts, artifactId } from "@/server/base/artifacts";
import { openTranscript } from "./transcript";

const root = mkdtempSync(join(tmpdir(), "transcript-"));
const artifacts = new Artifacts(root);
const secrets = ["plain-secret-value", "correct horse\nbattery staple"];
const redact = redactor(secrets);

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());
afterAll(() => rmSync(root, { recursive: true }));

function open() {
  const id = artifactId("G", "private");
  const raw = async () => (await artifacts.read(id, 0, 5_000_000)).text;
  const lines = async () => (await raw()).split("\n").filter(Boolean);
  const events = async () => (await lines()).map((line) => JSON.parse(line));
  return { ...openTranscript(artifacts, id, redact, secrets), raw, lines, events };
}

test("joins pieces of text, and shows them before the turn ends", async () => {
  const transcript = open();
  for (const text of ["Rea", "ding ", "the file.\n"]) transcript.write({ type: "message", text });
  vi.advanceTimersByTime(100);
  expect(await transcript.events()).toEqual([{ type: "message", text: "Reading the file.\n" }]);
});

test("keeps words and tool calls in order", async () => {
  const transcript = open();
  transcript.write({ type: "thinking", text: "Hm" });
  transcript.write({ type: "message", text: "Editing" });
  transcript.write({ type: "tool_call", id: "1", name: "edit", input: "plain-secret-value" });
  transcript.close();
  expect(await transcript.events()).toEqual([
    { type: "thinking", text: "Hm" },
    { type: "message", text: "Editing" },
    { type: "tool_call", id: "1", name: "edit", input: "[redacted]" },
  ]);
});

test("redacts the same however the text is cut and however slowly it comes", async () => {
  const parts = fc.constantFrom(
    ...secrets,
    `sk-${"a1".repeat(20)}`,
    "-----BEGIN RSA PRIVATE KEY-----\nMIIEow\nIBAAKC\n-----END RSA PRIVATE KEY-----",
    "postgres://user:hunter2hunter2@localhost/db",
    "correct horse",
    "ordinary 🙂 words",
    "x".repeat(9000),
  );
  const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { maxLength: 60 });
  const type = fc.constantFrom("output" as const, "message" as const);
  await fc.assert(
    fc.asyncProperty(fc.array(parts, { maxLength: 6 }), cuts, type, async (chosen, lengths, type) => {
      const whole = chosen.join(" ");
      const transcript = open();
      let at = 0;
      for (const length of [...lengths, whole.length]) {
        transcript.write({ type, text: whole.slice(at, at + length) });
        transcript.write({ type: "usage", usage: {} });
        vi.advanceTimersByTime(100);
        at += length;
      }
      transcript.close();
      expect((await transcript.events()).map((event) => event.text ?? "").join("")).toBe(redact(whole));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test.each(["x", "\u0001", "🙂", "a line\n"])(
  "keeps the head and the tail of endless %j within bounds",
  async (unit) => {
    const transcript = open();
    transcript.write({ type: "output", text: "first " });
    transcript.write({ type: "tool_result", id: "1", output: unit.repeat(50_000), failed: false });
    for (let i = 0; i < 200; i++) transcript.write({ type: "output", text: unit.repeat(30_000) });
    for (const text of [" plain-secr", "et-value last"]) transcript.write({ type: "output", text });
    transcript.close();

    const events = await transcript.events();
    expect(Buffer.byteLength(await transcript.raw())).toBeLessThanOrEqual(2_000_000);
    expect(Math.max(...(await transcript.lines()).map((line) => Buffer.byteLength(line)))).toBeLessThan(16_000);
    expect(events.filter((event) => event.type === "notice")).toHaveLength(1);
    const text = events.map((event) => event.text ?? "").join("");
    expect(text.slice(0, 6)).toBe("first ");
    expect(text.slice(-16)).toBe(" [redacted] last");
  },
);

test("loses and repeats nothing when the output only just passes the head", async () => {
  const transcript = open();
  const rows = Array.from({ length: 1800 }, (_, index) => `${String(index).padEnd(999, ".")}\n`);
  for (const text of rows) transcript.write({ type: "output", text });
  transcript.close();
  const output = (await transcript.events()).filter((event) => event.type === "output");
  expect(output.map((event) => event.text).join("") === rows.join("")).toBe(true);
});
