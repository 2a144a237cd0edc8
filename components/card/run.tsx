import clsx from "clsx";
import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { useFormat, useT } from "@/components/language";
import { toneFill, toneText } from "@/components/ui/badge";
import { CodeBlock, Commit, plain } from "@/components/ui/code";
import type { CheckRun } from "@/lib/model/verdict";
import { FullOutput } from "./full-output";

/** What the server ran a command on, how it ended, and the end of what it printed. */
function Run({ run }: { run: CheckRun }): ReactNode {
  const t = useT();
  const format = useFormat();
  const colour = run.exitCode === 0 ? "green" : "red";
  const [Icon, tone] = colour === "green" ? ([Check, "good"] as const) : ([X, "bad"] as const);
  return (
    <figure data-run={colour} className="flex min-w-0 flex-1 flex-col overflow-hidden rounded-md border text-xs">
      <figcaption
        className={clsx("flex items-start gap-1.5 px-2.5 py-1.5 font-medium", toneFill[tone], toneText[tone])}
      >
        <Icon aria-hidden strokeWidth={3} className="mt-0.5 size-3 shrink-0" />
        <span className="flex-1">{run.label}</span>
        <span className="shrink-0 font-normal">
          {run.exitCode === null ? t("killed") : t("exit {code}", { code: run.exitCode })}
        </span>
      </figcaption>
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className="wrap-anywhere max-h-52 grow overflow-y-auto whitespace-pre-wrap bg-sunken px-2.5 py-2 font-mono text-muted leading-4.5"
      >
        {plain(run.output).trim() || t("It printed nothing.")}
      </pre>
      <div className="flex min-h-7 items-center justify-between gap-1 border-t pl-2.5 text-faint">
        <span>
          <Commit id={run.commit} /> · {run.cached ? t("cached") : format.duration(run.durationMs)}
        </span>
        {run.artifact && <FullOutput artifact={run.artifact} title={run.label} />}
      </div>
    </figure>
  );
}

/** Runs under their command, which red and green share. */
export function Runs({ runs, sideBySide }: { runs: CheckRun[]; sideBySide: boolean }): ReactNode {
  return [...new Set(runs.map((run) => run.command))].map((command) => (
    <div key={command} className="flex flex-col gap-2 px-3 pt-1 pb-3">
      <CodeBlock text={command} copy className="max-h-32 before:text-faint before:content-['$_']" />
      <div className={clsx("flex flex-col gap-2", sideBySide && "sm:flex-row")}>
        {runs.map((run) => run.command === command && <Run key={run.label} run={run} />)}
      </div>
    </div>
  ));
}
