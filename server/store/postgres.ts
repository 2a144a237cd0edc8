import { setTimeout as sleep } from "node:timers/promises";
import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { log } from "@/server/base/log";
import type { Database, Statement, Writer } from "./database";
import { PrismaClient } from "./generated/postgresql/client";

/** Any number would do: an advisory lock belongs to one database. */
const ACTIVE_LOCK = 0x100_b0a2d;
const RETRY_MS = 250;
const PING_MS = 1000;
/** A server that hears nothing from the database for this long has to assume that a standby has taken over. */
const SILENCE_MS = 30_000;

/** Durable commits, and a lock that is let go 6 s after its server's machine vanishes, or 30 s after the server hangs. */
const sessionSettings = `
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
  SET tcp_keepalives_idle = 3; SET tcp_keepalives_interval = 1; SET tcp_keepalives_count = 3;
  SET tcp_user_timeout = 6000;
  SET idle_session_timeout = ${SILENCE_MS}; SET idle_in_transaction_session_timeout = ${SILENCE_MS};`;

export interface LockWatcher {
  /** Called each time that the lock cannot be had. Throw to give up. */
  onWait(why: string): void | Promise<void>;
  /** The lock has gone with its connection, so nothing more can be written. */
  onLost(cause: Error): void;
}

/** PostgreSQL's own refusals are final, except those of a database that is starting, stopping or full. */
const isPassing = (error: unknown): boolean =>
  !(error instanceof pg.DatabaseError) || /^(57|53|08)/.test(error.code ?? "");

async function lockedClient(url: string, { onWait }: LockWatcher): Promise<pg.Client> {
  for (; ; await sleep(RETRY_MS)) {
    const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 5000, keepAlive: true });
    client.on("error", () => {});
    let why = "another server is active on it";
    try {
      await client.connect();
      await client.query(sessionSettings);
      const { rows } = await client.query("SELECT pg_try_advisory_lock($1) AS held", [ACTIVE_LOCK]);
      if (rows[0].held) return client;
    } catch (error) {
      if (!isPassing(error)) {
        await client.end();
        throw error;
      }
      why = `it cannot be reached (${(error as NodeJS.ErrnoException).code ?? error})`;
    }
    await client.end();
    await onWait(why);
  }
}

/** Calls `onLost` once, unless the function that it returns was called first. */
function watchLock(client: pg.Client, onLost: LockWatcher["onLost"], patient: () => boolean): () => void {
  let watching = true;
  let unanswered = 0;
  const stop = (): void => {
    watching = false;
    clearInterval(timer);
  };
  const lose = (cause: Error): void => {
    if (!watching) return;
    stop();
    onLost(cause);
  };
  const timer = setInterval(() => {
    if (unanswered * PING_MS > SILENCE_MS && !patient()) return lose(new Error("PostgreSQL stopped answering"));
    const answered = (): void => {
      unanswered = 0;
    };
    if (unanswered++ === 0) client.query("SELECT 1").then(answered, answered);
  }, PING_MS).unref();
  client.on("error", lose).on("end", () => lose(new Error("the connection ended")));
  return stop;
}

export interface PostgresWriter extends Writer {
  /** One transaction, for more statements than fit in memory. */
  writeAll(statements: AsyncIterable<Statement> | Statement[]): Promise<void>;
}

/** Every write goes down the connection that holds the lock, so a server that has lost it cannot write. */
export async function postgresWriter(url: string, watcher: LockWatcher): Promise<PostgresWriter> {
  const client = await lockedClient(url, watcher);
  let migrating = false;
  const stopWatching = watchLock(client, watcher.onLost, () => migrating);

  const prepared = new Map<string, { name: string; text: string }>();
  function run({ sql, values }: Statement): Promise<unknown> {
    let count = 0;
    const statement = prepared.get(sql) ?? {
      name: `s${prepared.size}`,
      text: sql.replaceAll("?", () => `$${++count}`),
    };
    prepared.set(sql, statement);
    return client.query({ ...statement, values });
  }

  /** When the connection goes, nobody knows whether the commit was stored, so its callers must get no answer. */
  async function settled(work: Promise<unknown>): Promise<void> {
    try {
      await work;
    } catch (error) {
      await client.query("ROLLBACK").catch(() => new Promise(() => {}));
      throw error;
    }
  }

  async function inTransaction(statements: AsyncIterable<Statement> | Statement[]): Promise<void> {
    await client.query("BEGIN");
    for await (const statement of statements) await run(statement);
    await client.query("COMMIT");
  }

  const rows: Writer["rows"] = async (sql) => (await client.query(sql)).rows;
  async function script(sql: string): Promise<void> {
    migrating = true;
    await settled(client.query(sql)).finally(() => {
      migrating = false;
    });
  }

  return {
    provider: "postgresql",
    write: (statements) =>
      settled(statements.length === 1 && statements[0] ? run(statements[0]) : inTransaction(statements)),
    writeAll: (statements) => settled(inTransaction(statements)),
    script,
    rows,
    async keepCopy(name) {
      const schema = client.escapeIdentifier(`loopboard_${name}`);
      const found = await rows(
        "SELECT quote_ident(tablename) AS name FROM pg_tables WHERE schemaname = current_schema",
      );
      const copies = found.map((table) => `CREATE TABLE ${schema}.${table.name} AS TABLE ${table.name};`);
      await script(`DROP SCHEMA IF EXISTS ${schema} CASCADE; CREATE SCHEMA ${schema}; ${copies.join(" ")}`);
    },
    close() {
      stopWatching();
      return client.end();
    },
  };
}

/** Resolves once this server is the active one. */
export async function openPostgres(url: string, watcher: LockWatcher): Promise<Database & { writer: PostgresWriter }> {
  const writer = await postgresWriter(url, watcher);
  const onPoolError = (error: Error): void => log.warn(error, "a connection to PostgreSQL ended");
  const adapter = new PrismaPg({ connectionString: url, max: 2 }, { onPoolError });
  return { writer, prisma: new PrismaClient({ adapter, errorFormat: "minimal" }) as unknown as Database["prisma"] };
}
