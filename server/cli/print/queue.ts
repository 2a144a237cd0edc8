import type { OutputOf } from "@/lib/operations";
import { indent, lines, table } from "@/server/cli/client/terminal";

type Queue = OutputOf<"getQueue">;

const OUTPUT_LINES = 10;

const stages = {
  own: "its own tests",
  waiting: "waits for the tip",
  stack: "checked in a stack",
  alone: "checked on the tip",
  landing: "landing",
};

const duration = (seconds: number): string => (seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`);

function timeLeft({ secondsLeft, stage }: Queue["entries"][number]): string {
  if (stage === "landing") return "";
  if (secondsLeft === null) return "time unknown";
  return secondsLeft === 0 ? "longer than earlier runs" : `about ${duration(secondsLeft)} left`;
}

function runLines({
  purpose,
  cards,
  worker,
  side,
  isSetup,
  elapsedMs,
  command,
  output,
}: Queue["runs"][number]): string {
  const where = `${isSetup ? "set-up " : ""}on the ${side}${worker ? `, on ${worker}` : ""}`;
  return lines(
    `${cards.join(", ") || purpose} (${where}, ${duration(Math.round(elapsedMs / 1000))})`,
    indent(command === null ? "The hidden check" : `$ ${command}`),
    indent(output.trimEnd().split("\n").slice(-OUTPUT_LINES).join("\n")),
  );
}

export function queueLines({ length, entries, runs }: Queue): string {
  const rows = entries.map((entry) => {
    const { place, card, type, title, stage, splitting } = entry;
    const what = type === "card" ? title : `(${type}) ${title ?? "Your new commits"}`;
    return [place, card ?? "", what, `${stages[stage]}${splitting ? ", after a stack failed" : ""}`, timeLeft(entry)];
  });
  const more = length > entries.length && `And ${length - entries.length} more.`;
  return [lines(length > 0 ? table(rows) : "Nothing waits to land.", more), ...runs.map(runLines)].join("\n\n");
}
