import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { create, extract } from "tar";
import type { Client, Json } from "../support/client";
import { type Files, writeFiles } from "../support/repository";
import type { TestServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";

/** Checks in plain shell, which take a few milliseconds. Each `tests/NAME.sh` is a test. */
export const project = {
  files: { "words.txt": "one\n", "tests/one.sh": "grep -q one words.txt\n" },
  checks: { test: 'for test in tests/*.sh; do sh "$test" || exit 1; done; echo All is well' },
  scope: { tests: ["tests/**"] },
};

export const adding = (word: string): Files => ({
  [`${word}.txt`]: `${word}\n`,
  [`tests/${word}.sh`]: `grep -q ${word} ${word}.txt\n`,
});

export async function work(agent: Client, card: string, files: Files, type = "done", rest?: object): Promise<void> {
  const { lease, workspace } = await agent.post(`/cards/${card}/claim`);
  writeFiles(workspace.path, files);
  await agent.post(`/cards/${card}/writeback`, {
    fence: lease.fence,
    summary: "Worked.",
    continuation: { type },
    ...rest,
  });
}

/** Files a card and takes it to Done. */
export async function land(owner: Client, agent: Client, goal: string, word: string): Promise<Json> {
  const { key } = await owner.post(`/goals/${goal}/cards`, { title: `Add ${word}` });
  await work(agent, key, adding(word));
  return owner.card(key, "done");
}

export async function all(client: Client, path: string): Promise<Json[]> {
  const items: Json[] = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await client.get(`${path}${path.includes("?") ? "&" : "?"}limit=1000${cursor && `&cursor=${cursor}`}`);
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

/** All that the API shows of a goal, with the text of every artifact that its log or a card names. */
export async function contentOf(owner: Client, goal: string) {
  const [cards, events] = [await all(owner, `/goals/${goal}/cards`), await all(owner, `/goals/${goal}/events`)];
  const ids = [...new Set(JSON.stringify([cards, events]).match(/\b[A-Z]\w*\.(check|private)\.[\w-]+/g))].sort();
  return {
    cards,
    events,
    columns: (await owner.get(`/goals/${goal}/board`)).columns,
    efficiency: await owner.get(`/goals/${goal}/efficiency`),
    artifacts: await Promise.all(ids.map(async (id) => ({ id, text: (await owner.get(`/artifacts/${id}`)).text }))),
  };
}

export async function exported({ url, owner }: TestServer, goal: string): Promise<Buffer> {
  const response = await fetch(`${url}/api/v1/goals/${goal}/archive`, {
    headers: { authorization: `Bearer ${owner.token}` },
  });
  if (!response.ok) throw new Error(await response.text());
  return Buffer.from(await response.arrayBuffer());
}

export async function load({ url, owner }: TestServer, file: Buffer, query = {}, token = owner.token): Promise<Json> {
  const response = await fetch(`${url}/api/v1/goals/load?${new URLSearchParams(query)}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: file,
  });
  return { ...(await response.json()), status: response.status };
}

export function saved(content: Buffer | string): string {
  const file = join(temporaryFolder("file"), "archive.tar.gz");
  writeFileSync(file, content);
  return file;
}

export function unpacked(archive: Buffer): string {
  const folder = join(temporaryFolder("unpacked"), "inside");
  mkdirSync(folder);
  extract({ file: saved(archive), cwd: folder, sync: true });
  return folder;
}

/** The archive with its files changed. `change` may return further entries to pack. */
export function altered(archive: Buffer, change: (folder: string) => unknown): Buffer {
  const folder = unpacked(archive);
  const more = change(folder);
  const entries = new Set(["manifest.json", ...readdirSync(folder), ...(Array.isArray(more) ? more : [])]);
  const file = saved("");
  create({ file, cwd: folder, gzip: true, sync: true, portable: true, preservePaths: true }, [...entries]);
  return readFileSync(file);
}

export function replacing(name: string, from: string | RegExp, to: string): (folder: string) => void {
  return (folder) => writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").replace(from, to));
}
