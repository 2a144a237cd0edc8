import { createInterface, type Interface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Answer } from "@/lib/decisions/flow/question";
import { isRefusal } from "@/lib/messages/refusal";
import type { EventView, GateView, GoalView } from "@/lib/operations/replies";
import { type ClientOptions, commandFor } from "@/server/cli/client/connection";
import { type Board, boardOf } from "@/server/cli/client/request";
import { exitCodes, indent, lines, print, type Say, sayFor } from "@/server/cli/client/terminal";
import { reviewLines } from "@/server/cli/print/delivery";
import { outcomeLines } from "@/server/cli/print/loops";

const POLL_MS = 500;
const OUTAGE_MINUTES = 5;
const PAGE = 200;

/** The events that tell the story. `loopboard events` has the rest. */
const told = new Set([
  ...["goal.status_changed", "loop.advanced", "round.closed", "criterion.checked", "lessons.learned"],
  ...["card.created", "lease.granted", "card.written_back", "card.dropped", "result.rejected", "turn.faulted"],
  ...["verdict.recorded", "critique.voted", "critique.closed", "attempt.failed", "card.conflicted", "change.landed"],
  ...["finding.filed", "finding.judged", "gate.answered", "gate.withdrawn"],
]);

function progressLine({ at, card = "", text }: EventView): string {
  return `${new Date(at).toTimeString().slice(0, 8)}  ${card.padEnd(10)}  ${text.replace(/\s+/g, " ")}`;
}

/** Repeats a step until it gives a value, through a restart of the server. */
async function persist<Value>(step: () => Promise<Value | null>, say: (text: string) => void): Promise<Value> {
  for (let lostAt: number | null = null; ; await sleep(POLL_MS)) {
    try {
      const value = await step();
      if (value) return value;
      lostAt = null;
    } catch (error) {
      if (!isRefusal(error) || error.problem.code !== "unavailable") throw error;
      if (!lostAt) say(`${error.message} Waiting for it, for up to ${OUTAGE_MINUTES} minutes.`);
      lostAt ??= Date.now();
      if (Date.now() - lostAt > OUTAGE_MINUTES * 60_000) throw error;
    }
  }
}

/** Tells what happens after the event `since`, and asks the goal's questions, until the goal is over. */
export async function follow(key: string, since: number, options: ClientOptions): Promise<void> {
  const [board, say] = [boardOf(options), sayFor(options)];
  const questions = new Questions(board, say, options);
  process.once("SIGINT", () => {
    say(`\n${key} keeps running on the server.`);
    say(`Follow it again: ${commandFor(options, "follow", key)}`);
    say(`Stop it:         ${commandFor(options, "configure-goal", key, "--status", "stopped")}`);
    process.exit(exitCodes.interrupted);
  });

  let cursor = since;
  async function catchUp(): Promise<GoalView | null> {
    const goal = await board("getGoal", { goal: key });
    while (cursor < goal.seq) {
      const { items } = await board("listEvents", { goal: key, cursor: String(cursor), limit: PAGE });
      for (const event of items) if (told.has(event.type)) say(progressLine(event));
      cursor = items.at(-1)?.seq ?? goal.seq;
    }
    if (goal.status === "finished" || goal.status === "stopped") return goal;
    if (goal.openGates > 0) await questions.putNext((await board("listGates", { goal: key, status: "open" })).items);
    return null;
  }

  const outcome = await persist(async () => {
    const goal = await catchUp();
    return goal && { goal, ...(await board("getLoop", { goal: key })) };
  }, say).finally(() => questions.close());
  print(outcome, options, outcomeLines);
  const success = outcome.loop ? outcome.loop.ending?.success : outcome.goal.status === "finished";
  process.exitCode = success ? 0 : exitCodes.failed;
}

const LOOK_MS = 1000;

/** Options are picked by number, unless a number could also be an option's own name. */
function shortcutsOf({ options }: GateView): string[] {
  const numbered = options.every(({ id }) => !/^\d+$/.test(id));
  return options.map(({ id }, index) => (numbered ? String(index + 1) : id));
}

