import pLimit from "p-limit";
import pRetry from "p-retry";
import pg from "pg";
import PgBoss from "pg-boss";
import { type JobToken, jobTokenSchema } from "@/lib/tasks/protocol";
import { type Address, addressSchema, type Presence, presenceSchema } from "@/lib/tasks/route";
import { log } from "@/server/base/log";

/** pg-boss's tables and the list of workers. A worker's role is given nothing else. */
export const QUEUE_SCHEMA = "loopboard_queue";
export const WAKE_CHANNEL = "loopboard_queue";

const CREATE_WORKERS = `CREATE TABLE IF NOT EXISTS ${QUEUE_SCHEMA}.worker (
  name text PRIMARY KEY, home text NOT NULL, presence jsonb NOT NULL, seen_at timestamptz NOT NULL)`;

export interface ListedWorker extends Presence {
  /** Stands for its machine and data folder. */
  home: string;
  seenAt: Date;
  silentSeconds: number;
}

export const nameOf = (address: Address): string => JSON.stringify(addressSchema.parse(address));

/**
 * A worker that takes an offer calls the server at once, which then deletes it. If that worker dies first, pg-boss
 * expires the offer and gives it out again, for as long as the server wants the task run.
 */
const OFFER_TERMS = { expireInSeconds: 4, retryLimit: 1e9, retentionDays: 3650 };
const MAINTENANCE_SECONDS = 2;

/** The queue, as both sides use it. The log says what has to run, so a row is only ever an offer. */
export class Queue {
  private readonly made = new Set<string>();
  /** Two queues that are made at once deadlock on pg-boss's list of them. */
  private readonly oneAtATime = pLimit(1);

  private constructor(
    private readonly pool: pg.Pool,
    private readonly boss: PgBoss,
  ) {}

  /** The server installs the tables, and clears the offers of the server before it. */
  static async open(connectionString: string, side: "server" | "worker"): Promise<Queue> {
    const pool = new pg.Pool({ connectionString, max: 2, connectionTimeoutMillis: 5000, query_timeout: 20_000 });
    pool.on("error", (error) => log.info(error, "a connection to the queue ended"));
    const boss = new PgBoss({
      db: { executeSql: (text, values) => pool.query(text, values) },
      schema: QUEUE_SCHEMA,
      migrate: side === "server",
      supervise: side === "server",
      maintenanceIntervalSeconds: MAINTENANCE_SECONDS,
      schedule: false,
    });
    boss.on("error", (error) => log.warn(error, "the queue could not be maintained"));
    try {
      await boss.start();
      if (side === "server") {
        await pool.query(`${CREATE_WORKERS};
          DELETE FROM ${QUEUE_SCHEMA}.worker WHERE seen_at < now() - interval '1 day'`);
        await boss.clearStorage();
        // Each is a table that every look at the queue opens, and workers' names come and go.
        for (const { name } of await boss.getQueues()) await boss.deleteQueue(name);
      }
      return new Queue(pool, boss);
    } catch (error) {
      await boss.stop({ graceful: false });
      await pool.end();
      throw error;
    }
  }

  async offer(address: Address, { id, token }: JobToken): Promise<void> {
    const name = nameOf(address);
    if (!this.made.has(name)) await this.oneAtATime(() => this.boss.createQueue(name));
    this.made.add(name);
    await this.boss.send(name, { token }, { id, ...OFFER_TERMS });
    await this.pool.query(`NOTIFY ${WAKE_CHANNEL}`);
  }

  async withdraw(address: Address, id: string): Promise<void> {
    await pRetry(() => this.boss.deleteJob(nameOf(address), id), { retries: 2 });
  }

  /** The queues that hold an offer, the longest waiting first. */
  async addresses(): Promise<Address[]> {
    const { rows } = await this.pool.query(
      `SELECT name FROM ${QUEUE_SCHEMA}.job WHERE state < 'active' GROUP BY name ORDER BY min(created_on)`,
    );
    return rows.map(({ name }) => addressSchema.parse(JSON.parse(name)));
  }

  async take(address: Address): Promise<JobToken | null> {
    const [job] = await this.boss.fetch<object>(nameOf(address));
    return job ? jobTokenSchema.parse({ ...job.data, id: job.id }) : null;
  }

