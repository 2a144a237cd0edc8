import { expect, test } from "vitest";
import { land, project } from "../data/support";
import { cli } from "../doors/support";
import { useServer } from "../support/fixture";
import { git, makeRepository } from "../support/repository";
import { ownerToken } from "../support/server";

const app = useServer();

test("a finished goal's card is asked about after a restart, and the answering turn's edits go nowhere", async () => {
  const { files, ...rest } = project;
  const { goal } = await app.goal({ workspace: { repo: makeRepository(files) }, ...rest });
  const { key, landedCommit } = await land(app.owner, await app.server.addAgent("desk"), goal.key, "two");
  await app.owner.patch(`/goals/${goal.key}`, { status: "finished" });
  expect(await app.owner.refused(`/cards/${key}/questions`, { text: "Why?" })).toMatchObject({ code: "not_eligible" });

  const commit = "grep -o 'landed as [0-9a-f]*' | cut -d' ' -f3";
  await app.server.addAgent(
    "reader",
    `git show --format= --name-only $(${commit}); cat two.txt; echo spoilt > two.txt`,
  );
  app.server = await app.server.restart();
  const run = cli({ LOOPBOARD_URL: app.server.url, LOOPBOARD_TOKEN: ownerToken });
  await run(["ask-about", key, "What changed?"]);
  expect(await app.owner.card(key, ({ asked }) => asked[0].status !== "waiting")).toMatchObject({
    column: "done",
    grade: "proven",
    asked: [{ question: "What changed?", agent: "reader", answer: "tests/two.sh\ntwo.txt\ntwo" }],
  });
  expect((await run(["card", key])).stdout).toMatch(/owner: What changed\?\s+tests\/two.sh/);
  expect(await app.owner.get(`/goals/${goal.key}`)).toMatchObject({ status: "finished", tip: landedCommit });
  expect(git(goal.repository, "show", `${goal.branch}:two.txt`)).toBe("two");
});
