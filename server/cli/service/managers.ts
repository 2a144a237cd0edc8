import { existsSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import pRetry from "p-retry";
import { xdgHome } from "@/server/execution/files";

export interface Definition {
  command: string[];
  path: string;
  /** Settings and keys. It is in the data folder, which no sandboxed command can read. */
  envFile: string;
  /** There too, since the server prints its sign-in link. */
  logFile: string;
  /** For a comment at the top. */
  mark: string;
}

export type ServiceState = "running" | "failing" | "stopped";

/** The system's way to run a program at log-in. */
export interface Manager {
  name: string;
  file: string;
  render(definition: Definition): string;
  /** From the next log-in on. */
  enable(): Promise<void>;
  /** Also replaces one that runs. */
  start(): Promise<void>;
  disable(): Promise<void>;
  /** Once its file is gone. */
  forget(): Promise<void>;
  state(): Promise<ServiceState>;
  /** What a person should know of when it runs. */
  advice(): string | null;
}

/** The server has this long to stop its turns and save their work. */
const STOP_SECONDS = 60;
const RESTART_SECONDS = 10;

async function run(program: string, ...args: string[]): Promise<void> {
  const { failed, code, stderr, shortMessage } = await execa(program, args, { reject: false });
  if (code === "ENOENT") throw new Error(`${program} is not on the PATH.`);
  if (failed) throw new Error(`${program} ${args.join(" ")}: ${stderr.trim() || shortMessage}`);
}

const outputOf = async (program: string, ...args: string[]): Promise<string> =>
  (await execa(program, args, { reject: false })).stdout ?? "";

const UNIT = "loopboard.service";
const literal = (text: string): string => text.replaceAll("%", "%%");
const quoted = (text: string): string => `"${literal(text).replace(/["\\]/g, "\\$&")}"`;
/** systemd expands variables in a command's arguments, and not in its program. */
const commandLine = ([program = "", ...args]: string[]): string =>
  [program, ...args.map((word) => word.replaceAll("$", "$$$$"))].map(quoted).join(" ");
const systemctl = (...args: string[]): Promise<void> => run("systemctl", "--user", ...args);

const systemd = (): Manager => ({
  name: "systemd",
  file: join(xdgHome("CONFIG"), "systemd", "user", UNIT),
  render: ({ command, path, envFile, logFile, mark }) => `# ${mark}
[Unit]
Description=Loopboard

[Service]
ExecStart=${commandLine(command)}
Environment=${quoted(`PATH=${path}`)}
EnvironmentFile=${literal(envFile)}
StandardOutput=append:${literal(logFile)}
StandardError=inherit
Restart=on-failure
RestartSec=${RESTART_SECONDS}
TimeoutStopSec=${STOP_SECONDS}
# The server ends its own turns and checks. A monitor's long command has to outlive it.
KillMode=process

[Install]
WantedBy=default.target
`,
  enable: () => systemctl("daemon-reload").then(() => systemctl("enable", UNIT)),
  start: () => systemctl("restart", UNIT),
  disable: () => systemctl("disable", "--now", UNIT),
  forget: () => systemctl("daemon-reload"),
  async state() {
    const state = (await outputOf("systemctl", "--user", "is-active", UNIT)).trim();
    // A unit of this type is "activating" only while it waits to be started again.
    return state === "active" ? "running" : state === "activating" || state === "failed" ? "failing" : "stopped";
  },
  advice: () =>
    existsSync(join("/var/lib/systemd/linger", userInfo().username))
      ? null
      : "It stops when you log out. To run it from boot and after that: loginctl enable-linger",
});

const LABEL = "dev.loopboard.server";
const xmlString = (text: string): string =>
  `<string>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</string>`;
/** launchd reads no file of variables. */
const WITH_ENV_FILE = ["/bin/sh", "-c", 'set -a; . "$0"; exec "$@"'];

function launchd(): Manager {
  const domain = `gui/${process.getuid?.()}`;
  const [target, file] = [`${domain}/${LABEL}`, join(homedir(), "Library", "LaunchAgents", `${LABEL}.plist`)];
  const describe = (): Promise<string> => outputOf("launchctl", "print", target);
  const unload = async (): Promise<void> => {
    if (await describe()) await run("launchctl", "bootout", target);
  };
  return {
    name: "launchd",
    file,
    render: ({ command, path, envFile, logFile, mark }) => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${mark} -->
<plist version="1.0">
<dict>
  <key>Label</key>${xmlString(LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${[...WITH_ENV_FILE, envFile, ...command].map(xmlString).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key><dict><key>PATH</key>${xmlString(path)}</dict>
  <key>WorkingDirectory</key>${xmlString(homedir())}
  <key>StandardOutPath</key>${xmlString(logFile)}
  <key>StandardErrorPath</key>${xmlString(logFile)}
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>${RESTART_SECONDS}</integer>
  <key>ExitTimeOut</key><integer>${STOP_SECONDS}</integer>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`,
    enable: () => run("launchctl", "enable", target),
    async start() {
      await unload();
      // It refuses while the last one is still stopping.
      await pRetry(() => run("launchctl", "bootstrap", domain, file), { retries: 5, minTimeout: 500 });
    },
    disable: unload,
    forget: async () => {},
    async state() {
      const description = await describe();
      if (/^\s*pid = \d/m.test(description)) return "running";
      return /^\s*last exit code = [1-9]/m.test(description) ? "failing" : "stopped";
    },
    advice: () => null,
  };
}

export function managerFor(platform: string): Manager {
  if (platform === "linux") return systemd();
  if (platform === "darwin") return launchd();
  throw new Error(`A service needs systemd or launchd, and this is ${platform}.`);
}
