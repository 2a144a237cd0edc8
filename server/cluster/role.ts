import pg from "pg";
import { QUEUE_SCHEMA } from "./queue";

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
