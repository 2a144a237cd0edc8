import { startCluster } from "../../scripts/setup/postgres.js";

/** With this variable set, every store and server that a test opens is on PostgreSQL. */
export default async function setup(): Promise<() => Promise<void>> {
  const cluster = await startCluster();
  process.env.LOOPBOARD_TEST_POSTGRES = cluster.url;
  return cluster.remove;
}
