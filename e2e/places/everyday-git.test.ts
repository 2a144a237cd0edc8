import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { useServer } from "../support/fixture";
import { git, ownRepository, writeFiles } from "../support/repository";
import { clonedProject, driver, isAtRest, stateOf } from "./support";

const app = useServer();
const goalOn = driver(() => app.server);

/** `$N` is new in each command, so every edit can be told from every other. */
const either = [
  "git stash",
  "git stash -u",
  "git stash pop",
  "git add -A",
  "git add -A && git commit -m work",
  "git commit --allow-empty --amend -m again",
  "git checkout main",
  "git checkout -b topic-$N",
  "git checkout -",
  "git branch -f mine",
  "git branch -D mine",
  "git tag v$N",
  "git tag -d v0",
  "git reset --soft HEAD~",
  "git rebase main",
  "git merge mine",
  "git config user.name name-$N",
  "git remote add extra-$N /nowhere",
  "git push origin HEAD:refs/heads/pushed-$N",
  "git fetch --prune",
  "git gc --prune=now",
  'hooks=$(git rev-parse --git-path hooks); mkdir -p "$hooks"; echo "# $N" > "$hooks/pre-commit"',
];
const ofAgents = [...either, "git checkout HEAD~", "git worktree add .trees/$N", "git update-ref refs/heads/main HEAD"];
const ofUser = [
  ...either,
  "git reset --hard HEAD~",
  "git stash drop",
  "echo $N >> README.md",
  "echo $N > user-$N.txt && git add -A && git commit -m mine",
];

const commands = (from: string[]) => fc.array(fc.constantFrom(...from), { minLength: 1, maxLength: 5 });
const step = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      card: fc.nat(1),
      outside: fc.boolean(),
      before: commands(ofAgents),
      after: commands(ofAgents),
      done: fc.boolean(),
    }),
  },
  { weight: 3, arbitrary: fc.record({ user: commands(ofUser) }) },
  { weight: 1, arbitrary: fc.constant({ merge: true }) },
);

const identity = ["AUTHOR", "COMMITTER"]
  .map((role) => `export GIT_${role}_NAME=Test GIT_${role}_EMAIL=test@example.com`)
  .join("; ");
let count = 0;
const script = (lines: string[]) =>
  [identity, ...lines.map((line) => `N=${++count}; (${line}) >/dev/null 2>&1`)].join("\n");
const shell = (cwd: string, text: string) =>
  spawnSync("/bin/sh", ["-c", text], { cwd, env: { PATH: process.env.PATH } });

async function play(steps) {
  const { repo, remote } = clonedProject();
  git(repo, "branch", "mine");
  git(repo, "tag", "v0");
  writeFiles(repo, { "README.md": "Stashed.\n" });
  git(repo, "stash");
  const { goal, file, turn, approve, current } = await goalOn(repo, { checks: {} });
  const outsider = await app.server.addAgent(`outsider-${goal.key}`);
  const cards = [];
  const edits = [];
  const theirs = () => [stateOf(repo), stateOf(remote)];
  let expected = theirs();

  for (const { user, merge, card: slot, outside, before, after, done } of steps) {
    if (user) {
      shell(repo, script(user));
      expected = theirs();
    } else if (merge) {
      const asked = await app.owner.request("POST", `/goals/${goal.key}/merge`);
      expect(theirs()).toEqual(expected);
      if (asked.body.kind !== "publish") continue;
      const was = git(repo, "rev-parse", "main");
      if ((await approve(asked.body)).status === "done") {
        // All that it brings is Loopboard's own: nothing that the user had removed.
        for (const subject of git(repo, "log", "--format=%s", `${was}..main`).split("\n"))
          expect(subject).toMatch(/^(MEND\d*-\d+:|Merge main)/);
        expect(git(repo, "rev-parse", "main")).toBe((await current()).delivery.commit);
        expected = theirs();
      }
    } else {
      if (!cards[slot] || (await app.owner.get(`/cards/${cards[slot]}`)).column !== "ready") {
        cards[slot] = await file({ kind: "task", check: `ls edit-${slot}-${edits.length}-*` });
      }
      const [key, edit] = [cards[slot], `edit-${slot}-${edits.length}-${goal.key}`];
      const writeback = {
        summary: "Worked.",
        continuation: { type: done ? "done" : "continue" },
        evidence: [{ text: edit }],
      };
      const text = script([...before, `echo ${edit} > ${edit}`, ...after]);
      edits.push(edit);
      if (outside) {
        const { workspace, lease } = await outsider.post(`/cards/${key}/claim`);
        shell(workspace.path, text);
        await outsider.post(`/cards/${key}/writeback`, { fence: lease.fence, ...writeback });
      } else await turn(key, `${text}\necho '${JSON.stringify(writeback)}' > "$LOOPBOARD_WRITEBACK"`);
      await app.owner.card(key, isAtRest);
    }
    expect(theirs()).toEqual(expected);
  }

  const saved = git(ownRepository(app.server, goal), "log", "--all", "--format=", "--name-only", "-m").split("\n");
  expect(edits.filter((edit) => !saved.includes(edit))).toEqual([]);
  await app.owner.patch(`/goals/${goal.key}`, { status: "stopped" });
}

test("everyday git commands change the user's repository only when they are the user's, and lose no turn's edits", {
  timeout: 900_000,
}, async () => {
  const [seed, numRuns] = [Number(process.env.SEED ?? 13), Number(process.env.RUNS ?? 6)];
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 12 }), play), {
    seed,
    numRuns,
    endOnFailure: true,
  });
});