  async announce(home: string, presence: Presence): Promise<void> {
    await this.pool.query(
      `INSERT INTO ${QUEUE_SCHEMA}.worker VALUES ($1, $2, $3, now())
        ON CONFLICT (name) DO UPDATE SET home = $2, presence = $3, seen_at = now()`,
      [presence.name, home, presence],
    );
  }

  /** Silence is measured by the database's clock, which is the only one that all machines share. */
  async workers(): Promise<ListedWorker[]> {
    const { rows } = await this.pool.query(
      `SELECT home, presence, seen_at, extract(epoch FROM now() - seen_at)::float AS silent
        FROM ${QUEUE_SCHEMA}.worker WHERE seen_at > now() - interval '1 day' ORDER BY name`,
    );
    return rows.flatMap(({ home, presence, seen_at: seenAt, silent: silentSeconds }) => {
      const { data } = presenceSchema.safeParse(presence);
      return data ? [{ ...data, home, seenAt, silentSeconds }] : [];
    });
  }

  async close(): Promise<void> {
    await this.boss.stop({ graceful: false });
    await this.pool.end();
  }
}

const LOCK_FUNCTIONS = `SELECT oid, oid::regprocedure::text AS name FROM pg_proc
  WHERE pronamespace = 'pg_catalog'::regnamespace AND proname ~ '^pg_(try_)?advisory_(xact_)?lock'`;

const OTHER_TABLES = `SELECT oid FROM pg_class WHERE relkind IN ('r', 'p', 'v')
  AND relnamespace::regnamespace::text NOT IN ('${QUEUE_SCHEMA}', 'pg_catalog', 'information_schema')
  AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')`;

/**
 * Makes a role that can take jobs and announce its worker, and nothing else. Returns whether it is also kept from
 * the advisory lock that makes a server the active one, which only a superuser can arrange.
 */
export async function makeWorkerRole(databaseUrl: string, name: string, password: string): Promise<boolean> {
  const client = new pg.Client(databaseUrl);
  const rows = async (sql: string, ...values: string[]) => (await client.query(sql, values)).rows;
  await client.connect();
  try {
    const [queue] = await rows(
      "SELECT nspowner::regrole::text AS owner, quote_ident(current_database()) AS database FROM pg_namespace WHERE nspname = $1",
      QUEUE_SCHEMA,
    );
    if (!queue) throw new Error("The database has no queue yet. Start a server on it once, then run this again.");
    const role = client.escapeIdentifier(name);
    const exists = (await rows("SELECT FROM pg_roles WHERE rolname = $1", name)).length > 0;
    const locks = (await rows(LOCK_FUNCTIONS)).map((lock) => lock.name).join(", ");
    await client.query(`BEGIN;
      ${exists ? "ALTER" : "CREATE"} ROLE ${role} LOGIN PASSWORD ${client.escapeLiteral(password)};
      GRANT CONNECT ON DATABASE ${queue.database} TO ${role};
      GRANT USAGE ON SCHEMA ${QUEUE_SCHEMA} TO ${role};
      GRANT SELECT ON ${QUEUE_SCHEMA}.version TO ${role};
      GRANT SELECT, UPDATE (state, started_on, retry_count) ON ${QUEUE_SCHEMA}.job TO ${role};
      GRANT SELECT, INSERT, UPDATE ON ${QUEUE_SCHEMA}.worker TO ${role};
      GRANT EXECUTE ON FUNCTION ${locks} TO ${queue.owner};
      REVOKE EXECUTE ON FUNCTION ${locks} FROM PUBLIC;`);
    if ((await rows(`${OTHER_TABLES} AND has_table_privilege($1, oid, 'SELECT, INSERT, UPDATE')`, name)).length > 0)
      throw new Error(`The role ${name} can reach more than the queue, so nothing was changed. Pass another name.`);
    await client.query("COMMIT");
    return (await rows(`${LOCK_FUNCTIONS} AND has_function_privilege($1, oid, 'EXECUTE')`, name)).length === 0;
  } finally {
    await client.end();
  }
}
