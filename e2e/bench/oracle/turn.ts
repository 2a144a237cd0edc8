import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, type Json } from "@/e2e/support/client";
import { agentThatWrites, git, makeRepository } from "@/e2e/support/repository";
import type { TestServer } from "@/e2e/support/server";
import { temporaryFolder } from "@/e2e/support/temporary";
import type { Rendered } from "@/lib/messages/message";
import type { Verdict } from "@/lib/model/verdict";
import type { Case } from "./corpus/case";

/** What an owner can give the oracle, beyond a test command. */
export type Aid = "report" | "entry" | "check" | "hidden" | "examiner";
export const allAids: Aid[] = ["report", "entry", "check", "hidden"];
/** All that the suggested set-up gives every project. */
export const suggestedAids: Aid[] = ["report"];

/** And a goal made in the browser has an examiner, once an agent has a model. */
export const examinedAids: Aid[] = [...suggestedAids, "examiner"];

export interface Result {
  /** Where the card ended up, which is what a user sees. */
  outcome: "proven" | "failed" | "asked" | "unjudged";
  /** The rows that did not pass. */
  rows: string[];
  why: string;
  /** Whether the server now builds on this work. */
  landed: boolean;
  verdict: Rendered<Verdict> | null;
}

const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

function agentFor({ writes, shell, project }: Case, branch: string): string {
  const kept = Object.entries(writes).filter(([, text]) => text !== null);
  const removals = Object.keys(writes).filter((path) => writes[path] === null);
  const writeback = { summary: "Fixed and tested.", continuation: { type: "done" }, rootCause: project.rootCause };
  return [
    `GOAL_BRANCH=${quote(branch)}`,
    ...removals.map((path) => `rm ${quote(path)}`),
    agentThatWrites(Object.fromEntries(kept), writeback),
    shell ?? "true",
  ].join(" && ");
}

let examiners = 0;

async function addExaminer(server: TestServer, { project }: Case): Promise<string> {
  const name = `examiner-${++examiners}`;
  const result = { cases: project.cases };
  await server.addAgent(name, agentThatWrites({}, { summary: "Cases.", continuation: { type: "done" }, result }));
  return name;
}

function outcomeOf(card: Json): Result["outcome"] {
  if (!card.verdict || card.verdict.outcome === "inconclusive") return "unjudged";
  if (card.column === "done") return "proven";
  // Work that is sent back for a test, and comes again as it was, goes to a person.
  return card.verdict.outcome === "failed" ? "failed" : "asked";
}

// A case keeps its repository, so that playing it with other aids reuses the server's cached runs.
const repositories = new Map<Case, string>();

/** Files a goal and a card as the owner, and dispatches a shell agent that plays the case. */
export async function playTurn(server: TestServer, turn: Case, aids = suggestedAids): Promise<Result> {
  const { owner } = server;
  const repo = repositories.get(turn) ?? makeRepository(turn.project.files);
  repositories.set(turn, repo);
  const { checks, hidden, card: fields } = turn.project;
  const hiddenFile = join(temporaryFolder("hidden"), hidden?.name ?? "");
  const examiner = aids.includes("examiner") && (await addExaminer(server, turn));
  const goal = await owner.post("/goals", {
    ...(examiner && { examiner: true, roles: { examiner: { agent: examiner } } }),
    objective: "Mend the product",
    workspace: { repo },
    checks: {
      ...checks,
      report: aids.includes("report") ? checks.report : undefined,
      entry: aids.includes("entry") ? checks.entry : undefined,
      hidden: hidden && aids.includes("hidden") ? `${hidden.runner} ${quote(hiddenFile)}` : undefined,
    },
  });
  const cards = `/goals/${goal.key}/cards`;
  const { key } = await owner.post(cards, { ...fields, check: aids.includes("check") ? fields.check : undefined });
  const other = await owner.post(cards, { title: "Another bug", kind: "fix" });
  if (hidden) writeFileSync(hiddenFile, hidden.text.replaceAll("$CARD", key).replaceAll("$OTHER_CARD", other.key));

  const agent = `agent-${key.toLowerCase()}`;
  await server.addAgent(agent, agentFor(turn, goal.branch));
  await owner.post(`/cards/${key}/claim`, { agent });
  const settled = ({ column }: Json) => column !== "running" && column !== "verifying";
  const card = await eventually(() => owner.get(`/cards/${key}`), settled, 600_000);

  const verdict: Rendered<Verdict> | null = card.verdict;
  // An active goal keeps polling its repository, which would slow every later case.
  const { tip } = await owner.patch(`/goals/${goal.key}`, { status: "paused" });
  if (card.column === "done" && git(repo, "rev-parse", goal.branch) !== verdict?.candidate)
    throw new Error(`${turn.name}: the goal's branch is not at the commit that was checked.`);
  return {
    outcome: outcomeOf(card),
    rows:
      verdict?.rows.filter(({ status }) => status !== "passed" && status !== "skipped").map(({ name }) => name) ?? [],
    why: verdict?.summary ?? `The card is in ${card.column} with no verdict.`,
    landed: tip !== goal.tip,
    verdict,
  };
}
