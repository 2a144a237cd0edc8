import { once } from "node:events";
import { existsSync } from "node:fs";
import { realpath, writeFile } from "node:fs/promises";
import { movedMark } from "@/server/base/data-folder";
import { lockDataFolder } from "@/server/base/data-lock";
import { insert, type Statement, type Table, tables, type Value, type Writer } from "./database";
import { databaseName, MOVED_FROM, openEmbedded, openShared } from "./open";
import { databaseFile } from "./sqlite";

const PAGE = 2048;

/** Snapshots only shorten the start, but they come too, or the first one would replay every event. */
async function* copyOf(source: Writer, dataDir: string): AsyncGenerator<Statement> {
  // What a start that was only tried printed must not open the install.
  for (const table of ["Token", "Document"]) yield { sql: `DELETE FROM "${table}"`, values: [] };
  yield* insert("Document", [{ kind: MOVED_FROM, id: dataDir, data: "{}" }]);
  for (const table of tables) {
    for (let after: unknown = 0; after !== undefined; ) {
      const page = `SELECT rowid AS "_row", * FROM "${table}" WHERE rowid > ${after} ORDER BY rowid LIMIT ${PAGE}`;
      const rows = await source.rows(page);
      yield* insert(table, rows as Record<string, Value>[] as never);
      after = rows[PAGE - 1]?._row;
    }
  }
}

async function countsIn(writer: Writer): Promise<Record<Table, number>> {
  const [row = {}] = await writer.rows(
    `SELECT ${tables.map((name) => `(SELECT COUNT(*) FROM "${name}") AS "${name}"`)}`,
  );
  return Object.fromEntries(tables.map((name) => [name, Number(row[name])])) as Record<Table, number>;
}

/** Copies every row in one transaction. The embedded database stays as it was. */
export async function moveToPostgres(dataDir: string, url: string): Promise<Record<Table, number>> {
  if (existsSync(movedMark(dataDir))) throw new Error(`${dataDir} is already on PostgreSQL.`);
  if (!existsSync(databaseFile(dataDir))) throw new Error(`${dataDir} holds no Loopboard database. Check --data.`);
  const lock = await lockDataFolder(dataDir);
  try {
    const { writer: source } = await openEmbedded(dataDir);
    const lost = new AbortController();
    const { writer: target } = await openShared(url, {
      onWait(why) {
        throw new Error(why);
      },
      onLost: (cause) => lost.abort(new Error(`PostgreSQL went away (${cause.message}). Run the move again.`)),
    });
    // A start that was only tried leaves a sign-in token, and nothing else.
    const { Token: _, Document: __, ...used } = await countsIn(target);
    const documents = await target.rows(`SELECT 1 FROM "Document" WHERE "kind" <> 'token' LIMIT 1`);
    if (Object.values(used).some(Boolean) || documents.length > 0) {
      throw new Error(`${databaseName(url)} already holds Loopboard's data. Move into an empty database.`);
    }
    await Promise.race([target.writeAll(copyOf(source, await realpath(dataDir))), once(lost.signal, "abort")]);
    lost.signal.throwIfAborted();
    await writeFile(movedMark(dataDir), `${databaseName(url)}\n`, { flush: true });
    return await countsIn(source).finally(() => Promise.all([source.close(), target.close()]));
  } finally {
    await lock.release();
  }
}
