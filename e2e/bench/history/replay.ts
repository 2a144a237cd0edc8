import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { type Client, eventually, type Json } from "@/e2e/support/client";
import { type Files, git, writeFiles } from "@/e2e/support/repository";
import type { TestServer } from "@/e2e/support/server";
import { testMatcher } from "@/lib/oracle/changes/diff";
import type { Commit } from "./commits";

export interface Stage {
  server: TestServer;
  agent: Client;
  /** A clone, in which branches may be made. */
  repo: string;
  /** In place of the suggested set-up command. */
  setup?: string;
}

export interface Replayed {
  outcome: "proven" | "checked" | "asked" | "failed" | "unjudged";
  /** The rows that did not pass. */
  rows: string[];
  why: string;
  suiteRuns: number;
  /** The time of narrowed runs, in runs of the whole suite. */
  probes: number;
  isTest(path: string): boolean;
}

const MOST_TURNS = 3;
const HOUR = 3_600_000;

/** A verdict shows only some of its runs, so they are counted in the checker's cache. */
const cachedRuns = ({ dataDir }: TestServer): string[] => globSync("checks/*/results/*", { cwd: dataDir });

function costOf(server: TestServer, earlier: string[], checks: Json): Pick<Replayed, "suiteRuns" | "probes"> {
  const runs = cachedRuns(server)
    .filter((path) => !earlier.includes(path))
    .map((path) => JSON.parse(readFileSync(join(server.dataDir, path), "utf8")));
  const whole = runs.filter(({ command }) => command === checks.test);
  const narrowed = runs.filter(({ command }) => !Object.values(checks).includes(command));
  const time = (some: Json[]): number => some.reduce((sum, { durationMs }) => sum + durationMs, 0);
  return { suiteRuns: whole.length, probes: whole.length > 0 ? (time(narrowed) * whole.length) / time(whole) : 0 };
}

function outcomeOf({ verdict, column, grade }: Json): Replayed["outcome"] {
  if (!verdict || verdict.outcome === "inconclusive") return "unjudged";
  if (column === "done") return grade;
  return verdict.outcome === "failed" ? "failed" : "asked";
}

/** Files a goal on the commit's parent, and hands in the commit as an agent's work, with `edits` over it. */
export async function replay(
  { server, agent, repo, setup }: Stage,
  commit: Commit,
  edits: Files = {},
): Promise<Replayed> {
  const { owner } = server;
  const workspace = { repo, baseBranch: `before-${commit.id}` };
  git(repo, "branch", "-f", workspace.baseBranch, commit.parent);
  const { scope, ...suggested } = await owner.post("/setup/suggest", { workspace });
  const checks = { ...suggested.checks, ...(setup && { setup }) };
  const goal = await owner.post("/goals", { objective: "Replay a commit", workspace, checks, scope });
  const { key } = await owner.post(`/goals/${goal.key}/cards`, {
    title: commit.title.slice(0, 200),
    kind: commit.kind,
  });

  const isTest = testMatcher(scope);
  const old = commit.changes.filter(({ status }) => status === "M").map(({ path }) => path);
  const place = `${old.find((path) => !isTest(path)) ?? old[0]}:1`;
  const rootCause = { symptomAt: place, causeAt: place, whys: [commit.title], rule: commit.title };
  const patch = execFileSync("git", ["diff", "--binary", commit.parent, commit.id], { cwd: repo, maxBuffer: 2 ** 28 });
  const earlier = cachedRuns(server);
  let card: Json;
  let turns = 0;
  // Work that is sent back as no failure is handed in again as it is, since its author has nothing to add.
  do {
    const { lease, workspace: folder } = await agent.post(`/cards/${key}/claim`);
    if (turns === 0) {
      execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: folder.path, input: patch });
      writeFiles(folder.path, edits);
    }
    await agent.post(`/cards/${key}/writeback`, {
      fence: lease.fence,
      summary: commit.title,
      continuation: { type: "done" },
      ...(commit.kind === "fix" && old.length > 0 && { rootCause }),
    });
    card = await eventually(
      () => owner.get(`/cards/${key}`),
      ({ column }: Json) => column !== "verifying",
      HOUR,
    );
  } while (card.column === "ready" && outcomeOf(card) === "asked" && ++turns < MOST_TURNS);

  // An active goal keeps polling its repository.
  await owner.patch(`/goals/${goal.key}`, { status: "paused" });
  const unpassed = card.verdict?.rows.filter(({ status }: Json) => status !== "passed" && status !== "skipped") ?? [];
  return {
    outcome: outcomeOf(card),
    rows: unpassed.map(({ name }: Json) => name),
    why: card.verdict?.summary ?? `The card is in ${card.column} with no verdict.`,
    ...costOf(server, earlier, checks),
    isTest,
  };
}
