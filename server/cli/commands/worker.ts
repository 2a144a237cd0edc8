import { randomBytes } from "node:crypto";
import { Command, InvalidArgumentError } from "commander";
import { defaultWorkerDir } from "@/server/base/data-folder";

function origin(text: string): string {
  if (/^https?:\/\//i.test(text.trim()) && URL.canParse(text)) return new URL(text).origin;
  throw new InvalidArgumentError("Give the server's address, such as https://board.example.com.");
}

function count(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError("Give a number from 1 to 999.");
  return Number(text);
}

const added = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.split(",").filter(Boolean)];

function databaseUrl(whose: string): string {
  const url = process.env.LOOPBOARD_DATABASE_URL?.trim() ?? "";
  if (/^postgres(ql)?:\/\//.test(url)) return url;
  throw new Error(`Workers need PostgreSQL. Set LOOPBOARD_DATABASE_URL to ${whose}.`);
}

interface Flags {
  server: string;
  data?: string;
  name?: string;
  capability?: string[];
  concurrency: number;
}

async function run({ data, capability = [], ...flags }: Flags): Promise<void> {
  const url = databaseUrl("the URL that `loopboard worker-role` prints");
  const { work } = await import("@/server/cluster/worker/work");
  const dataDir = data ?? defaultWorkerDir();
  const stop = await work({ ...flags, databaseUrl: url, dataDir, capabilities: capability, say: console.log });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop().then(() => process.exit(0)));
}

export const workerCommand = new Command("worker")
  .description("Run turns, checks and probes for a server that is on PostgreSQL.")
  .requiredOption("--server <url>", "the server, or the proxy in front of it", origin)
  .option("--data <folder>", "where to keep clones and worktrees")
  .option("--name <name>", "its name on the Agents page (default: from the machine's)")
  .option("--capability <name>", "something that cards may need; repeat it for more", added)
  .option("--concurrency <number>", "how many turns it runs at once", count, 2)
  .action(run);

async function makeRole(name: string): Promise<void> {
  const url = databaseUrl("the server's database, as a user who may create roles");
  const given = process.env.LOOPBOARD_WORKER_PASSWORD;
  const password = given || randomBytes(24).toString("base64url");
  const { makeWorkerRole } = await import("@/server/cluster/role");
  if (!(await makeWorkerRole(url, name, password)))
    console.error(`${name} can still hold the lock that servers wait for. Run this as a superuser to prevent that.`);
  const login = `${encodeURIComponent(name)}:${given ? "$LOOPBOARD_WORKER_PASSWORD" : password}`;
  // The administrator's login may be in the query too, where it would win.
  const [address = "", query] = url.split("?");
  const settings = new URLSearchParams(query);
  for (const key of ["user", "password"]) settings.delete(key);
  console.log(address.replace(/\/\/(.*@)?/, () => `//${login}@`) + (settings.size > 0 ? `?${settings}` : ""));
}

export const workerRoleCommand = new Command("worker-role")
  .description("Make a PostgreSQL role that sees only the queue, and print its URL for workers.")
  .argument("[name]", "the role's name", "loopboard_worker")
  .addHelpText("after", "\nIts password is LOOPBOARD_WORKER_PASSWORD, or else a new random one.")
  .action(makeRole);
