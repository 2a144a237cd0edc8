import { expect, test } from "vitest";
import { checkStored, EVENT_VERSION, typeOf, upcast } from "./log";

const workspace = { repo: "/r", gitDir: "/r/.git", checkout: "/r", baseBranch: "main", branch: "goal", copy: [] };
const check = (type, data) => checkStored(typeOf({ type }).schema, data);

test.each([
  ["workspace.opened", { workspace, tip: "a" }, { workspace: { ...workspace, folder: "", oldLayout: true } }],
  ["delivery.started", { commit: "a", command: ["merge"] }, { kind: "merge" }],
  ["delivery.started", { kind: "deploy", commit: "a", script: "go" }, { kind: "deploy" }],
])("%s of version 1 is read in today's shape", (type, stored, expected) => {
  const data = upcast(type, 1, stored);
  expect(data).toMatchObject(expected);
  check(type, data);
  expect(upcast(type, EVENT_VERSION, data)).toBe(data);
});

test.each([
  ["card.moved", { from: "ready", to: "nowhere", reason: "" }],
  ["card.moved", { from: "ready", to: "done", reason: { id: "no.such" } }],
  ["card.edited", { version: 9 }],
  ["lease.granted", { holder: "ada", fence: "../x" }],
  ["goal.configured", { workspace }],
])("%s with %j is refused", (type, data) => {
  expect(() => check(type, data)).toThrow();
});

test("a text that redaction has lengthened past its bound still loads", () => {
  expect(() => check("card.edited", { title: "x".repeat(310), link: "https://[redacted]@host/" })).not.toThrow();
});

test("a card that quotes a program's output still loads, whatever that printed", () => {
  expect(() => check("card.created", { title: "Look", body: "The probe now prints: a\0b\udc00" })).not.toThrow();
  expect(() => check("card.created", { title: "Look", writeScope: ["*a*b*c*d*e"] })).toThrow();
});
