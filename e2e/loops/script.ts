import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ModelRequest, Step } from "../agents/support/model";
import { type Client, eventually } from "../support/client";
import { agentThatWrites, calculator, testFile } from "../support/repository";
import { temporaryFolder } from "../support/temporary";

export const sentence = "Count the words and lines of a text";
export const lesson = "Splitting an empty text gives one item, so a count of words has to match them instead.";
export const writeUp = "Run node cli.js words TEXT, or lines.";

const prints = (args: string, output: number): string => `test "$(node cli.js ${args})" = ${output}`;
const emptyHasNoWords = prints("words ''", 0);
const cliTest = (name: string, args: string[], output: string): string =>
  testFile(
    name,
    `assert.equal(String(execFileSync("node", ${JSON.stringify(["cli.js", ...args])})).trim(), "${output}");`,
    'import { execFileSync } from "node:child_process";\n',
  );

const scaffold = {
  "package.json": '{ "type": "module" }\n',
  "cli.js": `const [unit, text] = process.argv.slice(2);
console.log(unit ? (await import("./" + unit + ".js")).count(text) : "Usage");\n`,
  "test/usage.test.js": cliTest("prints its usage", [], "Usage"),
};
const lines = {
  "lines.js": 'export const count = (text) => text.split("\\n").length;\n',
  "test/lines.test.js": cliTest("counts lines", ["lines", "a\nb"], "2"),
};
const carelessWords = {
  "words.js": 'export const count = (text) => text.split(" ").length;\n',
  "test/words.test.js": cliTest("counts words", ["words", "a b c"], "3"),
};
const words = { ...carelessWords, "words.js": "export const count = (text) => text.match(/\\S+/g)?.length ?? 0;\n" };

export const plans = {
  graph: [
    { id: "scaffold", title: "Scaffold", scaffold: true },
    { id: "words", title: "Count words", criterion: "C1" },
    { id: "lines", title: "Count lines", criterion: "C2" },
  ],
  oneCard: [{ title: "All of it", scaffold: true }],
};
export const wholeProgram = { ...scaffold, ...lines, ...words };

export const resultsFor = (cards: object[]): Record<string, object> => ({
  goal: {
    objective: sentence,
    criteria: [
      { text: "It counts words", check: prints("words 'a b c'", 3) },
      { text: "It counts lines", check: prints("lines a", 1) },
    ],
    checks: calculator.quickChecks,
  },
  planner: { cards },
  examiner: { cases: [] },
  critic: { verdict: "pass", reasons: "I could not refute it." },
  synthesis: { writeUp, lessons: [{ kind: "failed", text: lesson }], report: "Nothing to act on." },
  research: { practices: [{ text: "Test the edges." }] },
  reviewer: { experience: "I met no problem." },
});

export interface Turn {
  card: string;
  role: string;
  title: string;
  prompt: string;
  /** What this turn's last tool call gave; null before its first. */
  output: string | null;
}

/** The turn that the `llm` runner is asking about. */
export function turnOf({ body }: ModelRequest): Turn {
  const { messages } = JSON.parse(body);
  const prompt = messages.findLast(({ role }) => role === "user").content;
  const [, card, role, title] = /^# (\S+) \((\w+)\): (.*)$/m.exec(prompt);
  return { card, role, title, prompt, output: messages.at(-1).role === "tool" ? messages.at(-1).content : null };
}

/** Plays any turn from its request alone, so it does not matter in what order they come, or how often. */
export function script(plan: object[]): (turn: Turn) => Step {
  const met = temporaryFolder("met");
  // Neither of the two cards can end unless the other runs beside it.
  const meet = (own: string, other: string): string => {
    writeFileSync(join(met, own), "");
    return `until [ -e ${met}/${other} ]; do sleep 0.1; done`;
  };
  const work = ({ title, prompt }: Turn): string => {
    if (title === "Count lines") return `${meet("lines", "words")}; ${agentThatWrites(lines)}`;
    if (title !== "Count words") return agentThatWrites(title === "Scaffold" ? scaffold : wholeProgram);
    return `${meet("words", "lines")}; ${agentThatWrites(prompt.includes(emptyHasNoWords) ? words : carelessWords)}`;
  };
  return (turn) => {
    const { role, title, output } = turn;
    const probes = title === "Critic (robustness): Count words";
    if (output === null && role === "task") return { run: work(turn) };
    if (output === null && probes) return { run: `${emptyHasNoWords} || echo refuted` };
    const refutation = { verdict: "reject", reasons: "An empty text has one word.", repro: emptyHasNoWords };
    const result = probes && output.includes("refuted") ? refutation : resultsFor(plan)[role];
    return { call: "writeback", input: { summary: "Played.", continuation: { type: "done" }, result } };
  };
}

export const llmRunner = (modelUrl: string): object => ({
  kind: "llm",
  provider: "openai-compatible",
  model: "scripted",
  baseUrl: `${modelUrl}/v1`,
  apiKeyEnv: "OPENAI_API_KEY",
});

/** Waits for a question that has this option, and chooses it. */
export async function choose(owner: Client, option: string): Promise<void> {
  const offered = ({ options }): boolean => options.some(({ id }) => id === option);
  const gate = await eventually(
    async () => (await owner.get("/gates?status=open")).items.find(offered),
    Boolean,
    240_000,
  );
  await owner.post(`/gates/${gate.key}/answer`, { option });
}
