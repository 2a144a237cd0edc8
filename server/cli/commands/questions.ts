import { createInterface, type Interface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Answer } from "@/lib/decisions/board/answer";
import { isRefusal } from "@/lib/messages/refusal";
import type { GateView } from "@/lib/model/gate";
import { type Board, commandFor, type Say } from "@/server/cli/client/board";
import type { ClientOptions } from "@/server/cli/client/connection";
import { indent, lines } from "@/server/cli/print/layout";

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
  const details = [gate.context, lines(...options, recommended)].filter(Boolean).join("\n\n");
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
export class Questions {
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
      const answer = answerIn(
        gate,
        await read(names.length > 0 ? `Your choice (${names.join(", ")}): ` : "Your answer: "),
      );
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
        this.say(error.problem.detail);
      }
    }
  }

  private async answeredElsewhere({ key }: GateView, signal: AbortSignal): Promise<void> {
    do await sleep(LOOK_MS, undefined, { signal });
    while ((await this.board("getGate", { gate: key })).status === "open");
  }
}
