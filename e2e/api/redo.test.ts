import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { adding, project } from "../data/support";
import { useServer } from "../support/fixture";
import { makeRepository, writeFiles } from "../support/repository";

const app = useServer();

test("a running card that is redone starts in a folder without its old edits, and its packet says why", async () => {
  const agent = await app.server.addAgent("ada");
  const { goal, key } = await app.goal({ workspace: { repo: makeRepository(project.files) } }, "Add two");
  const first = await agent.post(`/cards/${key}/claim`);
  writeFiles(first.workspace.path, adding("two"));
  await app.owner.post(`/goals/${goal.key}/amendments`, { objective: "Other work", cards: { [key]: "redo" } });
  const { workspace, packet } = await agent.post(`/cards/${key}/claim`);
  expect(existsSync(join(workspace.path, "two.txt"))).toBe(false);
  expect(JSON.stringify(packet)).toContain("Do this card again");
});
