import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { commitFiles, git, ownRepository, writeFiles } from "../support/repository";
import { mayWrite } from "../support/temporary";
import { checks, makeProject, outcome, pause, provenBlameless, work, workFor } from "./support/project";

const app = useServer();

async function project(objective, before) {
  const repo = makeProject();
  const { goal, key } = await app.goal(
    { objective, workspace: { repo }, checks: checks(before), sandbox: mayWrite() },
    "Card",
  );
  const dispatch = async (command, card = key) => {
    await app.server.addAgent(`agent-${card}`, command);
    return app.owner.post(`/cards/${card}/claim`, { agent: `agent-${card}` });
  };
  const landed = (from = repo) => git(from, "diff", "--name-status", "main", goal.branch).split("\n");
  return { repo, goal, key, dispatch, landed, added: Object.keys(workFor(key)).map((file) => `A\t${file}`) };
}

const done = `echo '{"summary":"Done.","continuation":{"type":"done"}}' > "$LOOPBOARD_WRITEBACK"`;

describe.concurrent("a deleted worktree", () => {
  test.for([
    ["crashes", (wait) => `${wait} && ${work}`],
    ["says it is done", (wait) => `${work}; ${wait}; ${done}`],
    ["makes the folder again", (wait) => `here=$PWD; ${wait}; mkdir -p $here/src $here/test; cd $here; ${work}`],
  ])("in mid-turn costs a new turn and no failure, when the agent %s", async ([name, command]) => {
    const { key, dispatch, landed, added } = await project(name);
    const wait = pause();
    const { workspace } = await dispatch(command(wait.command));
    await wait.reached();
    rmSync(workspace.path, { recursive: true });
    wait.release();
    expect(await outcome(app.owner, key)).toEqual(provenBlameless);
    expect(landed()).toEqual(added);
  });

  test("keeps the earlier turns' work, and says that this turn's is lost", async () => {
    const { key } = await project("Removed");
    const agent = await app.server.addAgent(`holder-${key}`);
    writeFiles((await agent.post(`/cards/${key}/claim`)).workspace.path, { "src/kept.txt": "kept" });
    await agent.post(`/cards/${key}/release`, { fence: 1 });
    rmSync((await agent.post(`/cards/${key}/claim`)).workspace.path, { recursive: true });
    await agent.post(`/cards/${key}/writeback`, { fence: 2, summary: "Done.", continuation: { type: "done" } });
    expect(await agent.get(`/cards/${key}`)).toMatchObject({
      column: "ready",
      reason: expect.stringMatching(/deleted/),
    });
    expect(readdirSync(join((await agent.post(`/cards/${key}/claim`)).workspace.path, "src"))).toContain("kept.txt");
  });

  test("between turns loses nothing, and leaves nothing in the repository", async () => {
    const { repo, key, dispatch, landed, added } = await project("Between");
    const agent = await app.server.addAgent("first-turn");
    const { workspace } = await agent.post(`/cards/${key}/claim`);
    writeFiles(workspace.path, { "src/earlier.txt": "earlier" });
    await agent.post(`/cards/${key}/release`, { fence: 1 });
    rmSync(dirname(workspace.path), { recursive: true });
    await dispatch(work);
    expect(await outcome(app.owner, key)).toEqual(provenBlameless);
    expect(landed().sort()).toEqual([...added, "A\tsrc/earlier.txt"].sort());
    await eventually(
      () => git(repo, "worktree", "list"),
      (list) => !list.includes("\n"),
      20_000,
    );
  });
});

describe.concurrent("what a killed git leaves", () => {
  test("a lock on the goal's branch stops nothing", async () => {
    const { repo, goal, key, dispatch } = await project("Litter");
    for (const folder of [join(repo, ".git"), ownRepository(app.server, goal)])
      writeFileSync(`${folder}/refs/heads/${goal.branch}.lock`, "");
    await dispatch(work);
    expect(await outcome(app.owner, key)).toEqual(provenBlameless);
    git(repo, "fsck");
  });
});

describe.concurrent("a moved repository", () => {
  const question = async (goal, wanted = (gate) => gate) => {
    const open = async () => (await app.owner.get("/gates?status=open")).items.filter((gate) => gate.goal === goal.key);
    const [gate, ...others] = await eventually(open, ([first]) => wanted(first));
    expect(others).toEqual([]);
    return gate;
  };

  /** One card is in mid-check and another in mid-turn when the repository goes. */
  async function moveUnderWork(name) {
    const [check, turn] = [pause(), pause()];
    const made = await project(name, `${check.command} && git log -1 > /dev/null`);
    const { key: second } = await app.owner.post(`/goals/${made.goal.key}/cards`, { title: "Second" });
    await made.dispatch(work);
    await made.dispatch(`${turn.command}; ${work}; git status`, second);
    await Promise.all([check.reached(), turn.reached()]);
    const moved = `${made.repo} 移动`;
    renameSync(made.repo, moved);
    check.release();
    turn.release();
    const gate = await question(made.goal);
    expect(gate).toMatchObject({ blocksGoal: true, context: expect.stringContaining(made.repo) });
    const finish = async (from) => {
      for (const key of [made.key, second]) expect(await outcome(app.owner, key)).toEqual(provenBlameless);
      expect(made.landed(from)).toHaveLength(4);
      await question(made.goal, (open) => !open);
    };
    return { ...made, moved, gate, finish };
  }

  test("raises one question, which is withdrawn when it is moved back", async () => {
    const { repo, moved, goal, gate, finish } = await moveUnderWork("Back");
    const { key } = await app.owner.post(`/goals/${goal.key}/cards`, { title: "Third" });
    const agent = await app.server.addAgent("latecomer");
    expect(await agent.refused(`/cards/${key}/claim`)).toMatchObject({ detail: expect.stringContaining(gate.key) });
    renameSync(moved, repo);
    await finish(repo);
  });

  test("gives way to a fresh clone in its old place, which gets the goal's branch", async () => {
    const { repo, goal, key, dispatch, landed } = await project("Recloned");
    await dispatch(work);
    await app.owner.card(key, "done");
    git(repo, "clone", "-q", "--no-local", "--single-branch", ".", `${repo}-new`);
    renameSync(repo, `${repo}-old`);
    renameSync(`${repo}-new`, repo);
    const { key: next } = await app.owner.post(`/goals/${goal.key}/cards`, { title: "Next" });
    await dispatch(work, next);
    expect(await outcome(app.owner, next)).toEqual(provenBlameless);
    expect(landed()).toHaveLength(4);
  });

  test("is followed to its new place, once a person has named the right one", async () => {
    const { repo, moved, goal, gate, finish } = await moveUnderWork("Onward");
    await app.owner.post(`/gates/${gate.key}/answer`, { option: "moved", text: makeProject() });
    const again = await question(goal, (open) => open && open.key !== gate.key);
    expect(again.context).toContain(`has no branch ${goal.branch}`);
    await app.owner.post(`/gates/${again.key}/answer`, { text: `"${moved}"` });
    await finish(moved);
    expect(existsSync(repo)).toBe(false);

    const commit = commitFiles(moved, { "README.md": "Mine" });
    await eventually(() => git(moved, "branch", "--contains", commit).includes(goal.branch));
  });
});
