import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { databaseFor, query } from "../support/postgres";
import { git, writeFiles } from "../support/repository";
import { temporaryFolder } from "../support/temporary";
import {
  bareRemote,
  notesGoal,
  ownRepository,
  refsOf,
  startWorker,
  takeAsMock,
  WRITE_NOTE,
  workerRole,
} from "../workers/support";

const app = useServer({ env: { LOOPBOARD_WORKERS_ONLY: "1" } });

/** The data folder of a 0.1.0 worker that was killed in this turn. */
function killedInTurn(remote, job, { workspace, card, fence, tip }) {
  const dataDir = temporaryFolder("old");
  const gitDir = join(dataDir, "repositories", "0123456789abcdef.git");
  const { repo, baseBranch, branch } = workspace;
  git(dataDir, "clone", "-q", "--bare", remote, gitDir);
  const name = `lease-${fence}-0123456789abcdef`;
  const folder = join(dataDir, "worktrees", basename(branch), card, name);
  git(gitDir, "worktree", "add", "-q", "-b", `${branch}-${card}`, folder, tip);
  git(gitDir, "update-ref", `refs/${branch}/starts/${card}/${fence}`, tip);
  writeFileSync(
    join(gitDir, "worktrees", name, "loopboard.json"),
    JSON.stringify({ start: tip, conflicts: [], copied: [] }),
  );
  writeFiles(folder, { draft: "unpushed\n" });
  const entry = {
    worktree: {
      workspace: { repo, gitDir, checkout: null, baseBranch, branch, copy: [] },
      card,
      fence,
      tip,
      work: null,
      merges: null,
    },
    owed: { ticket: job, remote, message: `${card}: turn ${fence} by scribe` },
  };
  writeFiles(join(dataDir, "journal"), {
    [`${encodeURIComponent(branch)}.${card}.${fence}.json`]: JSON.stringify(entry),
    "damaged.json": "{",
  });
  return dataDir;
}

test("a worker hands in the edits that it had not pushed under 0.1.0, and names an entry that it cannot read", async () => {
  const { server } = app;
  const databaseUrl = await databaseFor(server.dataDir);
  const remote = bareRemote();
  const before = refsOf(remote.path);
  await server.addAgent("scribe", WRITE_NOTE);
  const { goal, key } = await notesGoal(server, remote.url, 1);
  const { job, task, call } = await takeAsMock(server, databaseUrl, key, "scribe");
  const dataDir = killedInTurn(remote.url, job, task.input.folder);
  await call("report", { report: { type: "left" } });
  await query(databaseUrl, "DELETE FROM loopboard_queue.worker");

  const worker = await startWorker({
    name: "mock",
    server: server.url,
    queueUrl: await workerRole(databaseUrl),
    dataDir,
  });
  onTestFinished(() => worker.stop());
  const [own, ref] = [ownRepository(server, goal.branch), `refs/${goal.branch}/turns/${key}/1`];
  await eventually(() => git(own, "for-each-ref", ref));
  expect(git(own, "show", `${ref}:draft`)).toBe("unpushed");
  expect((await app.owner.card(key, "done")).grade).toBe("proven");
  expect(refsOf(remote.path)).toBe(before);
  expect(worker.output()).toContain(join(dataDir, "journal", "damaged.json"));
  expect(readFileSync(join(dataDir, "journal", "damaged.json"), "utf8")).toBe("{");
});
