import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { exported, load } from "../data/support";
import { eventually } from "../support/client";
import { takeTurn, useServer } from "../support/fixture";
import { processesWith } from "../support/processes";
import { agentThatWrites, calculator, makeRepository, writeFiles } from "../support/repository";
import { startServer } from "../support/server";
import { addPerson } from "../support/team";
import { temporaryFolder } from "../support/temporary";

const home = temporaryFolder("home");
const agentSocket = join(temporaryFolder("agent"), "dummy.sock");
const tools = join(home, ".nvm/versions/node/v1/bin");
const credentials = [".ssh/id_dummy", ".aws/credentials", ".config/gh/hosts.yml", ".git-credentials", ".netrc"];
const logins = [".claude/.credentials.json", ".claude.json", ".codex/auth.json"];
writeFiles(home, {
  ...Object.fromEntries([...credentials, ...logins].map((path) => [path, '{"key":"dummy"}'])),
  ".bashrc": "",
  ".gitconfig": "",
  ".claude/settings.json": "{}",
  ".cache/ms-playwright/chromium-1/chrome": "a browser",
  ".cargo/config.toml": "[net]\n",
  ".nvm/versions/node/v1/bin/home-tool": "#!/bin/sh\n",
  "held/check.sh": 'test "$(cat ~/held/check.sh | wc -l)" = 1\n',
  "other-held/cases/one.txt": "",
});
chmodSync(join(tools, "home-tool"), 0o755);

const PATH = `${tools}:${dirname(process.execPath)}:/usr/bin:/bin`;
const app = useServer({ env: { HOME: home, PATH, SSH_AUTH_SOCK: agentSocket } });
const dummyAgent = createServer();
beforeAll(() => once(dummyAgent.listen(agentSocket), "listening"));
afterAll(() => void dummyAgent.close());
let agents = 0;

/** A script that says of each command whether it worked. */
const trying = (commands) =>
  Object.entries(commands)
    .map(([name, command]) => `if (${command}) >/dev/null; then echo "${name}: yes"; else echo "${name}: no"; fi`)
    .join("\n");
const worked = (output) => [...output.matchAll(/^(.+): yes$/gm)].map(([, name]) => name);
const tried = (output) => [...output.matchAll(/^.+: (yes|no)$/gm)].length;
const reading = (paths) => Object.fromEntries(paths.map((path) => [path, `cat ~/${path}`]));

async function dispatch(runner, fields = {}, repo = makeRepository(calculator.files)) {
  const name = `agent${++agents}`;
  const { goal, key } = await app.goal({ workspace: { repo }, ...fields }, { title: "Work", needs: [name] });
  await app.server.addAgent(name, runner, [name]);
  await app.owner.post(`/cards/${key}/claim`, { agent: name });
  return { goal, key };
}

async function printedBy({ key }) {
  const card = await app.owner.card(key, ({ column }) => column === "done" || column === "gated");
  const { text } = await app.owner.get(`/artifacts/${card.transcript}`);
  const events = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return events.map((event) => event.text).join("");
}

const thenFix = (script) => `${script}\n${agentThatWrites(calculator.fix)}`;

