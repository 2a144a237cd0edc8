import pg from "pg";
import PgBoss from "pg-boss";
import { type Ticket, ticketSchema } from "@/lib/tasks/protocol";
import { type Address, addressSchema, type Presence, presenceSchema } from "@/lib/tasks/route";
import { log } from "@/server/base/log";

/** pg-boss's tables and the list of workers. A worker's role is given nothing else. */
export const QUEUE_SCHEMA = "loopboard_queue";
export const WAKE_CHANNEL = "loopboard_queue";

const CREATE_ROSTER = `CREATE TABLE IF NOT EXISTS ${QUEUE_SCHEMA}.worker (
  name text PRIMARY KEY, home text NOT NULL, presence jsonb NOT NULL, seen_at timestamptz NOT NULL)`;

export interface Sighted extends Presence {
  /** Stands for its machine and data folder. */
  home: string;
  seenAt: Date;
  silentSeconds: number;
}

export const nameOf = (address: Address): string => JSON.stringify(addressSchema.parse(address));

/** The queue, as both sides use it. The log says what has to run, so a row is only ever an offer, and is not retried. */
export class Queue {
  private readonly made = new Set<string>();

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
      supervise: false,
      schedule: false,
    });
    try {
      await boss.start();
      if (side === "server") {
        await pool.query(`${CREATE_ROSTER}; DELETE FROM ${QUEUE_SCHEMA}.job;
          DELETE FROM ${QUEUE_SCHEMA}.worker WHERE seen_at < now() - interval '1 day'`);
        // Each is a table that every look at the queue opens, and workers' names come and go.
        for (const { name } of await boss.getQueues()) await boss.deleteQueue(name);
      }
      return new Queue(pool, boss);
    } catch (error) {
      await pool.end();
      throw error;
    }
  }

  async offer(address: Address, { id, token }: Ticket): Promise<void> {
    const name = nameOf(address);
    if (!this.made.has(name)) await this.boss.createQueue(name);
    this.made.add(name);
    await this.boss.send(name, { token }, { id, retryLimit: 0 });
    await this.pool.query(`NOTIFY ${WAKE_CHANNEL}`);
  }

  async withdraw(address: Address, id: string): Promise<void> {
    await this.boss.deleteJob(nameOf(address), id);
  }

  /** The ids of the offers that no worker has fetched. */
  async untaken(): Promise<Set<string>> {
    const { rows } = await this.pool.query(`SELECT id FROM ${QUEUE_SCHEMA}.job WHERE state = 'created'`);
    return new Set(rows.map(({ id }) => id));
  }

  /** The queues that hold an offer, the longest waiting first. */
  async addresses(): Promise<Address[]> {
    const { rows } = await this.pool.query(
      `SELECT name FROM ${QUEUE_SCHEMA}.job WHERE state = 'created' GROUP BY name ORDER BY min(created_on)`,
    );
    return rows.map(({ name }) => addressSchema.parse(JSON.parse(name)));
  }

  async take(address: Address): Promise<Ticket | null> {
    const [job] = await this.boss.fetch<object>(nameOf(address));
    return job ? ticketSchema.parse({ ...job.data, id: job.id }) : null;
  }

  async announce(home: string, presence: Presence): Promise<void> {
    await this.pool.query(
      `INSERT INTO ${QUEUE_SCHEMA}.worker VALUES ($1, $2, $3, now())
        ON CONFLICT (name) DO UPDATE SET home = $2, presence = $3, seen_at = now()`,
      [presence.name, home, presence],
    );
  }

  /** Silence is measured by the database's clock, which is the only one that all machines share. */
  async workers(): Promise<Sighted[]> {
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
