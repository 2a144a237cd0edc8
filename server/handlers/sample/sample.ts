import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Actor } from "@/lib/core/actor";
import { shellWord } from "@/lib/core/shell";
import { createCard } from "@/lib/decisions/cards/create";
import { SAMPLE_NEED } from "@/lib/decisions/goals/hand-over";
import { type Agent, agentId } from "@/lib/model/agent";
import type { GoalInput } from "@/lib/model/goal";
import type { CardInput } from "@/lib/model/inputs";
import type { GoalState } from "@/lib/model/state";
import type { Host } from "@/server/base/host";
import type { Batch } from "@/server/engine/batch";
import { git } from "@/server/execution/git/git";
import { type Bug, bugs, projectFiles, scriptedAgent } from "./project";

/** Writes the sample's repository, and the program of its agents, into the data folder. */
export async function prepareSample(host: Host): Promise<{ goal: GoalInput; folder: string }> {
  const folder = join(host.dataDir, "sample");
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "scripted-agent.mjs"), scriptedAgent);
  const repo = await mkdtemp(join(folder, "cart-"));
  for (const [path, content] of Object.entries(projectFiles)) {
    await mkdir(dirname(join(repo, path)), { recursive: true });
    await writeFile(join(repo, path), content);
  }
  await git(repo, ["init", "-q", "--initial-branch=main"]);
  await git(repo, ["add", "-A"]);
  await git(repo, ["commit", "-q", "-m", "Start the cart"]);
  const goal: GoalInput = {
    objective: "Make the cart's receipt correct",
    criteria: [{ text: "The total is right for any order" }, { text: "A reader knows what the prices mean" }],
    workspace: { repo },
    checks: {
      lint: "node --check cli.js",
      test: "node --test --test-reporter=tap",
      entry: "node cli.js 1x4.50 1x12 | grep -F '$21.49'",
      report: { format: "tap" },
    },
  };
  return { goal, folder };
}

export function fixCard({ title, body, file, name, call, expected }: Bug): CardInput {
  const script = `import assert from "node:assert/strict"; import { ${name} } from "./${file}"; assert.equal(${call}, ${expected}); console.log("It gives", ${call})`;
  return { title, body, kind: "fix", criterion: "C1", check: `node --input-type=module -e ${shellWord(script)}` };
}

const cards: CardInput[] = [
  ...bugs.map(fixCard),
  { title: "Say in the README which currency prices are in", criterion: "C2", priority: 3 },
];

/** The hasty one is added first, so it gets the first card, and the first thing to see is a false "done" stopped. */
export function fillSample(batch: Batch, state: GoalState, folder: string, by: Actor): void {
  for (const [index, manner] of ["hasty", "careful"].entries()) {
    const name = `${manner} (scripted)`;
    const command = `node ${shellWord(join(folder, "scripted-agent.mjs"))} ${manner}`;
    const known = batch.agents.get(agentId(name));
    const agent: Agent = {
      name,
      capabilities: [SAMPLE_NEED],
      runner: { kind: "shell", command },
      scripted: true,
      health: { state: "up" },
      outages: 0,
      retired: false,
      createdAt: known?.createdAt ?? batch.now + index,
    };
    batch.putAgent(agent);
  }
  for (const card of cards)
    batch.decide(state, by, (context) => createCard(state, { ...card, needs: [SAMPLE_NEED] }, context));
}
