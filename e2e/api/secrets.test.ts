import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { calculator, makeRepository } from "../support/repository";

const app = useServer();

test("a start learns the secrets of every goal's copied files, even if one goal's folder is gone", async () => {
  const [gone, repo] = [makeRepository(calculator.files), makeRepository(calculator.files)];
  writeFileSync(join(repo, ".env"), "SECRET_KEY_BASE=tiger-lily\nNODE_ENV=development\n");
  await app.goal({ workspace: { repo: gone, copy: [".env"] } });
  const { goal } = await app.goal({ workspace: { repo, copy: [".env*"] } });
  rmSync(gone, { recursive: true });
  app.server = await app.server.restart();
  const { key } = await app.owner.post(`/goals/${goal.key}/cards`, { title: "Use tiger-lily in development" });
  expect((await app.owner.get(`/cards/${key}`)).title).toBe("Use [redacted] in development");
});

test("a copied secret with spaces is hidden in a transcript, though it is printed a word at a time", async () => {
  const repo = makeRepository(calculator.files);
  writeFileSync(join(repo, ".env"), 'PGPASSWORD=hunter2\nAPI_TOKEN_PROD="correct horse battery"\n');
  const { key } = await app.goal({ workspace: { repo, copy: [".env"] } }, "Print");
  app.server = await app.server.restart();
  const slowly = 'for word in $API_TOKEN_PROD; do printf "%s " $word; sleep 0.5; done';
  await app.server.addAgent("talker", `. ./.env; cat .env; ${slowly}; echo THE END`);
  await app.owner.post(`/cards/${key}/claim`, { agent: "talker" });
  const { transcript } = await app.owner.card(key, (card) => card.transcript);
  const { text } = await eventually(
    async () => (await app.owner.request("GET", `/artifacts/${transcript}`)).body,
    (reply) => reply.text?.includes("END"),
  );
  expect(text).toContain("PGPASSWORD=[redacted]");
  expect(text).not.toMatch(/hunter2|horse/);
});
