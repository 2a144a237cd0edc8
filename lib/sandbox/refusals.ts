import type { RunnerKind } from "@/lib/agent/runner";
import type { TurnEvent } from "@/lib/agent/turn";
import { observed } from "@/lib/card/evidence";
import { clip, listed } from "@/lib/core/text";
import type { GoalState } from "@/lib/goal/state";
import type { Decision } from "@/lib/log/events";
import type { Row, Verdict } from "@/lib/oracle/verdict";

const MOST_PATHS = 5;
const LONGEST_LINE = 500;
/** In quotes, or else a word. A program's own name comes first in its message, so the last path is the file's. */
const PATH = /['"‘`]([^'"‘’`\n]*\/[^'"‘’`\n]*)['"’`]|(?<=^|\s)([~.\w]*\/[^\s'"’`:,()]+)/g;

/** Finds refused writes in what commands print. The kernel tells only the command, so there is no other trace. */
export class RefusedWrites {
  private readonly found = new Set<string>();
  private readonly mark: RegExp;
  private unfinished = "";

  constructor(platform: string) {
    this.mark = platform === "darwin" ? /peration not permitted/ : /ead-only file system/;
  }

  /** What a client itself prints is about its own files, and no concern of the card's. */
  read(event: TurnEvent, runner: RunnerKind): void {
    if (event.type === "tool_result") this.add(`${event.output}\n`);
    else if (event.type === "output" && runner === "shell") this.add(event.text);
  }

  add(more: string): void {
    if (this.found.size >= MOST_PATHS) return;
    const text = this.unfinished + more;
    const end = text.lastIndexOf("\n") + 1;
    this.unfinished = text.slice(Math.max(end, text.length - LONGEST_LINE));
    if (!this.mark.test(text)) return;
    for (const line of text.slice(0, end).split("\n")) {
      const [, quoted, bare] =
        (line.length <= LONGEST_LINE && this.mark.test(line) && [...line.matchAll(PATH)].at(-1)) || [];
      const path = quoted ?? bare;
      if (path) this.found.add(path);
    }
  }

  paths(): string[] {
    this.add("\n");
    return [...this.found].slice(0, MOST_PATHS);
  }
}

export const explainRefusal = (paths: string[]): string =>
  `The sandbox refused a write to ${listed(paths)}. If the work needs that, an owner can allow it in the goal's settings, under sandbox.write.`;

export function* noteRefusedWrites(state: GoalState, card: string, paths: string[] = [], now: number): Decision {
  const text = explainRefusal(paths);
  if (paths.length === 0 || state.cards.get(card)?.evidence.some((item) => item.text === text)) return;
  yield { type: "evidence.recorded", card, data: { evidence: [observed(state, now, { text, commit: null })] } };
}

function explained(row: Row, platform: string): Row {
  if (row.status === "passed") return row;
  const refusals = new RefusedWrites(platform);
  for (const { output, exitCode } of row.runs) if (exitCode !== 0) refusals.add(`${output}\n`);
  const paths = refusals.paths();
  if (paths.length === 0) return row;
  // Agents read the detail, and may learn nothing of the hidden check.
  const explanation =
    row.name === "hidden"
      ? "The sandbox refused it a write. An owner can allow that in the goal's settings, under sandbox.write."
      : explainRefusal(paths);
  return { ...row, detail: `${row.detail} ${explanation}` };
}

/** Says whether the checks ran in a sandbox, and where it stood in their way. */
export function withSandboxNotes(verdict: Verdict, sandboxed: boolean, platform: string): Verdict {
  if (!sandboxed) {
    const limit =
      "The checks ran with no sandbox, so the code under test could reach the hidden check and the machine.";
    return { ...verdict, sandboxed, limits: [...verdict.limits, limit] };
  }
  const rows = verdict.rows.map((row) => explained(row, platform));
  const decisive = rows[verdict.rows.findIndex(({ detail }) => detail === verdict.summary)];
  return { ...verdict, sandboxed, rows, summary: decisive ? clip(decisive.detail, 600) : verdict.summary };
}
