import { once } from "node:events";
import { constants, existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { createServer, type Server } from "node:net";
import { basename, dirname, join } from "node:path";
import { isWithin } from "@/lib/core/shell";
import type { SandboxPolicy } from "@/lib/model/sandbox";
import { factsOf, realPath, textOrEmpty } from "@/server/execution/files";
import type { Launch, Launcher } from "@/server/execution/process/run";
import { sandboxAvailability } from "./availability";
import { MIRROR } from "./confine";
import { runtimeFolders } from "./places";
import type { Sandbox } from "./sandbox";

/** `guarded` is `own`, and also notices a connection to any port on which the machine listens. */
export type OwnNetwork = "own" | "guarded";

/**
 * What a command missed in a network of its own. With `nothing`, it would have done the same in the machine's.
 * `port` is a refusal on loopback, as when a suite waits for its own server, or for the machine's database.
 */
export type Missed = "nothing" | "port" | "machine";

export const canOwnNetwork = async (): Promise<boolean> =>
  process.platform === "linux" && (await sandboxAvailability()).state === "on";

/** The kernel's counters end with the namespace, so they are copied from within: every second, and at the end. */
const WATCH = `trap : INT TERM; to=$1; shift
note() { cat /proc/net/snmp /proc/net/snmp6 > "$to/$1"; }
(while sleep 1; do note so-far; done) > /dev/null 2>&1 &
"$@"; code=$?; note counters 2> /dev/null; exit $code`;

const GUARD = `const [sign, ports, file, ...args] = process.argv.slice(1);
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
const hit = (socket) => { fs.writeFileSync(sign, ""); socket.destroy(); };
const listen = (port) => new Promise((done) => net.createServer(hit).on("error", done).listen(+port, done));
Promise.all(ports.split(",").filter(Boolean).map(listen)).then(() => child_process.spawn(file, args, { stdio: "inherit" })
  .on("exit", (code, signal) => setImmediate(() => process.exit(code ?? 128 + os.constants.signals[signal]))));`;

const COUNTER_BYTES = 16_384;
/** A longer path of a socket would be cut short. */
const SOCKET_PATH_BYTES = 107;
const DATABASE_SOCKET = /\.s\.PGSQL|mysql|maria|redis|valkey|mongo|memcache/;

/** Reads /proc/net/snmp and snmp6. Null where they are not whole. */
export function missedIn(counters: string): Missed | null {
  const count = (group: string, name: string): number => {
    const [names = [], values = []] = (counters.match(new RegExp(`^${group}: .*\n`, "gm")) ?? []).map((line) =>
      line.trim().split(" "),
    );
    return Number(values[names.indexOf(name)]);
  };
  const [noRoute, noAnswer, refused] = [
    count("Ip", "OutNoRoutes"),
    count("Udp", "NoPorts"),
    count("Tcp", "AttemptFails"),
  ];
  if (Number.isNaN(noRoute + noAnswer + refused)) return null;
  if (noRoute + noAnswer > 0 || /^(Ip6OutNoRoutes|Udp6NoPorts)\s+[1-9]/m.test(counters)) return "machine";
  return refused > 0 ? "port" : "nothing";
}

/** The command may have put anything there, such as a pipe. */
async function readCounters(path: string): Promise<Missed | null> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => null);
  const read = await file
    ?.read(Buffer.alloc(COUNTER_BYTES))
    .catch(() => null)
    .finally(() => file.close());
  return read ? missedIn(read.buffer.toString("utf8", 0, read.bytesRead)) : null;
}

async function listeningPorts(): Promise<number[]> {
  const tables = await Promise.all(["tcp", "tcp6"].map((name) => textOrEmpty(`/proc/net/${name}`)));
  const rows = tables.join("").matchAll(/^ *\d+: \w+:(\w{4}) \S+ 0A /gm);
  return [...new Set([...rows].map(([, port = ""]) => Number.parseInt(port, 16)))];
}

/** Sockets that are files cross namespaces: a database's, and those that the goal's sandbox setting opens. */
async function sharedSockets({ read, write }: SandboxPolicy): Promise<{ path: string; isInTmp: boolean }[]> {
  const opened = [...read, ...write].flatMap((path) => realPath(path) ?? []);
  const tmp = realPath("/tmp") ?? "/tmp";
  const rows = (await textOrEmpty("/proc/net/unix")).matchAll(/^\w+: \w+ \w+ 00010000 \w+ \w+ +\d+ (\/.*)$/gm);
  const paths = new Set([...opened, ...[...rows].flatMap(([, path = ""]) => realPath(path) ?? [])]);
  return [...paths].flatMap((path) => {
    if (!factsOf(path)?.isSocket()) return [];
    if (opened.some((place) => isWithin(path, place))) return [{ path, isInTmp: false }];
    const isInTmp = dirname(path) === tmp;
    const isShown = isInTmp || ![tmp, ...runtimeFolders()].some((folder) => isWithin(path, folder));
    return isShown && DATABASE_SOCKET.test(path) ? [{ path, isInTmp }] : [];
  });
}

export interface Network {
  launcher: Launcher;
  /** Null where that is not known. Unless the command has ended by itself, it may be a second old. */
  missed(ended: boolean): Promise<Missed | null>;
  close(): void;
}

/** Gives a sandbox's one command a network with only loopback, and watches what it misses there. */
export async function openNetwork(sandbox: Sandbox, kind: OwnNetwork, policy: SandboxPolicy): Promise<Network | null> {
  const { scratch } = sandbox;
  const [sign, decoy] = [join(scratch, "reached"), join(scratch, "decoy")];
  const sockets = await sharedSockets(policy);
  const guard = kind === "guarded" ? [process.execPath, "-e", GUARD, sign, (await listeningPorts()).join()] : [];
  let isReached = false;
  let server: Server | undefined;
  if (sockets.length > 0) {
    if (Buffer.byteLength(decoy) > SOCKET_PATH_BYTES) return null;
    server = createServer((socket) => {
      isReached = true;
      socket.destroy();
    }).listen(decoy);
    if (!(await once(server, "listening").catch(() => null))) return null;
  }

  const launcher = ({ file, args, ...launch }: Launch): Launch => {
    const watched = ["-c", WATCH, "sh", scratch, ...guard, file, ...args];
    const confined = sandbox.launcher({ ...launch, file: "/bin/sh", args: watched });
    const mounts = sockets.flatMap(({ path, isInTmp }) => [
      ...["--bind", decoy],
      isInTmp && confined.args.includes(MIRROR) ? join(MIRROR, basename(path)) : path,
    ]);
    return {
      ...confined,
      args: confined.args.toSpliced(confined.args.indexOf("--chdir"), 0, "--unshare-net", ...mounts),
    };
  };
  return {
    launcher,
    async missed(ended) {
      const counted = await readCounters(join(scratch, "counters"));
      if (isReached || existsSync(sign)) return "machine";
      return counted ?? (ended ? null : readCounters(join(scratch, "so-far")));
    },
    close: () => void server?.close(),
  };
}
