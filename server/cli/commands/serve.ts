import { randomBytes } from "node:crypto";
import { Command, InvalidArgumentError } from "commander";
import { DEFAULT_PORT, defaultDataDir, defaultWorkerDir } from "@/server/base/data-folder";
import { pagesAreBuilt } from "@/server/base/package";
import { type ClientOptions, setting, withServerOptions } from "@/server/cli/client/connection";
import type { WorkOptions } from "@/server/cluster/worker/work";
import type { ServeOptions } from "@/server/transports/serve";

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}

type Flags = Pick<ServeOptions, "port" | "host" | "publicUrl"> & { data?: string; open: boolean };

async function run(flags: Flags): Promise<void> {
  const { setFlagsFromString } = await import("node:v8");
  // Left alone, V8 lets the heap grow to four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=30");
  const { serve } = await import("@/server/transports/serve");
  const { url, publicUrl, dataDir, ownerToken, stop } = await serve({
    ...flags,
    dataDir: flags.data ?? defaultDataDir(),
    onStandby: (at, why) => console.log(`Loopboard is standing by at ${at}\nDatabase: ${why}.`),
  });
  stopOnSignal(stop);
  const link = `${publicUrl ?? url}/sign-in?token=${ownerToken ?? "$LOOPBOARD_OWNER_TOKEN"}`;
  console.log(`Loopboard is running at ${url}\nData:    ${dataDir}\nSign in: ${link}`);
  // Next starts with the first page that is asked for. Unless the server is headless, a person is about to.
  if (ownerToken && pagesAreBuilt())
    fetch(url)
      .then((page) => page.text())
      .catch(() => {});
  if (!flags.open || !ownerToken || !process.stdout.isTTY) return;
  const { default: open } = await import("open");
  // The link is on the screen, so a machine with no browser loses nothing.
  await open(link).catch(() => {});
}

export const withServeOptions = (command: Command): Command =>
  command
    .option("--port <number>", "the port; 0 picks a free one", portNumber, DEFAULT_PORT)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--public-url <url>", "the address that people use, needed beyond loopback. Default: LOOPBOARD_PUBLIC_URL")
    .option("--data <folder>", "where to keep the database, cards' folders and output");

export const serveCommand = withServeOptions(new Command("serve"))
  .description("Serve the board, the API, MCP and sockets on one port.")
  .option("--no-open", "do not open the browser")
  .action(run);

/** Ctrl-C can arrive twice, from the terminal and from npm, and stops the process once. */
function stopOnSignal(stop: () => Promise<void>): void {
  const signalled = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  void signalled.then(stop).then(() => process.exit(0));
}

function origin(text: string): string {
  if (/^https?:\/\//i.test(text.trim()) && URL.canParse(text)) return new URL(text).origin;
  throw new InvalidArgumentError("Give the server's address, such as https://board.example.com.");
}

function count(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError("Give a number from 1 to 999.");
  return Number(text);
}

export const added = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(",").filter(Boolean),
];

function databaseUrl(whose: string): string {
  const url = setting("LOOPBOARD_DATABASE_URL") ?? "";
  if (/^postgres(ql)?:\/\//.test(url)) return url;
  throw new Error(`Workers need PostgreSQL. Set LOOPBOARD_DATABASE_URL to ${whose}.`);
}

type WorkerFlags = Pick<WorkOptions, "server" | "name" | "concurrency"> & { data?: string; capability?: string[] };

async function runWorker({ data, capability = [], ...flags }: WorkerFlags): Promise<void> {
  const url = databaseUrl("the URL that `loopboard worker-role` prints");
  const { work } = await import("@/server/cluster/worker/work");
  const dataDir = data ?? defaultWorkerDir();
  const stop = await work({ ...flags, databaseUrl: url, dataDir, capabilities: capability, say: console.log });
  stopOnSignal(stop);
}

export const workerCommand = new Command("worker")
  .description("Run turns, checks and probes for a server that is on PostgreSQL.")
  .requiredOption("--server <url>", "the server, or the proxy in front of it", origin)
  .option("--data <folder>", "where to keep clones and cards' folders")
  .option("--name <name>", "its name on the Agents page (default: from the machine's)")
  .option("--capability <name>", "something that cards may need; repeat it for more", added)
  .option("--concurrency <number>", "how many turns it runs at once", count, 2)
  .action(runWorker);

async function makeRole(name: string): Promise<void> {
  const url = databaseUrl("the server's database, as a user who may create roles");
  const given = process.env.LOOPBOARD_WORKER_PASSWORD;
  const password = given || randomBytes(24).toString("base64url");
  const { makeWorkerRole } = await import("@/server/cluster/queue");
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

export const mcpCommand = withServerOptions(new Command("mcp"))
  .description("Offer an agent's MCP tools on standard input and output, as the agent of LOOPBOARD_TOKEN.")
  .addHelpText("after", "\nExample:\n  claude mcp add loopboard --env LOOPBOARD_TOKEN=lba_… -- loopboard mcp")
  .action(async (options: ClientOptions) => (await import("@/server/cli/commands/mcp-stdio")).bridge(options));
