import type { Database } from "@/server/store/database";
import { openEmbedded, openShared } from "@/server/store/open";
import { prismaStore } from "@/server/store/store";
import { databaseFor } from "./postgres";

/** SQLite in the folder, or PostgreSQL under `npm run test:postgres`. */
export async function testDatabase(folder: string): Promise<Database> {
  const url = await databaseFor(folder);
  return url ? openShared(url, { onWait() {}, onLost() {} }) : openEmbedded(folder);
}

export const testStore = async (folder: string) => prismaStore(await testDatabase(folder));
