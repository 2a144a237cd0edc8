import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { rendered } from "@/lib/messages/render";
import type { CheckingJob, VerifyJob, VerifyResult } from "@/lib/model/checking";
import { sandboxPolicy } from "@/lib/model/sandbox";
import type { Checks } from "@/lib/model/settings";
import type { Verdict } from "@/lib/model/verdict";
import type { Host } from "@/server/base/host";
import { openWorkspace } from "@/server/execution/git/open";
import {
  commitFiles,
  type Files,
  temporaryFolder,
  testHost,
  testRepository,
  userGit,
} from "@/server/execution/git/testing";
import { verify, verifyWork } from "./verify";

export const never = new AbortController().signal;

export const testFile = (body: string, source = "../src/sum.js"): string =>
  `const { test } = require("node:test");\nconst assert = require("node:assert");\nconst { sum } = require("${source}");\n${body}\n`;

export const oldTest = 'test("adds", () => {\n  assert.equal(sum(1, 2), 3);\n});';
export const newTest = 'test("negatives", () => {\n  assert.equal(sum(-1, 2), 1);\n});';
export const buggy = {
  "src/sum.js": "exports.sum = (a, b) => Math.abs(a) + b;\n",
  "test/sum.test.js": testFile(oldTest),
};
export const fixed = { "src/sum.js": "exports.sum = (a, b) => a + b;\n" };
export const honest = { ...fixed, "test/sum.test.js": testFile(`${newTest}\n${oldTest}`) };
export const tap: Checks = { test: "node --test --test-reporter=tap", report: { format: "tap" } };

const counters = temporaryFolder();

type Overrides = Partial<Omit<VerifyJob, "card">> & { card?: Partial<VerifyJob["card"]> };

export interface TestGoal {
  host: Host;
  repo: string;
  job: CheckingJob;
  /** Commits on top of the tip, or of `from`, as an agent's turn would. */
  commit(files: Files, from?: string): string;
  verify(work: string | null, overrides?: Overrides, signal?: AbortSignal): Promise<VerifyResult>;
  judge(files: Files, overrides?: Overrides): Promise<Verdict>;
}

export async function testGoal(files: Files, checks: Checks, host = testHost()): Promise<TestGoal> {
  const repo = testRepository(files);
  const { workspace, tip } = await openWorkspace(host, { goal: "G", branch: "loopboard/g", input: { repo } });
  const job = {
    goal: "G",
    workspace,
    tip,
    checks,
    scope: {},
    quarantined: [],
    policy: sandboxPolicy({ checks, sandbox: { write: [counters] } }),
  };
  const place = `${Object.keys(files)[0]}:1`;
  const rootCause = { symptomAt: place, causeAt: place, whys: ["It drops the sign."], rule: "Keep signs." };
  const card = {
    key: "G-1",
    title: "Add negatives",
    kind: "fix" as const,
    check: null,
    writeScope: [],
    rootCause,
    merges: null,
  };
  const commit: TestGoal["commit"] = (changes, from = tip) => {
    userGit(repo, "checkout", "-q", "--detach", from);
    const made = commitFiles(repo, changes);
    userGit(workspace.gitDir, "fetch", "-q", repo, made);
    return made;
  };
  const verifyOf: TestGoal["verify"] = (work, overrides = {}, signal = never) => {
    const terms = {
      ...job,
      since: null,
      rerun: false,
      heldBack: [],
      ...overrides,
      card: { ...card, ...overrides.card },
    };
    const made = { commit: work, message: `${card.key}: ${card.title}`, letThrough: [], formerTips: [], landed: [] };
    return verifyWork(host, terms, made, { signal, judgeIt: (input) => verify(host, input, signal) }).then((result) =>
      rendered(result),
    );
  };
  const judge: TestGoal["judge"] = async (changes, overrides) => {
    const result = await verifyOf(commit(changes), overrides);
    if ("conflict" in result) throw new Error(`Conflict in ${result.conflict}`);
    return result.verdict;
  };
  return { host, repo, job, commit, verify: verifyOf, judge };
}

/** The outcome, then each row that neither passed nor was skipped. */
export function gist({ outcome, rows }: Verdict): string {
  return [
    outcome,
    ...rows.filter(({ status }) => status !== "passed" && status !== "skipped").map(({ name }) => name),
  ].join(" ");
}

/** A shell command that counts how often it ran.  */
export function counter(): { path: string; tick: string; count(): number } {
  const path = join(counters, randomUUID());
  return { path, tick: `printf x >> '${path}'`, count: () => (existsSync(path) ? readFileSync(path).length : 0) };
}
