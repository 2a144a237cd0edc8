import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { routeOf } from "@/lib/operations/declare";
import { operationNamed } from "../../lib/operations";
import { eventually } from "../support/client";
import type { TestServer } from "../support/server";
import { addPerson } from "../support/team";
import { mayWrite, writableFolder } from "../support/temporary";

/** Who may call what. It is written out, and not derived, so that a new operation fails the tests until it is here. */
const rows = {
  owner: `createAgent editAgent retireAgent replaceToken testAgent tryAgent findClients
    createWebhook editWebhook listWebhooks testWebhook removeWebhook
    changeRole removePerson invite createSignInLink listInvitations withdrawInvitation`,
  "owner member": `createGoal createSample suggestSetup tryChecks suggestRepository configureGoal previewAmendment
    previewHandOver handOver previewDeletion deleteGoal
    amendGoal restoreTests closeRound dismissFinding editCard askAbout detach comment letThrough move reorder gateGoal answer addMemory editMemory removeMemory
    startPreview getPreview stopPreview
    createSchedule editSchedule runSchedule removeSchedule
    previewImport importCards fetchIssues syncForge deliver merge openCard race settleRace`,
  "owner member viewer": `getOverview exportEfficiency listTurns listTranscripts replayBoard getCardDiff
    getForge listPullRequests listWorkers listPeople createToken listTokens revokeToken`,
  "owner member agent": "createCard claimNext claim proposeGoal fileFinding",
  "owner member agent turn": "monitor heartbeat release writeback worktree gate",
  "owner member viewer agent": `listGoals getGoal getBoard getEfficiency listEvents listCards listLabels next listGates getGate getDiff
    listAgents getAgent getDashboard getQueue listCardsBehind getSpend listExperiments getLoop listRoles listFindings listSchedules getFinding
    listMemories readAttachment`,
  "owner member viewer agent turn": "whoami getCard listMoves cardHistory packet readArtifact",
  invitee: "getInvitation join",
};

const known = ["owner", "member", "viewer", "agent", "turn", "invitee"];
const unknown = ["nobody", "revoked", "removed"];
export const callers = [...known, ...unknown];

export const allowed = new Map(
  Object.entries(rows).flatMap(([who, names]) => names.split(/\s+/).map((name) => [name, who.split(" ")] as const)),
);

/** The code that `probeOf` gets. A field that no operation knows stops an admitted call before it does anything. */
export function expectedCode(name: string, caller: string): string {
  if (unknown.includes(caller)) return "unauthenticated";
  return allowed.get(name)?.includes(caller) ? "invalid" : "forbidden";
}

export function probeOf(name: string, goal: string): Record<string, unknown> {
  const keys: Record<string, string> = { goal, card: `${goal}-1`, gate: `${goal}-Q1`, finding: `${goal}-F1` };
  const path = routeOf(operationNamed(name)).parameters.map((field) => [field, keys[field] ?? "x"]);
  return { ...Object.fromEntries(path), unknownField: 1 };
}

export interface Cast {
  goal: string;
  /** Each caller's token. */
  tokens: Record<string, string>;
}

/** One caller of each kind, and a goal whose first card the turn holds. */
export async function gatherCallers(server: TestServer): Promise<Cast> {
  const { owner } = server;
  const { key: goal } = await owner.post("/goals", { objective: "Table", sandbox: mayWrite() });
  const { key: card } = await owner.post(`/goals/${goal}/cards`, { title: "Held" });
  const file = join(writableFolder("turn"), "token");
  const command = `printf %s "$LOOPBOARD_TOKEN" > ${file}.new; mv ${file}.new ${file}; sleep 600`;
  const agent = await server.addAgent("holder", command);
  await owner.post(`/cards/${card}/claim`, { agent: "holder" });
  const revoked = await owner.post("/tokens", { name: "Revoked" });
  await owner.request("DELETE", `/tokens/${revoked.id}`);
  const removed = await addPerson(server, "Rui", "owner");
  await owner.request("DELETE", "/people/Rui");
  const tokens = {
    owner: (await addPerson(server, "Olga", "owner")).token,
    member: (await addPerson(server, "Mei", "member")).token,
    viewer: (await addPerson(server, "Vik", "viewer")).token,
    agent: agent.token,
    turn: (await eventually(() => existsSync(file) && readFileSync(file, "utf8"))) as string,
    invitee: (await owner.post("/invitations", { name: "Ines", role: "owner" })).token,
    nobody: "",
    revoked: revoked.token,
    removed: removed.token,
  };
  return { goal, tokens };
}

/** Each cell in which a door's answer is not the table's. */
export async function wrongCells(
  names: Iterable<string>,
  codeOf: (name: string, caller: string) => Promise<string>,
  expected = expectedCode,
): Promise<string[]> {
  const wrong: string[] = [];
  for (const name of names) {
    for (const caller of callers) {
      const code = await codeOf(name, caller);
      if (code !== expected(name, caller)) wrong.push(`${name} by ${caller}: ${code}, not ${expected(name, caller)}`);
    }
  }
  return wrong;
}
