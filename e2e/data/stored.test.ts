import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { cli } from "../doors/support";
import { clientOf, type Json } from "../support/client";
import { startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { goalContent, installContent, misshapenEvents, storedAt, storedFiles, storedFolder } from "./stored";
import { land, load } from "./support";

async function serving(dataDir: string) {
  const server = await startServer({ dataDir });
  onTestFinished(() => server.stop());
  return server;
}

/** Opening it adds events of its own after the stored ones. */
const upTo = (stored: Json, found: Json) => ({ ...found, events: found.events.slice(0, stored.events.length) });

// A later version may add fields, and may drop or change none.
describe.each(readdirSync(storedFolder))("the data of version %s", (version) => {
  const file = (name: string) => join(storedFolder, version, name);
  const expected = gunzipSync(readFileSync(file(storedFiles.expected))).toString();
  const { tokens, content } = JSON.parse(expected);

  async function restored() {
    const dataDir = temporaryFolder("stored");
    expect((await cli({})(["restore", file(storedFiles.backup), "--data", dataDir])).stderr).toBe("");
    return dataDir;
  }

  test("has only events that pass their schemas once upcast", async () => {
    expect(misshapenEvents(await restored())).toEqual([]);
  });

  test.each(["with", "without"])("opens whole %s its snapshots", async (snapshots) => {
    const dataDir = await restored();
    const database = new Sqlite(join(dataDir, "loopboard.db"));
    expect(database.prepare("SELECT DISTINCT goal FROM Snapshot").all()).toHaveLength(content.goals.length);
    if (snapshots === "without") database.exec("DELETE FROM Snapshot");
    database.close();
    const { owner, url } = await serving(dataDir);

    const found = await installContent(owner);
    const moved = JSON.parse(expected.replaceAll(storedAt, dataDir)).content;
    const contents = found.contents.map((goal, index) => upTo(content.contents[index], goal));
    expect({ ...found, contents }).toMatchObject({ ...content, goals: moved.goals, agents: moved.agents });
    expect(await clientOf(url, tokens.person).get("/me")).toMatchObject({ name: "member", role: "member" });
    if (snapshots === "without") return;

    await owner.request("DELETE", `/webhooks/${content.webhooks[0].id}`);
    await owner.patch("/goals/WORDS", { status: "active" });
    expect((await land(owner, clientOf(url, tokens.agent), "WORDS", "further")).grade).toBe("proven");
  });

  test("has an export that loads whole", async () => {
    const server = await serving(temporaryFolder("data"));
    const { goal } = await load(server, readFileSync(file(storedFiles.goal)));
    const [stored] = content.contents;
    expect(goal).toMatchObject({ key: "WORDS", tip: content.goals[0].tip });
    expect(upTo(stored, await goalContent(server.owner, "WORDS"))).toMatchObject(stored);
  });
});