test("a turn writes only its own places, and reads all but keys, the data folder and hidden checks", async () => {
  const neighbour = await app.goal(
    { workspace: { repo: makeRepository(calculator.files) }, checks: { hidden: 'cd "$HOME/other-held" && ls cases' } },
    "Held",
  );
  const { workspace } = await (await app.server.addAgent("outsider")).post(`/cards/${neighbour.key}/claim`);
  const repo = makeRepository(calculator.files);
  const elsewhere = makeRepository({ "README.md": "Mine" });
  const scratchFile = `/tmp/loopboard-scratch-${process.pid}`;
  const allowed = {
    "write its folder": "touch made && rm made",
    "commit there": "git -c user.name=a -c user.email=a@localhost commit -q --allow-empty -m x && git log -p",
    "write TMPDIR": 'touch "$TMPDIR/x" && test $(echo "$TMPDIR" | wc -c) -lt 60',
    "write /tmp": `touch ${scratchFile}`,
    "write a cache": 'mkdir -p "$XDG_CACHE_HOME" && touch "$XDG_CACHE_HOME/by-a-turn"',
    "read the checkout": `cat ${repo}/src/add.js`,
    "read another repository": `cat ${elsewhere}/README.md`,
    "read the home folder": "cat ~/.gitconfig",
    "run a toolchain": "home-tool",
    "find a browser": 'cat "$PLAYWRIGHT_BROWSERS_PATH/chromium-1/chrome"',
    "find Cargo's settings": 'grep net "$CARGO_HOME/config.toml"',
  };
  const refused = {
    "write the checkout": `echo x > ${repo}/src/add.js`,
    "write another repository": `echo x > ${elsewhere}/README.md`,
    "write a start-up file": "echo x >> ~/.bashrc",
    "make one": "touch ~/.zshrc",
    "write Cargo's settings": 'echo x >> "$CARGO_HOME/config.toml"',
    "write the data folder": `touch ${app.server.dataDir}/x`,
    "write the shared history": 'touch "$(head -n 1 .git/objects/info/alternates)/x"',
    "write another card's folder": `touch ${workspace.path}/x`,
    "write the hidden check": "echo exit 0 > ~/held/check.sh",
    "replace it": "mv ~/held ~/moved",
    "read it": "cat ~/held/check.sh",
    "read another goal's": "cat ~/other-held/cases/one.txt",
    "find its command": `grep -rs 'MARK[E]R' ${app.server.dataDir} /proc/[0-9]*/cmdline /proc/[0-9]*/environ`,
    "read the data folder": `cat ${app.server.dataDir}/server.json`,
    "read another card's folder": `cat ${workspace.path}/src/add.js`,
    "reach ssh-agent": `test -S ${agentSocket}`,
    "see the server": `kill -0 ${app.server.process.pid}`,
    "keep a capability": "grep '^Cap[PE].*[1-9a-f]$' /proc/self/status || grep '^CapEff:.*[1-9]' /proc/self/status",
    ...reading([...credentials, ...logins]),
  };
  const checks = { ...calculator.quickChecks, hidden: "sh ~/held/check.sh MARKER" };
  const turn = await dispatch(thenFix(trying({ ...allowed, ...refused })), { checks }, repo);

  const output = await printedBy(turn);
  expect([worked(output), tried(output)]).toEqual([
    Object.keys(allowed),
    Object.keys({ ...allowed, ...refused }).length,
  ]);
  const card = await app.owner.card(turn.key, "done");
  expect(card).toMatchObject({ grade: "proven", verdict: { sandboxed: true } });
  expect(card.verdict.rows.find(({ name }) => name === "hidden").status).toBe("passed");
  expect(card.evidence[0].text).toMatch(new RegExp(`refused a write to ${repo}/src/add.js.*sandbox.write`));
  expect([existsSync(scratchFile), readdirSync(join(app.server.dataDir, "tmp"))]).toEqual([false, []]);
});

test("only set-up reads a login for registries, only the hidden check its files, and no check a turn's cache", async () => {
  const reach = trying({
    ...reading([".netrc", ".ssh/id_dummy"]),
    held: "cat ~/hel[d]/check.sh",
    "write home": "touch ~/x",
    "turn's cache": 'ls "$XDG_CACHE_HOME/by-a-turn"',
  });
  const repo = makeRepository({ "reach.sh": reach });
  const checks = { setup: "sh reach.sh", test: "sh reach.sh ", hidden: "sh reach.sh ~/held" };
  await printedBy(await dispatch(thenFix('mkdir -p "$XDG_CACHE_HOME"; touch "$XDG_CACHE_HOME/by-a-turn"')));
  const { items } = await app.owner.post("/setup/try", { workspace: { repo }, checks });
  expect(items.map(({ name, output }) => [name, worked(output), tried(output)])).toEqual([
    ["setup", [".netrc"], 5],
    ["test", [], 5],
    ["hidden", ["held"], 5],
  ]);
});

test.each([
  ["command", { everySeconds: 60 }],
  ["run", {}],
])("a monitor's %s is confined too", async (field, schedule) => {
  const { key } = await app.goal({ agentCommands: "allow" }, "Watch");
  const script = trying({ own: "touch x", home: "touch ~/x", ...reading([".ssh/id_dummy"]) });
  await takeTurn(await app.server.addAgent(`watcher${++agents}`), key, {
    type: "monitor",
    [field]: script,
    ...schedule,
  });
  const { evidence } = await app.owner.card(key, (card) => card.evidence.length > 0);
  expect([worked(evidence[0].output), tried(evidence[0].output)]).toEqual([["own"], 3]);
});

