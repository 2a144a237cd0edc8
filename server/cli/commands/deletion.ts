import { createInterface } from "node:readline/promises";
import { refuseField } from "@/lib/messages/refusal";
import type { Connection } from "@/server/cli/client/connection";
import { call } from "@/server/cli/client/request";
import { lines, printable } from "@/server/cli/client/terminal";

/** A person at a terminal is asked. A script is stopped only where the goal may hold the only copy of some work. */
export async function confirmDeletion(connection: Connection, goal: string): Promise<void> {
  const { onlyCopies, also, kept } = await call(connection, "previewDeletion", { goal });
  if (!process.stdin.isTTY && onlyCopies.length === 0) return;
  const said = [...onlyCopies, ...also, ...kept].map((line) => `- ${line}`);
  const advice = `To keep a copy first: loopboard export-goal ${goal} ${goal}.tar.gz`;
  console.error(
    printable(lines(`This deletes ${goal} for good, with its cards, history and output.`, ...said, advice)),
  );
  if (process.stdin.isTTY) {
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    const typed = await terminal.question(`Type ${goal} to delete it: `).finally(() => terminal.close());
    if (typed.trim().toUpperCase() === goal.toUpperCase()) return;
  }
  refuseField("--yes", "Nothing was deleted. Pass it to delete the goal without being asked.");
}
