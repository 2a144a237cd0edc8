import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { checkStored, typeOf, upcast } from "@/lib/events/log";
import type { Client } from "../support/client";
import { all, contentOf } from "./support";

/** A folder for each version that has been stored. One that has been released is never made again. */
export const storedFolder = join(import.meta.dirname, "stored");
export const storedFiles = {
  backup: "backup.tar.gz",
  goal: "goal.tar.gz",
  expected: "expected.json.gz",
  live: "live.tar.gz",
};

/** The stored data says that it lived here. */
export const storedAt = "/srv/loopboard";

/** Rewrites a path in every file and database below the folder. */
export function movePaths(folder: string, from: string, to: string): void {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  for (const path of paths.filter((file) => file.endsWith("/loopboard.db"))) {
    const database = new Sqlite(path);
    const columns = { Event: "data", Snapshot: "state", Agent: "profile", Document: "data", Idempotency: "reply" };
    for (const [table, column] of Object.entries(columns)) {
      database.prepare(`UPDATE "${table}" SET "${column}" = replace("${column}", ?, ?)`).run([from, to]);
    }
    database.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
    database.close();
  }
  for (const path of paths.filter((file) => !file.includes("/loopboard.db") && statSync(file).isFile())) {
    if (readFileSync(path).includes(from)) writeFileSync(path, readFileSync(path, "utf8").replaceAll(from, to));
  }
}

/** Each event in the data folder that, once upcast, does not have the shape of its schema. */
export function misshapenEvents(dataDir: string): string[] {
  const database = new Sqlite(join(dataDir, "loopboard.db"));
  const rows = database.prepare("SELECT goal, seq, type, version, data FROM Event").all();
  database.close();
  if (rows.length === 0) throw new Error(`${dataDir} holds no event.`);
  return rows.flatMap(({ goal, seq, type, version, data }) => {
    try {
      checkStored(typeOf({ type }).schema, upcast(type, version, JSON.parse(data)));
      return [];
    } catch (error) {
      return `${goal} ${seq} (${type}): ${error.message}`;
    }
  });
}

/** Sentences that are worded when they are read, which a later version may put differently. */
const unworded = ({ next: _, waitingOn: __, ...card }) => card;

export async function goalContent(owner: Client, goal: string) {
  const { cards, events, columns, efficiency, artifacts } = await contentOf(owner, goal);
  return {
    cards: cards.map(unworded),
    events: events.map(({ text: _, ...event }) => event),
    columns: columns.map(({ name, cards: shown }) => [name, shown.map(({ key }) => key)]),
    efficiency,
    artifacts,
  };
}

export async function installContent(owner: Client) {
  const goals = await all(owner, "/goals");
  return {
    goals: goals.map(({ seq: _, ...goal }) => goal),
    contents: await Promise.all(goals.map(({ key }) => goalContent(owner, key))),
    gates: [...(await all(owner, "/gates?status=open")), ...(await all(owner, "/gates?status=answered"))],
    agents: (await all(owner, "/agents")).map(({ name, capabilities, runner }) => ({ name, capabilities, runner })),
    people: (await all(owner, "/people")).map(({ name, role }) => ({ name, role })),
    webhooks: await all(owner, "/webhooks"),
    memories: await all(owner, "/memories"),
  };
}