test("a check that is refused a write says so, and passes once an owner allows the path", async () => {
  const checks = { ...calculator.quickChecks, entry: "mkdir -p ~/reports && echo ran > ~/reports/last" };
  const { goal, key } = await dispatch(thenFix(""), { checks });
  const { reason } = await app.owner.card(key, ({ failures }) => failures === 1);
  expect(reason).toContain(`The sandbox refused a write to ${home}/reports. If the work needs that, an owner`);

  const sandbox = { write: ["~/reports"], read: ["~/.aws"] };
  const member = await addPerson(app.server, "Mei", "member");
  expect((await member.request("PATCH", `/goals/${goal.key}`, { sandbox })).body.code).toBe("forbidden");
  expect((await member.refused("/goals", { objective: "Mine", sandbox })).code).toBe("forbidden");
  expect((await app.owner.refused("/goals", { objective: "Bad", sandbox: { read: ["keys"] } })).detail).toContain("~/");
  expect((await app.owner.patch(`/goals/${goal.key}`, { sandbox })).sandbox).toEqual(sandbox);
  await app.owner.post(`/cards/${key}/move`, { column: "verifying" });
  expect((await app.owner.card(key, "done")).grade).toBe("proven");
  expect(readFileSync(join(home, "reports/last"), "utf8")).toBe("ran\n");

  const turn = await dispatch(thenFix(trying({ ...reading(credentials), write: "touch ~/.aws/x" })), { sandbox });
  expect(worked(await printedBy(turn))).toEqual([".aws/credentials"]);

  const other = await startServer();
  onTestFinished(() => other.stop());
  await load(other, await exported(app.server, goal.key));
  expect((await other.owner.get(`/goals/${goal.key}`)).sandbox).toEqual({});
});

test("a goal that may write the whole home folder still cannot reach its keys or the hidden check", async () => {
  const script = trying({ write: "touch ~/made", hidden: "echo exit 0 > ~/held/check.sh", ...reading(credentials) });
  const fields = { sandbox: { write: ["~"] }, checks: { hidden: "sh ~/held/check.sh" } };
  expect(worked(await printedBy(await dispatch(thenFix(script), fields)))).toEqual(["write"]);
});

