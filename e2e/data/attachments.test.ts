import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { limits } from "@/lib/core/limits";
import { cli } from "../doors/support";
import { rpc } from "../doors/wire";
import { attach, bytesOf, download, picture } from "../support/attachments";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { makeRepository } from "../support/repository";
import { ownerToken, startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { exported, load, project } from "./support";

const app = useServer();
const stored = (goal) =>
  readdirSync(join(app.server.dataDir, "artifacts", goal)).filter((name) => name.startsWith("attachment"));

test("a turn gets the files by name, outside its work, and a message brings it a new one", async () => {
  const { files, ...rest } = project;
  const { key } = await app.goal({ workspace: { repo: makeRepository(files) }, ...rest }, "Add a word");
  await attach(app.server, key, "word list.txt", "two\n");
  await app.server.addAgent(
    "reader",
    `cat; cd "$LOOPBOARD_ATTACHMENTS"; [ -e 图.png ] || { echo spoilt > "word list.txt"; echo WAITING; sleep 600; }
    cd - && cp "$LOOPBOARD_ATTACHMENTS/word list.txt" two.txt && echo 'grep -q two two.txt' > tests/two.sh`,
  );
  await app.owner.post(`/cards/${key}/claim`, { agent: "reader" });
  const transcript = async () =>
    (await app.owner.request("GET", `/artifacts/${(await app.owner.get(`/cards/${key}`)).transcript}`)).body.text ?? "";
  expect(await eventually(transcript, (text) => text.includes("WAITING"))).toContain(
    "word list.txt (text/plain, 4 bytes)",
  );

  await attach(app.server, key, "图.png", picture(1));
  await app.owner.post(`/cards/${key}/comments`, { attachments: ["图.png"] });
  expect(await app.owner.card(key, "done")).toMatchObject({
    grade: "proven",
    verdict: { files: ["tests/two.sh", "two.txt"] },
    notes: [{ text: "", attachments: ["图.png"] }],
  });
  expect(await transcript()).toContain("[Attached: 图.png]");
});

test("no file is served as something that a browser would run, or without a token", async () => {
  const { key } = await app.goal({}, "Look");
  const script = "<script>fetch('/api/v1/me')</script>";
  for (const [name, content, type] of [
    ["logo.svg", `<svg xmlns="http://www.w3.org/2000/svg">${script}</svg>`, "text/plain; charset=utf-8"],
    ["page.html", `<!doctype html>${script}`, "text/plain; charset=utf-8"],
    ["lying.png", `<!doctype html>${script}`, "text/plain; charset=utf-8"],
    ["wide.html", Buffer.from(`\ufeff${script}`, "utf16le"), "application/octet-stream"],
    ['it\'s "50%"; (a).html', picture(2), "image/png"],
  ]) {
    const attachment = await attach(app.server, key, name, content);
    const reply = await download(app.server, attachment);
    expect(Object.fromEntries(reply.headers)).toMatchObject({
      "content-type": type,
      "content-disposition": expect.stringMatching(/^attachment; filename\*=UTF-8''[\w.%-]+$/),
      "content-security-policy": "sandbox; default-src 'none'",
      "x-content-type-options": "nosniff",
    });
    expect(Buffer.from(await reply.arrayBuffer())).toEqual(Buffer.from(content));
    expect((await download(app.server, attachment, "")).status).toBe(401);
  }
});

test("a file over the limit is refused before it has arrived, and one at the limit is kept", async () => {
  const { key, goal } = await app.goal({}, "Large");
  for (const [bytes, headers] of [[1, { "content-length": 10 ** 10 }], [limits.attachmentBytes + 1]]) {
    const call = request(`${app.server.url}/api/v1/cards/${key}/attachments?filename=big`, {
      method: "POST",
      agent: false,
      headers: { authorization: `Bearer ${ownerToken}`, ...headers },
    });
    onTestFinished(() => void call.destroy());
    call.on("error", () => {}).write(Buffer.alloc(bytes));
    const [reply] = await once(call, "response");
    expect(await json(reply)).toMatchObject({ status: 413, detail: expect.stringContaining("at most 20 MB") });
  }
  expect(await attach(app.server, key, "empty", "")).toMatchObject({ status: 400, field: "body" });
  expect(await attach(app.server, key, "big", Buffer.alloc(limits.attachmentBytes))).toMatchObject({
    bytes: 20_000_000,
  });

  for (let count = 1; count < limits.attachmentsPerCard; count++) await attach(app.server, key, "a.txt", `${count}`);
  expect(await attach(app.server, key, "more.txt", "more")).toMatchObject({ status: 413 });
  expect(await attach(app.server, key, "a.txt", "2")).toMatchObject({ name: "a-2.txt" });
  expect(stored(goal.key)).toHaveLength(limits.attachmentsPerCard);
});

test("a text loses its secrets, and a file is deleted with the last card that has it", async () => {
  const { keys, goal } = await app.goal({}, "One", "Two");
  const [log] = await Promise.all(
    keys.map((key) => attach(app.server, key, "../../server.log", `token ${ownerToken}\n`)),
  );
  expect(log).toMatchObject({ name: "server.log", redacted: true });
  expect(String(await bytesOf(app.server, log))).toBe("token [redacted]\n");

  const remove = (key) => app.owner.request("DELETE", `/cards/${key}/attachments/server.log`);
  expect((await remove(keys[0])).body.attachments).toEqual([]);
  expect((await download(app.server, log)).status).toBe(404);
  expect(stored(goal.key)).toHaveLength(1);
  await remove(keys[1]);
  expect(stored(goal.key)).toEqual([]);
});

test("an outside agent reads a picture as a picture over MCP, and the CLI sends and saves one", async () => {
  const { key } = await app.goal({}, "Look");
  const folder = temporaryFolder("files");
  writeFileSync(join(folder, "shot.png"), picture(3));
  const run = cli({ LOOPBOARD_URL: app.server.url, LOOPBOARD_TOKEN: ownerToken });
  expect((await run(["attach", key, join(folder, "shot.png")])).stdout).toBe(`Attached shot.png (1 KB) to ${key}.`);
  await run(["save-attachment", key, "shot.png", join(folder, "copy.png")]);
  expect(readFileSync(join(folder, "copy.png"))).toEqual(picture(3));

  const desk = await app.server.addAgent("desk");
  expect((await desk.post(`/cards/${key}/claim`)).packet.attachments).toMatchObject([{ name: "shot.png" }]);
  const call = { name: "attachment", arguments: { card: key, name: "shot.png" } };
  const { result } = await rpc(app.server.url, desk.token, "tools/call", call);
  expect(result.content[1]).toEqual({ type: "image", mimeType: "image/png", data: picture(3).toString("base64") });
});

test("they are in an export and in a backup, and go with their goal", async () => {
  const { key, goal } = await app.goal({ key: "UTF" }, "Keep");
  const kept = await attach(app.server, key, "UTF-8.png", picture(4));
  await load(app.server, await exported(app.server, goal.key), { key: "COPY" });
  const [copy] = (await app.owner.get("/cards/COPY-1")).attachments;
  expect([copy.name, await bytesOf(app.server, copy)]).toEqual(["UTF-8.png", picture(4)]);

  const [file, dataDir] = [join(temporaryFolder("backup"), "all.tar.gz"), temporaryFolder("restored")];
  await cli({})(["backup", file, "--data", app.server.dataDir]);
  await cli({})(["restore", file, "--data", dataDir]);
  const restored = await startServer({ dataDir });
  onTestFinished(() => restored.stop());
  expect(await bytesOf(restored, kept)).toEqual(picture(4));

  await app.owner.patch("/goals/UTF", { status: "stopped" });
  await app.owner.request("DELETE", "/goals/UTF");
  await eventually(() => !existsSync(join(app.server.dataDir, "artifacts", "UTF")));
  expect(await bytesOf(app.server, copy)).toEqual(picture(4));
});
