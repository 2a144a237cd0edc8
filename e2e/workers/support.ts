import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import { eventually, type Json } from "../support/client";
import { query } from "../support/postgres";
import { git, makeRepository } from "../support/repository";
import { bin, type TestServer } from "../support/server";
import { mayWrite, temporaryFolder } from "../support/temporary";

const bareEnvironment = () => ({
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  HOME: temporaryFolder("home"),
  LANG: "C.UTF-8",
});

export function loopboard(databaseUrl: string, ...args: string[]) {
  const env = { ...bareEnvironment(), LOOPBOARD_DATABASE_URL: databaseUrl };
  return execa(process.execPath, [bin, ...args], { env, extendEnv: false, reject: false });
}

/** The URL of a new role that sees only this database's queue. */
export async function workerRole(databaseUrl: string): Promise<string> {
  const { stdout, stderr } = await loopboard(databaseUrl, "worker-role", `worker_${basename(databaseUrl)}`);
  if (stderr) throw new Error(stderr);
  return stdout;
}

export interface WorkerOptions {
  /** What it says once it has started. Default: that it is ready. */
  until?: string;
  name: string;
  server: string;
  queueUrl: string;
  args?: string[];
  env?: Record<string, string>;
  dataDir?: string;
}

export interface TestWorker {
  name: string;
  dataDir: string;
  process: ChildProcess;
  output(): string;
  stop(signal?: NodeJS.Signals): Promise<void>;
  /** Starts another on the same data, once this one has ended. */
  again(): Promise<TestWorker>;
}

/** Starts the real `loopboard worker`, and waits until it is ready. */
export async function startWorker(options: WorkerOptions): Promise<TestWorker> {
  const { name, server, queueUrl, args = [], dataDir = temporaryFolder(name) } = options;
  const env = { ...bareEnvironment(), LOOPBOARD_DATABASE_URL: queueUrl, ...options.env };
  const flags = ["--server", server, "--data", dataDir, "--name", name, ...args];
  const child = spawn(process.execPath, [bin, "worker", ...flags], { env: env as never });
  const exited = once(child, "exit");
  const killOnExit = () => child.kill("SIGKILL");
  process.once("exit", killOnExit);
  void exited.then(() => process.off("exit", killOnExit));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (output += text));
  await eventually(
    () => output,
    (said) => said.includes(options.until ?? "is ready") || child.exitCode !== null,
  );
  if (child.exitCode !== null) throw new Error(`The worker ended:\n${output}`);
  return {
    name,
    dataDir,
    process: child,
    output: () => output,
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      await exited;
    },
    again: () => startWorker({ ...options, dataDir }),
  };
}

/** Lists a worker named "mock", for a test that makes its calls itself. It does not fall silent. */
export function pretendWorker(queueUrl: string, capabilities: string[]) {
  const presence = {
    name: "mock",
    capabilities,
    clients: [],
    concurrency: 1,
    version: "",
    problem: null,
    stopped: false,
  };
  return query(
    queueUrl,
    `INSERT INTO loopboard_queue.worker VALUES ('mock', '', '${JSON.stringify(presence)}', now() + interval '1 hour')`,
  );
}

/** Starts a card's turn, and begins it as the worker "mock". `call` posts JSON to that job. */
export async function takeAsMock({ owner }: TestServer, databaseUrl: string, key: string, agent: string) {
  await pretendWorker(databaseUrl, []);
  await owner.post(`/cards/${key}/claim`, { agent });
  const [{ id, data }] = await eventually(
    () => query(databaseUrl, "SELECT id, data FROM loopboard_queue.job"),
    (rows) => rows.length,
  );
  const headers = { authorization: `Bearer ${data.token}` };
  const call = (name: string, body: object) =>
    owner.request("POST", `/jobs/${id}/${name}`, { worker: "mock", ...body }, headers);
  const { body: briefing } = await call("start", { holds: [] });
  await call("beat", { begun: true, usage: null, output: [] });
  return { ...briefing, job: { id, token: data.token }, call };
}

export const refsOf = (repo: string): string => git(repo, "for-each-ref", "--format=%(refname) %(objectname)");

/** Loopboard's own repositories in a data folder. */
export const repositoriesIn = (dataDir: string): string[] =>
  readdirSync(join(dataDir, "repositories")).map((name) => join(dataDir, "repositories", name));

/** The one that has this goal's branch. */
export const ownRepository = ({ dataDir }: TestServer, branch: string): string =>
  repositoriesIn(dataDir).find((repo) => git(repo, "for-each-ref", `refs/heads/${branch}`)) ?? "";

/** A bare repository with one commit on main. */
export function bareRemote(): { path: string; url: string } {
  const path = temporaryFolder("remote");
  git(path, "init", "-q", "--bare", "-b", "main");
  git(makeRepository({ "README.md": "Notes.\n", ".gitignore": ".env\nout/\n" }), "push", "-q", path, "main");
  return { path, url: `file://${path}` };
}

/** An agent's command that does what its card's check asks for. */
export const WRITE_NOTE = 'mkdir -p notes && echo "$LOOPBOARD_CARD" > "notes/$LOOPBOARD_CARD"';

/** An agent's command that posts to its own card. */
export const post = (path: string, body: object) =>
  `curl -s -H "Authorization: Bearer $LOOPBOARD_TOKEN" -d '${JSON.stringify(body)}' "$LOOPBOARD_URL/api/v1/cards/$LOOPBOARD_CARD/${path}"`;

/** A goal whose cards are each proven by a note of their own. */
export async function notesGoal({ owner }: TestServer, repo: string, cards: number, fields: Json = {}) {
  const { card, ...rest } = fields;
  const goal = await owner.post("/goals", { objective: "Notes", workspace: { repo }, sandbox: mayWrite(), ...rest });
  const keys: string[] = [];
  for (let number = 1; number <= cards; number++) {
    const input = { title: `Note ${number}`, check: `test -f notes/${goal.key}-${number}`, ...card };
    keys.push((await owner.post(`/goals/${goal.key}/cards`, input)).key);
  }
  return { goal, keys, key: keys[0] ?? "" };
}

export async function transcriptOf({ owner }: TestServer, key: string): Promise<string> {
  const { transcript } = await owner.get(`/cards/${key}`);
  return transcript ? ((await owner.request("GET", `/artifacts/${transcript}`)).body.text ?? "") : "";
}

export const printed = (server: TestServer, key: string, text: string) =>
  eventually(
    () => transcriptOf(server, key),
    (transcript) => transcript.includes(text),
  );

/** The name of the worker that is running this task for the card. */
export async function runnerOf({ owner }: TestServer, key: string, type = "turn"): Promise<string> {
  const holder = async () =>
    (await owner.get("/workers")).items.find(({ running }: Json) =>
      running.some(({ card, task }: Json) => card === key && task === type),
    );
  return (await eventually(holder)).name;
}

export async function historyOf({ owner }: TestServer, key: string, type: string): Promise<Json[]> {
  return (await owner.get(`/cards/${key}/events?limit=1000&order=asc`)).items.filter(
    (event: Json) => event.type === type,
  );
}
