import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Client, clientOf } from "./client";
import { databaseFor } from "./postgres";
import { temporaryFolder } from "./temporary";

export const projectRoot = join(dirname(fileURLToPath(import.meta.url)), "..", "..");
export const bin = join(projectRoot, "bin", "loopboard.js");
export const ownerToken = "test-owner-token-0123456789";

export interface ServerOptions {
  dataDir?: string;
  port?: number;
  host?: string;
  /** Added to a bare environment, which holds no key, client or setting of this machine's. */
  env?: Record<string, string>;
  /** Resolve as soon as it stands by. */
  standby?: boolean;
  /** Another built checkout, whose server is started instead. */
  checkout?: string;
}

export interface TestServer {
  url: string;
  dataDir: string;
  signInLink: string;
  process: ChildProcess;
  owner: Client;
  /** All that it has printed. */
  output(): string;
  /** Adds an agent, and returns a client with its token. A string is a shell runner's command. */
  addAgent(name: string, runner?: string | object, capabilities?: string[]): Promise<Client>;
  stop(signal?: NodeJS.Signals): Promise<void>;
  /** Ends it with the signal, and starts another on the same port and data. */
  restart(signal?: NodeJS.Signals): Promise<TestServer>;
}

/** Starts the real `loopboard serve`. */
export async function startServer(options: ServerOptions = {}): Promise<TestServer> {
  const dataDir = options.dataDir ?? temporaryFolder("data");
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: temporaryFolder("home"),
    LANG: "C.UTF-8",
    LOOPBOARD_OWNER_TOKEN: ownerToken,
    LOOPBOARD_RATE_LIMIT: "0",
    LOOPBOARD_DATABASE_URL: options.env?.LOOPBOARD_DATABASE_URL ?? (await databaseFor(dataDir)),
    ...options.env,
  };
  const program = options.checkout ? join(options.checkout, "bin", "loopboard.js") : bin;
  const args = [program, "serve", "--port", String(options.port ?? 0), "--data", dataDir, "--no-open"];
  if (options.host) args.push("--host", options.host);
  const child = spawn(process.execPath, args, { env: env as never, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  const killOnExit = () => child.kill("SIGKILL");
  process.once("exit", killOnExit);
  void exited.then(() => process.off("exit", killOnExit));

  let output = "";
  const link = await new Promise<URL>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        const printed = (options.standby ? /standing by at (\S+)\n/ : /Sign in: (\S+)\n/).exec(output)?.[1];
        if (printed) resolve(new URL(printed));
      });
    }
    child.once("close", () => reject(new Error(`The server ended:\n${output}`)));
  });
  const url = link.origin;
  const token = env.LOOPBOARD_OWNER_TOKEN || (link.searchParams.get("token") ?? "");
  const owner = clientOf(url, token);
  const stop = async (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    await exited;
  };
  return {
    url,
    dataDir,
    signInLink: `${url}/sign-in?token=${token}`,
    process: child,
    owner,
    output: () => output,
    async addAgent(name, runner, capabilities) {
      const config = typeof runner === "string" ? { kind: "shell", command: runner } : runner;
      return clientOf(url, (await owner.post("/agents", { name, runner: config, capabilities })).token);
    },
    stop,
    async restart(signal) {
      await stop(signal);
      return startServer({ ...options, standby: false, dataDir, port: Number(link.port) });
    },
  };
}
