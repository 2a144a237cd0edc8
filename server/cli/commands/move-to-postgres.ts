import { Command } from "commander";
import { plural } from "@/lib/core/text";
import { refuseField } from "@/lib/messages/refusal";
import { type ClientOptions, dataDirOf } from "@/server/cli/client/connection";

async function run(options: ClientOptions): Promise<void> {
  const [{ readSettings }, { moveToPostgres }] = await Promise.all([
    import("@/server/base/settings"),
    import("@/server/store/move"),
  ]);
  const url =
    readSettings().LOOPBOARD_DATABASE_URL ?? refuseField("LOOPBOARD_DATABASE_URL", "Set it to an empty database.");
  const dataDir = dataDirOf(options);
  const moved = await moveToPostgres(dataDir, url);
  console.log(`Moved ${plural(moved.Event, "event")}, ${plural(moved.Agent, "agent")} and all else to PostgreSQL.`);
  console.log(`Start Loopboard with LOOPBOARD_DATABASE_URL set. It still keeps worktrees and output in ${dataDir}.`);
}

export const moveCommand = new Command("move-to-postgres")
  .description("Move a stopped install into the empty database at LOOPBOARD_DATABASE_URL.")
  .option("--data <folder>", "Its data folder, if it is not the usual one.")
  .action(run);
