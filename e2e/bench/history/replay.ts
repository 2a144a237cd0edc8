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
  /** A `broken` commit failed, and does break a command of its project's that passed before it. */
  outcome: "proven" | "checked" | "asked" | "failed" | "broken" | "unjudged";
  /** The rows that did not pass. */
  rows: string[];
  why: string;
  /** The time of all its checks but set-up and lint, the base's included, in runs of the whole suite. */
  cost: number;
  /** The part of that which `exercised` added. */
  exercised: number;
  isTest(path: string): boolean;
}

const MOST_TURNS = 3;
const HOUR = 3_600_000;

/** A verdict shows only some of its runs, so they are counted in the checker's cache. */
const cachedRuns = ({ dataDir }: TestServer): string[] => globSync("checks/*/results/*", { cwd: dataDir });

function costOf(
  server: TestServer,
  earlier: string[],
  checks: Json,
  rows: Json[],
): Pick<Replayed, "cost" | "exercised"> {
  const runs = cachedRuns(server)
    .filter((path) => !earlier.includes(path))
    .map((path) => JSON.parse(readFileSync(join(server.dataDir, path), "utf8")));
  const rowsOf = ({ command, durationMs }: Json): string[] =>
    rows
      .filter((row) => row.runs.some((run: Json) => command.includes(run.command) && run.durationMs === durationMs))
      .map(({ name }) => name);
  // Mutants are the runs that no row shows.
  const isProbe = (run: Json): boolean =>
    rowsOf(run).length > 0 ? rowsOf(run).join() === "exercised" : !Object.values(checks).includes(run.command);
  // Lint leaves the candidate compiled, which spares its suite that work. So the unit is the longest run that these rows show.
  const timed = rows.filter(({ name }) => ["run", "red", "kept"].includes(name)).flatMap((row) => row.runs);
  const unit = timed.length > 0 ? Math.max(...timed.map(({ durationMs }) => durationMs)) : Number.POSITIVE_INFINITY;
  const worth = (some: Json[]): number => some.reduce((sum, { durationMs }) => sum + durationMs, 0) / unit;
  return {
    cost: worth(runs.filter((run) => isProbe(run) || ![checks.setup, checks.lint].includes(run.command))),
    exercised: worth(runs.filter(isProbe)),
  };
}

/** By exit codes alone, on the commit and on its parent, so that no rule of the oracle has a say. */
async function isBroken({ server, repo }: Stage, commit: Commit, checks: Json): Promise<boolean> {
  const stepsAt = async (id: string): Promise<Json[]> => {
    git(repo, "branch", "-f", `at-${id}`, id);
    return (await server.owner.post("/setup/try", { workspace: { repo, baseBranch: `at-${id}` }, checks })).items;
  };
  const [before, after] = [await stepsAt(commit.parent), await stepsAt(commit.id)];
  return after.some(({ status }, at) => status === "failed" && before[at].status === "passed");
}

function outcomeOf({ verdict, column, grade }: Json): Replayed["outcome"] {
  if (!verdict || verdict.outcome === "inconclusive") return "unjudged";
  if (column === "done") return grade;
  return verdict.outcome === "failed" ? "failed" : "asked";
}

/** Files a goal on the commit's parent, and hands in the commit as an agent's work, with `edits` over it. */
export async function replay(stage: Stage, commit: Commit, edits?: Files): Promise<Replayed> {
  const { server, agent, repo, setup } = stage;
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
  const sources = commit.changes.filter(({ path }) => !isTest(path));
  const place = `${(sources.find(({ status }) => status !== "A") ?? sources[0] ?? commit.changes[0])?.path}:1`;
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
      writeFiles(folder.path, edits ?? {});
    }
    await agent.post(`/cards/${key}/writeback`, {
      fence: lease.fence,
      summary: commit.title,
      continuation: { type: "done" },
      ...(commit.kind === "fix" && { rootCause }),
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
  const cost = costOf(server, earlier, checks, card.verdict?.rows ?? []);
  const broken = outcomeOf(card) === "failed" && !edits && (await isBroken(stage, commit, checks));
  return {
    outcome: broken ? "broken" : outcomeOf(card),
    rows: unpassed.map(({ name }: Json) => name),
    why: card.verdict?.summary ?? `The card is in ${card.column} with no verdict.`,
    ...cost,
    isTest,
  };
}