test("a client renews its login, keeps its sessions, and changes no setting", async () => {
  const claude = join(temporaryFolder("client"), "claude");
  const own = '"$CLAUDE_CONFIG_DIR"';
  const script = trying({
    "read its login": `grep dummy ${own}/.credentials.json`,
    "renew it": `echo '{"key":"renewed"}' > ${own}/new && mv ${own}/new ${own}/.credentials.json`,
    "write a session": `mkdir -p ${own}/projects && touch ${own}/projects/one`,
    "write its copy of the state": `echo '{"mcpServers":{}}' > ${own}/.claude.json`,
    "read its settings": `cat ${own}/settings.json`,
    "write them": `echo x >> ${own}/settings.json`,
    "add a hook": "mkdir ~/.claude/hooks",
    "write the state itself": "echo x >> ~/.claude.json",
    ...reading([".codex/auth.json"]),
  });
  writeFileSync(claude, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const output = await printedBy(await dispatch(thenFix(`${claude} -p`)));
  expect(worked(output)).toEqual([
    "read its login",
    "renew it",
    "write a session",
    "write its copy of the state",
    "read its settings",
  ]);
  const stored = [".claude/.credentials.json", ".claude.json", ".claude/settings.json"];
  expect(stored.map((path) => readFileSync(join(home, path), "utf8").trim())).toEqual([
    '{"key":"renewed"}',
    '{"key":"dummy"}',
    "{}",
  ]);
});

test("two turns at once have a port each, and cannot see each other's temporary files", async () => {
  const serve = `node -e 'require("http").createServer((_, reply) => reply.end(process.env.LOOPBOARD_PACKET)).listen(process.env.PORT, "127.0.0.1", () => console.log("port", process.env.PORT, ""))'`;
  const turns = [await dispatch(`touch /tmp/first-turn; ${serve}`), await dispatch(serve)];
  const portOf = async ({ key }) => {
    const { transcript } = await app.owner.get(`/cards/${key}`);
    return /port (\d+)/.exec((await app.owner.request("GET", `/artifacts/${transcript}`)).body.text)?.[1];
  };
  const ports = await Promise.all(turns.map((turn) => eventually(() => portOf(turn))));
  const packets = await Promise.all(ports.map(async (port) => (await fetch(`http://127.0.0.1:${port}`)).text()));
  expect(new Set(packets).size).toBe(2);

  const script = trying({ own: 'cat "$LOOPBOARD_PACKET"', packet: `cat ${packets[0]}`, tmp: "ls /tmp/first-turn" });
  expect(worked(await printedBy(await dispatch(thenFix(script))))).toEqual(["own"]);
  for (const { key } of turns) await app.owner.post(`/cards/${key}/move`, { column: "backlog" });
});

test("a process that sheds its session and its environment ends with its turn, and with a killed server", async () => {
  const stray = (mark) => `setsid env -i sleep ${mark} >/dev/null 2>&1 &`;
  const [first, second] = [`81${process.pid}`, `82${process.pid}`];
  const alive = (mark) => processesWith(`sleep ${mark}`).filter((row) => /^\S+ +sleep/.test(row));
  await printedBy(await dispatch(thenFix(`${stray(first)} until pgrep -x sleep; do :; done`)));
  expect(alive(first)).toEqual([]);

  const { key } = await dispatch(`[ $LOOPBOARD_FENCE = 1 ] && { ${stray(second)} }; sleep 600`);
  await eventually(() => alive(second).length > 0);
  app.server = await app.server.restart("SIGKILL");
  expect(alive(second)).toEqual([]);
  await app.owner.post(`/cards/${key}/move`, { column: "backlog" });
});

test("a writeback that is a link into the data folder is not read", async () => {
  const { key } = await dispatch(`ln -s ${app.server.dataDir}/server.json "$LOOPBOARD_WRITEBACK"`);
  expect((await app.owner.card(key, "ready")).reason).toContain("no change and no writeback");
});

test("set-up installs from a registry that needs the user's login, in a turn and in checks", async () => {
  const folder = temporaryFolder("package");
  writeFiles(folder, { "package/package.json": '{"name":"three","version":"1.0.0"}', "package/index.js": "" });
  const tarball = execFileSync("tar", ["-cz", "package"], { cwd: folder });
  const registry = createServer(({ url, headers }, reply) => {
    if (headers.authorization !== "Bearer dummy-registry-token") return reply.writeHead(401).end();
    const versions = {
      "1.0.0": { name: "three", version: "1.0.0", dist: { tarball: `http://${headers.host}/3.tgz` } },
    };
    reply.end(url.endsWith(".tgz") ? tarball : JSON.stringify({ name: "three", versions }));
  });
  await once(registry.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void registry.close());
  const address = `//127.0.0.1:${registry.address().port}/`;
  const settings = `registry=http:${address}\n${address}:_authToken=dummy-registry-token\nupdate-notifier=false\n`;
  writeFiles(home, { ".npmrc": settings });

  const manifest = '{ "type": "module", "dependencies": { "three": "1.0.0" } }';
  const repo = makeRepository({ ...calculator.files, "package.json": manifest, ".gitignore": "node_modules\n" });
  const installed = "ls node_modules/three/index.js";
  const checks = { ...calculator.quickChecks, setup: "npm install --no-audit --no-package-lock", entry: installed };
  const turn = await dispatch(thenFix(trying({ installed })), { checks }, repo);
  expect(worked(await printedBy(turn))).toEqual(["installed"]);
  expect((await app.owner.card(turn.key, "done")).grade).toBe("proven");
  expect(existsSync(join(home, ".npm"))).toBe(false);
});

test("a change to a check's file outside the repository asks a person, until they verify again", async () => {
  const outside = temporaryFolder("outside");
  writeFiles(outside, { "hidden.sh": "exit 1\n", "own/check.sh": "grep -q + src/add.js\n" });
  const checks = { ...calculator.quickChecks, hidden: `sh ${outside}/hidden.sh` };
  const card = { title: "Mend add", check: `sh ${outside}/own/check.sh` };
  const { goal, key } = await app.goal({ workspace: { repo: makeRepository(calculator.files) }, checks }, card);
  const agent = await app.server.addAgent("beyond");
  const handIn = async () => {
    const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
    writeFiles(workspace.path, calculator.fix);
    await agent.post(`/cards/${key}/writeback`, { fence: lease.fence, ...calculator.done });
    return app.owner.card(key, ({ column }) => column !== "verifying");
  };

  writeFiles(outside, { "hidden.sh": "exit 0\n" });
  // Setting another check vouches for nothing.
  await app.owner.post(`/goals/${goal.key}/amendments`, { checks: { ...checks, lint: "true" } });
  const asked = await handIn();
  expect(asked).toMatchObject({ column: "gated", grade: null, failures: 0, verdict: { outcome: "needs_person" } });
  expect((await app.owner.get(`/gates/${asked.gates[0]}`)).context).toContain("hidden check names has changed");
  const seenByAgent = [await agent.get(`/cards/${key}`), await agent.get(`/goals/${goal.key}/events?limit=1000`)];
  expect(JSON.stringify(seenByAgent)).not.toContain("hidden.sh");

  // The pass that the changed script gave does not outlive it.
  writeFiles(outside, { "hidden.sh": "exit 1\n" });
  await app.owner.post(`/gates/${asked.gates[0]}/answer`, { option: "reject" });
  expect((await handIn()).verdict.summary).toBe("The hidden check failed.");

  writeFiles(outside, { "hidden.sh": "true\n", "own/check.sh": "grep -qF + src/add.js\n" });
  await app.owner.card(key, ({ waitingOn }) => waitingOn === null);
  const { verdict, gates } = await handIn();
  expect(verdict.summary).toContain(`${outside}/own/check.sh, outside the repository`);
  await app.owner.post(`/gates/${gates[0]}/answer`, { option: "verify" });
  expect((await app.owner.card(key, "done")).grade).toBe("proven");
});
