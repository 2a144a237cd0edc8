import { Command, InvalidArgumentError } from "commander";
import { DEFAULT_PORT, defaultDataDir } from "@/server/base/data-folder";
import { pagesAreBuilt } from "@/server/base/package";

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}

interface Flags {
  port: number;
  host: string;
  publicUrl?: string;
  data?: string;
  open: boolean;
}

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
  // Ctrl-C can arrive twice, from the terminal and from npm, so stopping is safe to repeat.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop().then(() => process.exit(0)));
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

export const serveCommand = new Command("serve")
  .description("Serve the board, the API, MCP and sockets on one port.")
  .option("--port <number>", "the port; 0 picks a free one", portNumber, DEFAULT_PORT)
  .option("--host <address>", "the address to listen on", "127.0.0.1")
  .option("--public-url <url>", "the address that people use, needed beyond loopback. Default: LOOPBOARD_PUBLIC_URL")
  .option("--data <folder>", "where to keep the database, worktrees and output")
  .option("--no-open", "do not open the browser")
  .action(run);
