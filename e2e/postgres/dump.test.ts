import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { cli, goalWithBug } from "../doors/support";
import { temporaryDatabase } from "../support/postgres";
import { agentThatWrites, calculator } from "../support/repository";
import { startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";

test("a dump and a backup of the files, taken while serving, restore to an install that goes on working", async () => {
  const [original, empty] = await Promise.all([temporaryDatabase(), temporaryDatabase()]);
  const before = await startServer({ env: { LOOPBOARD_DATABASE_URL: original } });
  onTestFinished(() => before.stop());
  await before.addAgent("fixer", agentThatWrites(calculator.fix, calculator.done));
  const [first, second] = [await goalWithBug(before), await goalWithBug(before)];
  await before.owner.post(`/cards/${first.card}/claim`, { agent: "fixer" });
  const { verdict } = await before.owner.card(first.card, "done");
  const paths = [`/cards/${first.card}/events?limit=1000`, `/artifacts/${verdict.diffArtifact}`];
  const record = ({ owner }) => Promise.all(paths.map((path) => owner.get(path)));
  const seen = await record(before);

  const saved = temporaryFolder("saved");
  const [dump, files] = [join(saved, "log.dump"), join(saved, "files.tar.gz")];
  await execa("pg_dump", ["--format=custom", `--file=${dump}`, original]);
  const backup = await cli({ LOOPBOARD_DATABASE_URL: original })(["backup", files, "--data", before.dataDir]);
  expect(backup).toMatchObject({ exitCode: 0 });
  await before.stop();

  const dataDir = temporaryFolder("restored");
  await execa("pg_restore", ["--no-owner", "--no-privileges", `--dbname=${empty}`, dump]);
  expect(await cli({})(["restore", files, "--data", dataDir])).toMatchObject({ exitCode: 0 });
  const after = await startServer({ dataDir, env: { LOOPBOARD_DATABASE_URL: empty } });
  onTestFinished(() => after.stop());
  expect(await record(after)).toEqual(seen);
  await after.owner.post(`/cards/${second.card}/claim`, { agent: "fixer" });
  expect(await after.owner.card(second.card, "done")).toMatchObject({ grade: "proven" });
});
