import clsx from "clsx";
import { Check, ChevronRight, CircleQuestionMark, History, ShieldEllipsis, X } from "lucide-react";
import type { ReactNode } from "react";
import { Mark, rowTitle, statusLooks } from "@/components/features/common/labels";
import { PullRequestButton } from "@/components/features/delivery/deliver";
import { CardPullRequests } from "@/components/features/delivery/pull-requests";
import { Diff } from "@/components/features/diff/diff";
import { Pictures } from "@/components/features/preview/pictures";
import { format, msg, t } from "@/components/language";
import { StateBadge, toneFill, toneText } from "@/components/ui/badge";
import { Code, CodeBlock, Commit, plain } from "@/components/ui/code";
import { Bullets, Facts, Section } from "@/components/ui/page";
import { EmptyState, Loading, Notice } from "@/components/ui/states";
import { isSuperseded } from "@/lib/core/columns";
import type { RootCause } from "@/lib/model/verdict";
import type { CardView, CheckRun, Row, Critique as Votes } from "@/lib/operations/replies";
import { Attempts, FullOutput } from "./evidence";
import { HeldBack } from "./held-back";

/** What the server ran a command on, how it ended, and the end of what it printed. */
function Run({ run }: { run: CheckRun }): ReactNode {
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
function Runs({ runs, sideBySide }: { runs: CheckRun[]; sideBySide: boolean }): ReactNode {
  return [...new Set(runs.map((run) => run.command))].map((command) => (
    <div key={command} className="flex flex-col gap-2 px-3 pt-1 pb-3">
      <CodeBlock text={command} copy className="max-h-32 before:text-faint before:content-['$_']" />
      <div className={clsx("flex flex-col gap-2", sideBySide && "sm:flex-row")}>
        {runs.map((run) => run.command === command && <Run key={run.label} run={run} />)}
      </div>
    </div>
  ));
}

const verdicts = {
  pass: { label: msg("Pass"), tone: "good", icon: Check },
  reject: { label: msg("Reject"), tone: "bad", icon: X },
  unsure: { label: msg("Unsure"), tone: "warn", icon: CircleQuestionMark },
} as const;

const repros = {
  pending: msg("Its reproduction is still to be run."),
  confirmed: msg("The server confirmed its reproduction, which overrides the vote."),
  unconfirmed: msg("The server could not confirm its reproduction."),
};

export function Critique({ critique: { critics, votes, outcome } }: { critique: Votes }): ReactNode {
  const standing = outcome
    ? t("They {outcome, select, passed {passed} other {rejected}} it.", { outcome })
    : t("{voted} of {total} have voted.", { voted: votes.length, total: critics.length });
  return (
    <Section
      title={t("Critics")}
      description={t("{standing} Two of three must pass, and unsure rejects.", { standing })}
    >
      {votes.map(({ lens, verdict, reasons, repro }) => (
        <div key={lens} className="flex flex-col gap-1 rounded-md border border-line-strong border-dashed px-3 py-2">
          <p className="flex items-center gap-2 font-medium capitalize">
            {t(lens)} <StateBadge {...verdicts[verdict]} />
          </p>
          <p className="wrap-anywhere whitespace-pre-wrap">{reasons}</p>
          {repro && <p className="text-muted text-xs">{t(repros[repro])}</p>}
        </div>
      ))}
    </Section>
  );
}

function ProofRow({ row: { name, status, detail, runs } }: { row: Row }): ReactNode {
  const { label, tone } = statusLooks[status];
  const heading = (
    <>
      <Mark status={status} className="mt-0.5 size-4 shrink-0" />
      <span className="min-w-0 flex-1">
        <span className={status === "skipped" ? "text-muted" : "font-medium"}>{rowTitle(name)}</span>{" "}
        <code className="font-mono text-faint text-xs">{name}</code>
        <span className="wrap-anywhere block text-muted text-xs">{detail}</span>
      </span>
      <span className={clsx("shrink-0 text-xs leading-5", toneText[tone])}>{t(label)}</span>
    </>
  );
  return (
    <li data-row={name} data-status={status}>
      {runs.length === 0 ? (
        <div className="flex gap-2 py-2 pr-8 pl-3">{heading}</div>
      ) : (
        <details open={name === "red" || status !== "passed"} className="group">
          <summary className="flex list-none gap-2 py-2 pr-2.5 pl-3 -outline-offset-2 hover:bg-sunken">
            {heading}
            <ChevronRight aria-hidden className="mt-0.75 size-3.5 shrink-0 text-faint group-open:rotate-90" />
          </summary>
          <Runs runs={runs} sideBySide={name === "red"} />
        </details>
      )}
    </li>
  );
}

function Cause({ cause }: { cause: RootCause }): ReactNode {
  const whys = (
    <ol className="list-inside list-decimal">
      {cause.whys.map((why) => (
        <li key={why}>{why}</li>
      ))}
    </ol>
  );
  return (
    <Section title={t("Root cause")} description={t("As its author gave it")}>
      <div className="rounded-md border border-line-strong border-dashed px-3 py-2">
        <Facts
          facts={{
            [t("Symptom")]: <Code>{cause.symptomAt}</Code>,
            [t("Cause")]: <Code>{cause.causeAt}</Code>,
            [t("Why")]: whys,
            [t("Rule")]: cause.rule,
            [t("Symptom's file")]: cause.symptomNote,
          }}
        />
      </div>
    </Section>
  );
}

function Lines({ title, lines }: { title: string; lines: string[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <Section title={title}>
      <Bullets lines={lines} className="text-muted" />
    </Section>
  );
}

export function Proof({ card }: { card: CardView }): ReactNode {
  const { verdict, column } = card;
  if (!verdict && column === "verifying") return <Loading label={card.next} />;
  if (!verdict) {
    return (
      <EmptyState icon={ShieldEllipsis} title={t("Nothing has been checked yet")}>
        {t("When its agent says “done”, the server runs the checks in a clean checkout. What it sees appears here.")}
      </EmptyState>
    );
  }
  const { tone, icon, label } = statusLooks[verdict.outcome];
  // Red beside green is the heart of a proof, so it leads, after whatever stands in the way.
  const weight = ({ name, status }: Row): number =>
    status === "skipped" ? 3 : status !== "passed" ? 0 : name === "red" ? 1 : 2;
  return (
    <div className="flex flex-col gap-6 p-4">
      <CardPullRequests card={card} />
      <div className="flex flex-col gap-2">
        {(column === "running" || (column === "verifying" && card.critique?.outcome !== null)) && (
          <Notice icon={History}>{t("This is the last verdict. A new one follows the work now under way.")}</Notice>
        )}
        {column !== "running" && isSuperseded(card) && (
          <Notice icon={History}>{t("This verdict is of earlier work. The card will be checked again.")}</Notice>
        )}
        {card.critique?.outcome === "rejected" && (
          <Notice tone="bad">{t("Its checks passed, but the critics rejected it.")}</Notice>
        )}
        {card.stale && (
          <Notice tone="warn" icon={History}>
            <b className="font-medium">{t("Stale.")}</b> {card.stale}
          </Notice>
        )}
        <Notice tone={tone} icon={icon}>
          <p>
            <b className="font-semibold">{t("{phrase}.", { phrase: t(label) })}</b> {verdict.summary}
          </p>
          {verdict.base && verdict.candidate && (
            <p className="text-muted text-xs">
              {t.rich("The server checked {candidate} against the base, {base}", {
                candidate: <Commit id={verdict.candidate} />,
                base: <Commit id={verdict.base} />,
              })}
            </p>
          )}
          {verdict.sandboxed !== undefined && (
            <p className="text-muted text-xs">
              {verdict.sandboxed ? t("The checks ran in a sandbox.") : t("The checks ran with no sandbox.")}
            </p>
          )}
        </Notice>
        <Pictures pictures={verdict.pictures} />
        {verdict.rows.length > 0 && (
          <ul className="divide-y overflow-hidden rounded-lg border">
            {verdict.rows
              .toSorted((a, b) => weight(a) - weight(b))
              .map((row) => (
                <ProofRow key={row.name} row={row} />
              ))}
          </ul>
        )}
      </div>
      <HeldBack card={card} />
      {card.critique && <Critique critique={card.critique} />}
      <Lines title={t("What this proof does not cover")} lines={verdict.limits} />
      <Lines title={t("Tests that went from red to green")} lines={verdict.provingTests} />
      <Lines title={t("Tests that both passed and failed")} lines={verdict.flakyTests} />
      {card.rootCause && <Cause cause={card.rootCause} />}
      {verdict.diffArtifact && (
        <Section
          title={t("The change")}
          description={t("{count, plural, one {# file} other {# files}}", { count: verdict.files.length })}
          actions={<PullRequestButton card={card} />}
        >
          <Diff artifact={verdict.diffArtifact} card={card} />
        </Section>
      )}
      <Attempts attempts={card.attempts} />
    </div>
  );
}
