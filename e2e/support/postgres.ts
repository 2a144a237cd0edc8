import { randomUUID } from "node:crypto";
import pg from "pg";

/** The temporary cluster of `npm run test:postgres`. */
export const testCluster = process.env.LOOPBOARD_TEST_POSTGRES;

export async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of a new, empty database. */
export async function temporaryDatabase(cluster = testCluster): Promise<string> {
  if (!cluster) throw new Error("This test needs PostgreSQL. Run it with: npm run test:postgres");
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await query(cluster, `CREATE DATABASE ${name}`);
  return new URL(name, cluster).href;
}

const databases = new Map<string, Promise<string>>();

/** The database that goes with a data folder, so that a test which opens the folder again finds its data. */
export async function databaseFor(dataDir: string): Promise<string | undefined> {
  if (testCluster && !databases.has(dataDir)) databases.set(dataDir, temporaryDatabase());
  return databases.get(dataDir);
}
