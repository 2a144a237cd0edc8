import { execa } from "execa";
import { onTestFinished } from "vitest";
import { shellWord } from "@/lib/core/shell";
import { DUMMY_KEY, startModel } from "../agents/support/model";
import { eventually, type Json } from "../support/client";
import { bin, ownerToken, startServer, type TestServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { llmRunner } from "./script";

/** A run's bound only catches a hang. */
export const LONG_MS = 400_000;

/** A server whose one runner talks to a scripted model. Replace `server` after a restart. */
export async function openStage() {
  const stage = { model: await startModel(), server: await startServer({ env: { OPENAI_API_KEY: DUMMY_KEY } }) };
  onTestFinished(async () => {
    await stage.server.stop();
    await stage.model.close();
  });
  await stage.server.addAgent("solo", llmRunner(stage.model.url));
  return stage;
}

/** Starts the real command, by default in an empty folder. `script` gives it a terminal. */
export function launch({ url }: TestServer, args: string[], { terminal = false, cwd = temporaryFolder("empty") } = {}) {
  const words = [process.execPath, bin, ...args];
  const [file, ...rest] = terminal ? ["script", "-qefc", words.map(shellWord).join(" "), "/dev/null"] : words;
  const env = { HOME: temporaryFolder("home"), PATH: "/usr/bin:/bin", LOOPBOARD_URL: url, LOOPBOARD_TOKEN: ownerToken };
  const child = execa(file, rest, { cwd, env, extendEnv: false, reject: false, all: true });
  onTestFinished(() => void child.kill());
  let screen = "";
  child.all.on("data", (text) => {
    screen += text;
    if (process.env.SHOW_RUN) process.stderr.write(text);
  });
  return {
    child,
    cwd,
    shows: (text: string) =>
      eventually(
        () => screen,
        (seen) => seen.includes(text),
        LONG_MS,
      ),
  };
}

export async function logOf({ owner }: TestServer, goal: string): Promise<Json[]> {
  const events = [];
  for (let cursor = "0"; cursor; ) {
    const page = await owner.get(`/goals/${goal}/events?limit=1000&cursor=${cursor}`);
    events.push(...page.items);
    cursor = page.nextCursor;
  }
  return events;
}