function questionLines(gate: GateView, names: string[]): string {
  const options = gate.options.map(({ label, consequence }, index) =>
    [`[${names[index]}] ${label}`, consequence].filter(Boolean).join(". "),
  );
  const recommended = gate.recommendation && `Recommended: ${gate.recommendation}`;
  const details = [reviewLines(gate), gate.context, lines(...options, recommended)].filter(Boolean).join("\n\n");
  return `\n${gate.key}, from ${gate.askedBy}: ${gate.question}\n\n${indent(details)}\n`;
}

/** Null for a line that names no option: a typing slip must not become an answer. */
function answerIn(gate: GateView, line: string): Answer | null {
  if (gate.options.length === 0) return line ? { text: line } : null;
  const named = (name: string): string | undefined =>
    gate.options.find(({ id }, index) => id === name || shortcutsOf(gate)[index] === name)?.id;
  if (named(line)) return { option: named(line) };
  const [, name = "", text] = /^(.*?)\s*:\s*(.+)$/.exec(line) ?? [];
  return text && (name === "" || named(name)) ? { option: named(name), text } : null;
}

/** Puts a goal's questions to whoever is at the terminal. With nobody there, it says how to answer them. */
class Questions {
  private readonly shown = new Set<string>();
  private readonly inputEnded = new AbortController();
  private readonly terminal: Interface | null;

  constructor(
    private readonly board: Board,
    private readonly say: Say,
    private readonly options: ClientOptions,
  ) {
    // It reads from the start, and drops what is typed before a question is on the screen.
    const { stdin, stdout } = process;
    const attended = stdin.isTTY && stdout.isTTY && !options.json;
    this.terminal = attended ? createInterface({ input: stdin, output: stdout, terminal: false }) : null;
    this.terminal?.once("close", () => this.inputEnded.abort());
  }

  async putNext(open: GateView[]): Promise<void> {
    const gate = open.find(({ key }) => !this.shown.has(key));
    if (!gate) return;
    if (this.terminal && !this.inputEnded.signal.aborted) return this.ask(this.terminal, gate);
    const ids = gate.options.map(({ id }) => id);
    const command = commandFor(this.options, "answer", gate.key, ...(ids.length > 0 ? ["OPTION"] : ["--text", "TEXT"]));
    this.say(`${questionLines(gate, ids)}\nAnswer it on the board, or with: ${command}\n`);
    this.shown.add(gate.key);
  }

  close(): void {
    this.terminal?.close();
  }

  private async ask(terminal: Interface, gate: GateView): Promise<void> {
    this.say(questionLines(gate, shortcutsOf(gate)));
    const over = new AbortController();
    const signal = AbortSignal.any([over.signal, this.inputEnded.signal]);
    const read = async (prompt: string): Promise<string> => (await terminal.question(prompt, { signal })).trim();
    try {
      await Promise.race([this.readAnswer(gate, read), this.answeredElsewhere(gate, signal)]);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      over.abort();
      this.say("");
    }
  }

  private async readAnswer(gate: GateView, read: (prompt: string) => Promise<string>): Promise<void> {
    const names = shortcutsOf(gate);
    for (;;) {
      const prompt = names.length > 0 ? `Your choice (${names.join(", ")}): ` : "Your answer: ";
      const answer = answerIn(gate, await read(prompt));
      if (!answer) {
        if (names.length > 0) this.say(`Type a choice. "${names[0]}: …" adds a note, and ": …" sends a note alone.`);
        continue;
      }
      const needsText = gate.options.some(({ id, needsText }) => id === answer.option && needsText);
      while (needsText && !answer.text) answer.text = await read("Your note: ");
      try {
        await this.board("answer", { gate: gate.key, ...answer });
        return;
      } catch (error) {
        if (!isRefusal(error) || error.problem.code === "unavailable") throw error;
        this.say(error.message);
      }
    }
  }

  private async answeredElsewhere({ key }: GateView, signal: AbortSignal): Promise<void> {
    do await sleep(LOOK_MS, undefined, { signal });
    while ((await this.board("getGate", { gate: key })).status === "open");
  }
}
