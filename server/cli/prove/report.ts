import { placeOfHeld } from "@/lib/core/columns";
import { clip, shortCommit } from "@/lib/core/text";
import { isSaying } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { whyHeld } from "@/lib/model/held-back";
import { type Outcome, type Row, type Verdict, visibleRows } from "@/lib/model/verdict";
import { EXCERPT_LINES } from "@/lib/oracle/excerpt";
import { indent, lines, printable } from "@/server/cli/client/terminal";
import type { Terms } from "./proof";

/** True of nearly every verdict, so only `--json` has them. */
const usualLimits = ["row.entry.limit", "row.hidden.limit", "row.red.limit"] as const;

const headlines: Record<Outcome, string> = {
  passed: "Proven",
  failed: "Failed",
  needs_person: "Not proven: a person has to decide",
  inconclusive: "Not judged: the checks could not run",
};

export const headlineOf = ({ outcome }: Verdict, kind: string): string =>
  outcome === "passed" && kind === "chore" ? "Checked" : headlines[outcome];

/** What is about to run, and where that came from. */
export function termsLines({ base, folder, setup: { checks, notes, hasProjectFile } }: Terms, ref: string): string {
  const commands = (["setup", "lint", "test", "entry"] as const).map(
    (name) => checks[name] && `${name}: ${checks[name]}`,
  );
  const source = hasProjectFile ? "the checks of loopboard.json" : "suggested checks (loopboard.json can set others)";
  const said = notes.filter((note) => !isSaying(note, "setup.fromProjectFile")).map((note) => english(note));
  return lines(
    `Judging the work${folder && ` in ${folder}`} since ${ref} (${shortCommit(base)}), with ${source}:`,
    indent(lines(...commands, ...said)),
  );
}

function findingLines({ name, status, detail, runs }: Row): string {
  const run = status === "needs_person" ? undefined : runs.findLast(({ exitCode }) => exitCode !== 0);
  const output = run?.output.trimEnd().split("\n").slice(-EXCERPT_LINES) ?? [];
  const shown = run && lines(`$ ${run.command}`, ...output.map((line) => clip(line, 200)));
  return lines(`${name}: ${english(detail)}`, shown && indent(shown));
}

/** Why, in as few lines as say it. */
export function reasonLines(verdict: Verdict): string {
  const rows = visibleRows(verdict.rows);
  const findings = rows.filter(({ status }) => status !== "passed" && status !== "skipped");
  const passed = rows.flatMap(({ name, status }) => (status === "passed" ? name : []));
  const limits = verdict.limits.filter((limit) => !usualLimits.some((id) => isSaying(limit, id)));
  return lines(
    ...(findings.length > 0 ? findings.map(findingLines) : [english(verdict.summary)]),
    ...(verdict.heldBack ?? []).map((item) => `Left out: ${placeOfHeld(item)}. ${english(whyHeld(item.why))}`),
    passed.length > 0 && `Passed: ${passed.join(", ")}.`,
    ...limits.map((limit) => `Note: ${english(limit)}`),
  );
}

/** Names of tests and files, and what checks print, are anyone's text. So all of it is in a fence that none can close. */
export function asMarkdown(headline: string, text: string): string {
  const plain = printable(text);
  const longest = (plain.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `### Loopboard: ${headline}\n\n${fence}text\n${plain}\n${fence}\n`;
}
