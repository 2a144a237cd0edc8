import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { managerFor } from "@/server/cli/service/managers";
import { install, statusOf, uninstall } from "@/server/cli/service/service";
import { withPort } from "@/server/execution/process/environment";
import { clientOf, eventually } from "../support/client";
import { temporaryFolder } from "../support/temporary";
import { cli } from "./support";

const SECRET = `a "b" $c \`d\` \\e 'f' %g`;

/**
 * Stands in for systemctl and launchctl, and runs what the installed file says. Python's own parsers read the file, so
 * that its quoting is not judged by the code that wrote it.
 */
const standIn = `#!/usr/bin/python3
import os, plistlib, re, shlex, signal, subprocess, sys, time
home, args = os.environ["HOME"], [word for word in sys.argv[1:] if word != "--user"]
open(home + "/calls", "a").write(" ".join(sys.argv[1:]) + "\\n")
pid = open(home + "/pid").read() if os.path.exists(home + "/pid") else None
def alive():
    try: return open(f"/proc/{pid}/stat").read().rsplit(") ")[-1][0] != "Z"
    except OSError: return False
if args[0] == "is-active": print("active" if alive() else "failed" if pid else "inactive")
if args[0] == "print" and alive(): print("\\tpid = " + pid)
if args[0] in ("restart", "disable", "bootout") and alive():
    os.kill(int(pid), signal.SIGTERM)
    while alive(): time.sleep(0.1)
if args[0] == "restart":
    unit = dict(re.findall(r"^(\\w+)=(.*)$", open(home + "/.config/systemd/user/loopboard.service").read().replace("%%", "%"), re.M))
    command, log = shlex.split(unit["ExecStart"].replace("$$", "$")), unit["StandardOutput"][len("append:"):]
    command = ["/bin/sh", "-c", 'set -a; . "$0"; exec "$@"', unit["EnvironmentFile"], *command]
    env = dict(pair.split("=", 1) for pair in shlex.split(unit["Environment"]))
elif args[0] == "bootstrap":
    agent = plistlib.load(open(args[2], "rb"))
    command, log, env = agent["ProgramArguments"], agent["StandardOutPath"], agent["EnvironmentVariables"]
else: sys.exit()
out = open(log, "a")
child = subprocess.Popen(command, env={**env, "HOME": home}, stdin=subprocess.DEVNULL, stdout=out, stderr=out, start_new_session=True)
open(home + "/pid", "w").write(str(child.pid))
`;

function machine() {
  const [home, tools] = [temporaryFolder("home"), temporaryFolder("my tools 100%")];
  for (const name of ["systemctl", "launchctl"]) writeFileSync(join(tools, name), standIn, { mode: 0o755 });
  const env = {
    HOME: home,
    PATH: [...new Set([tools, dirname(process.execPath), "/usr/bin", "/bin"])].join(":"),
    MY_API_KEY: SECRET,
    OTHER_API_KEY: "x",
    OTHER_BASE_URL: "x",
  };
  onTestFinished(() => execa(join(tools, "systemctl"), ["disable"], { env }).then(() => {}));
  const environmentOfServer = () =>
    readFileSync(`/proc/${readFileSync(join(home, "pid"), "utf8")}/environ`, "utf8").split("\0");
  return {
    home,
    env,
    environmentOfServer,
    data: join(home, "R&D 100% $HOME --data"),
    unit: join(home, ".config/systemd/user/loopboard.service"),
  };
}

const onLinux = test.runIf(process.platform === "linux");

onLinux(
  "a systemd unit is accepted by systemd-analyze, serves with the user's PATH, and is removed whole",
  async () => {
    const { home, env, data, unit, environmentOfServer } = machine();
    const service = (...args: string[]) => cli(env)(["service", ...args]);
    expect(await service("status")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("not installed") });
    expect(await service("install", "--env", "UNSET")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("UNSET"),
    });
    expect(existsSync(unit)).toBe(false);

    const port = String(await withPort(async (free) => free));
    const installed = await service("install", "--port", port, "--data", data, "--env", "MY_API_KEY");
    expect(installed).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("does not get OTHER_API_KEY, OTHER_BASE_URL"),
    });
    const verify = await execa("systemd-analyze", ["verify", "--user", unit], {
      env: { HOME: home, XDG_RUNTIME_DIR: temporaryFolder("run"), PATH: "/usr/bin:/bin" },
      extendEnv: false,
      all: true,
    });
    expect(verify.all).not.toContain("loopboard.service");
    expect(readFileSync(join(home, "calls"), "utf8")).toContain(
      "--user daemon-reload\n--user enable loopboard.service\n--user restart",
    );

    const { signIn, ...status } = await eventually(
      async () => JSON.parse((await service("status", "--json")).stdout),
      ({ signIn }) => signIn,
    );
    expect(status).toMatchObject({ ok: true, state: "running", url: `http://127.0.0.1:${port}`, dataDir: data });
    expect(await clientOf(status.url, new URL(signIn).searchParams.get("token")).get("/me")).toMatchObject({
      role: "owner",
    });
    expect(environmentOfServer()).toEqual(expect.arrayContaining([`PATH=${env.PATH}`, `MY_API_KEY=${SECRET}`]));
    // What is secret is only where no agent can read it.
    expect([readFileSync(unit, "utf8"), environmentOfServer().join()].join()).not.toContain("OTHER_API_KEY");
    expect(readFileSync(unit, "utf8")).not.toContain("MY_API_KEY");
    expect(["service.env", "service.log"].map((name) => statSync(join(data, name)).mode & 0o777)).toEqual([
      0o600, 0o600,
    ]);

    expect((await service("uninstall")).stdout).toContain(`Its data stays in ${data}`);
    expect(
      [unit, ...["service.env", "server.json", "loopboard.db"].map((name) => join(data, name))].map(existsSync),
    ).toEqual([false, false, false, true]);

    writeFileSync(unit, "[Service]\n");
    for (const verb of ["install", "uninstall"])
      expect((await service(verb)).stderr).toContain("Loopboard did not write");
    expect(readFileSync(unit, "utf8")).toBe("[Service]\n");
  },
);

onLinux("a server that cannot start is reported with the end of its log", async () => {
  const { env, data } = machine();
  const squatter = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");
  const failed = await cli(env)(["service", "install", "--data", data, "--port", String(squatter.address().port)]);
  expect(failed).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/is failing[\s\S]*Its log ends:\n.*loopboard: /),
  });
});

onLinux("a launchd agent is a property list whose command serves", async () => {
  const { env, data, environmentOfServer } = machine();
  for (const name of Object.keys(process.env).filter((name) => name !== "TMPDIR")) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const manager = managerFor("darwin");
  try {
    await withPort((port) => install(manager, { port, host: "127.0.0.1", data, env: ["MY_API_KEY"] }));
    await eventually(
      () => statusOf(manager),
      ({ ok }) => ok,
    );
    expect(environmentOfServer()).toEqual(expect.arrayContaining([`PATH=${env.PATH}`, `MY_API_KEY=${SECRET}`]));
    await uninstall(manager);
  } finally {
    vi.unstubAllEnvs();
  }
  expect([manager.file, join(data, "server.json")].map(existsSync)).toEqual([false, false]);
});
