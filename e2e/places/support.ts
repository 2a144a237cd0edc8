import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, type Json } from "../support/client";
import { agentThatWrites, calculator, type Files, git, makeRepository } from "../support/repository";
import type { TestServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";

/** A user's repository, with the remote that it was cloned from. */
export function clonedProject(files: Files = {}) {
  const remote = temporaryFolder("remote");
  git(remote, "init", "-q", "--bare", "-b", "main");
  const repo = makeRepository({ ...calculator.files, "README.md": "Mine.\n", ...files });
  git(repo, "remote", "add", "origin", remote);
  git(repo, "push", "-q", "-u", "origin", "main");
  return { repo, remote };
}

const textOf = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : null);

/** All of a repository that only its user may change: every ref but the goals' branches, and what else it keeps. */
export function stateOf(repo: string) {
  const own = git(repo, "rev-parse", "--absolute-git-dir");
  const isBare = own === repo;
  const refs = git(repo, "for-each-ref", "--format=%(refname) %(objectname)").split("\n");
  const isGoalBranch = (row: string) => !isBare && /^refs\/heads\/loopboard\/[a-z0-9]+-[0-9a-f]{4} /.test(row);
  const files = isBare ? [] : git(repo, "ls-files", "-z", "--cached", "--others").split("\0").filter(Boolean);
  return {
    refs: refs.filter((row) => !isGoalBranch(row)),
    ...Object.fromEntries(
      ["HEAD", "config", "logs/refs/stash", "hooks/pre-commit"].map((name) => [name, textOf(join(own, name))]),
    ),
    worktrees: existsSync(join(own, "worktrees")),
    index: isBare ? null : git(repo, "ls-files", "--stage"),
    files: Object.fromEntries(files.map((file) => [file, textOf(join(repo, file))])),
  };
}

export const isAtRest = ({ column, waitingOn }: Json) =>
  column !== "running" && column !== "verifying" && !waitingOn?.includes("being saved");

/** The calculator's tests in one process. `node --test` would start one more for each file, four times for each card. */
export const checks = {
  ...calculator.checks,
  test: `node --test-reporter=tap $(printf ' --import ./%s' test/*.js) -e ''`,
};

let agents = 0;

/** Goals on one server, driven as a person drives them. */
export function driver(server: () => TestServer) {
  const owner = () => server().owner;

  async function goalOn(repo: string, { workspace = {}, ...fields }: Json = {}) {
    const goal = await owner().post("/goals", {
      objective: "Mend",
      workspace: { repo, ...workspace },
      checks,
      ...fields,
    });
    const openGates = async () =>
      (await owner().get("/gates?status=open")).items.filter((gate) => gate.goal === goal.key);
    const current = () => owner().get(`/goals/${goal.key}`);
    const file = async (card: object = {}) =>
      (await owner().post(`/goals/${goal.key}/cards`, { title: "Mend add", kind: "fix", ...card })).key;

    /** A shell agent runs the command, and the card comes to rest. */
    async function turn(key: string, command: string, runner = {}) {
      const name = `agent-${++agents}`;
      await server().addAgent(name, { kind: "shell", command, ...runner });
      await owner().post(`/cards/${key}/claim`, { agent: name });
      const card = await owner().card(key, isAtRest);
      const { text } = await owner().get(`/artifacts/${card.transcript}`);
      const said = text
        .split("\n")
        .flatMap((line) => (line ? (JSON.parse(line).text ?? []) : []))
        .join("");
      return { ...card, said };
    }

    /** The agent does `first`, then makes an honest, tested fix and says done. */
    async function fix(first = "true", files: Files = calculator.fix, card = {}, runner = {}) {
      return turn(await file(card), `( ${first}\n); ${agentThatWrites(files, calculator.done)}`, runner);
    }

    async function approve(gate: Json) {
      await owner().post(`/gates/${gate.key}/answer`, { option: "approve" });
      return (await eventually(current, ({ delivery }) => delivery.status !== "running")).delivery;
    }

    async function merge() {
      expect(await approve(await owner().post(`/goals/${goal.key}/merge`))).toMatchObject({
        status: "done",
        detail: "",
      });
    }

    const landed = (from = repo) => git(from, "diff", "--name-only", `main...${goal.branch}`).split("\n");
    return { goal, current, openGates, file, turn, fix, approve, merge, landed };
  }

  return goalOn;
}

export const heldBy = (card: Json) => Object.fromEntries(card.heldBack.map(({ path, why }) => [path, why]));

export const KEY = `sk-ant-api03-${"Zq7hT2mK9xW4vB8nR5cJ".repeat(3)}`;

export const GO_ON = `echo '{"summary":"Looked.","continuation":{"type":"continue"}}' > "$LOOPBOARD_WRITEBACK"`;

export const FIXED = Object.keys(calculator.fix);

/** Git's own commands, where a submodule's address is a folder. */
export const gitWithFiles = (repo: string, ...args: string[]) => git(repo, "-c", "protocol.file.allow=always", ...args);
