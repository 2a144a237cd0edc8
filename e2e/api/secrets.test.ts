import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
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
