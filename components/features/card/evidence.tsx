import { History, Lock, Maximize2, MessageSquareQuote, Terminal } from "lucide-react";
import { type PropsWithChildren, type ReactNode, useState } from "react";
import { useRead } from "@/components/data/hooks";
import { Mark } from "@/components/features/common/labels";
import { msg, t } from "@/components/language";
import { Badge, StateBadge } from "@/components/ui/badge";
import { Button, OutsideLink } from "@/components/ui/button";
import { CodeBlock, Commit } from "@/components/ui/code";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Section } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { Attempt, Evidence } from "@/lib/operations/replies";

const PAGE_BYTES = 100_000;

interface FullOutputProps {
  artifact: string;
  title: string;
  label?: string;
  render?: (text: string) => ReactNode;
}

function Pages({ artifact, render }: FullOutputProps): ReactNode {
  // Pages end on whole lines, so the way back is the list of where each one began.
  const [starts, setStarts] = useState([0]);
  const read = useRead("readArtifact", { id: artifact, offset: starts.at(-1), length: PAGE_BYTES });
  return (
    <Loaded read={read}>
      {({ text, offset, nextOffset, size }) => (
        <div key={offset} className="flex flex-col gap-3">
          {render ? render(text) : <CodeBlock text={text || t("It printed nothing.")} copy className="max-h-[65vh]" />}
          {(offset > 0 || nextOffset < size) && (
            <div className="flex items-center justify-end gap-2 text-faint text-xs">
              {t("{from} to {to} of {size} kB", {
                from: Math.round(offset / 1000),
                to: Math.round(nextOffset / 1000),
                size: Math.round(size / 1000),
              })}
              <Button size="sm" disabled={starts.length === 1} onClick={() => setStarts(starts.slice(0, -1))}>
                {t("Back")}
              </Button>
              <Button size="sm" disabled={nextOffset >= size} onClick={() => setStarts([...starts, nextOffset])}>
                {t("Next")}
              </Button>
              <Button size="sm" disabled={nextOffset >= size} onClick={() => setStarts([...starts, -PAGE_BYTES])}>
                {t("End")}
              </Button>
            </div>
          )}
        </div>
      )}
    </Loaded>
  );
}

/** A button that opens a whole artifact, a page at a time. */
export function FullOutput(props: FullOutputProps): ReactNode {
  return (
    <DialogButton size="sm" variant="ghost" icon={Maximize2} label={props.label ?? t("Full output")}>
      <Dialog wide title={props.title}>
        <Pages {...props} />
      </Dialog>
    </DialogButton>
  );
}

/** Someone's word. It is dashed and slanted, so that it never looks like what the server saw. */
export function Claimed({
  by,
  flags,
  children,
}: PropsWithChildren<{ by: string | null; flags?: ReactNode }>): ReactNode {
  return (
    <div data-evidence="claimed" className="rounded-md border border-line-strong border-dashed px-3 py-2">
      <p className="flex flex-wrap items-center gap-1.5 text-faint text-xs">
        <MessageSquareQuote aria-hidden className="size-3.5" />
        <span className="flex-1">{by ? t("Claimed by {name}", { name: by }) : t("Claimed")}</span>
        {flags}
      </p>
      <div className="wrap-anywhere mt-0.5 whitespace-pre-wrap text-muted italic">{children}</div>
    </div>
  );
}

export function Attempts({ attempts }: { attempts: Attempt[] }): ReactNode {
  if (attempts.length === 0) return null;
  return (
    <Section title={t("Failed attempts")}>
      {attempts.toReversed().map(({ agent, at, summary, failure, output, commit }) => (
        <div key={at} className="flex flex-col gap-2 rounded-lg border p-3">
          <p className="flex justify-between gap-2 text-faint text-xs">
            <RelativeTime at={at} />
            {commit && <Commit id={commit} />}
          </p>
          <Claimed by={agent}>{summary}</Claimed>
          <p className="wrap-anywhere flex gap-2">
            <Mark status="failed" className="mt-0.5 size-4 shrink-0" />
            {failure}
          </p>
          {output && (
            <Disclosure summary={t("Output")}>
              <CodeBlock text={output} />
            </Disclosure>
          )}
        </div>
      ))}
    </Section>
  );
}

function Item({ item, past }: { item: Evidence; past?: boolean }): ReactNode {
  const { text, url, command, exitCode, output, artifact, revision } = item;
  const flags = (
    <>
      {item.stale && <StateBadge label={msg("Stale")} tone="warn" icon={History} />}
      {item.private && <Badge icon={Lock}>{t("Private")}</Badge>}
      {item.commit && <Commit id={item.commit} />}
      {past ? t("revision {revision}", { revision }) : <RelativeTime at={item.at} />}
    </>
  );
  if (item.kind !== "observed") {
    return (
      <Claimed by={item.by} flags={flags}>
        {text}
        {url && <OutsideLink href={url} className="block" />}
      </Claimed>
    );
  }
  const ending = typeof exitCode === "number" ? t("Exit code {code}", { code: exitCode }) : t("Output");
  return (
    <div data-evidence="observed" className="rounded-md border border-l-2 border-l-accent bg-raised px-3 py-2">
      <p className="flex flex-wrap items-center gap-1.5 text-faint text-xs">
        <Terminal aria-hidden className="size-3.5 text-accent" />
        <span className="grow font-medium text-accent">{t("Observed by the server")}</span>
        {flags}
      </p>
      <p className="wrap-anywhere mt-0.5">{text}</p>
      {(command || output) && (
        <Disclosure summary={exitCode === null ? t("Killed") : ending}>
          <CodeBlock text={[command && `$ ${command}`, output].filter(Boolean).join("\n")} />
          {artifact && <FullOutput artifact={artifact} title={text} />}
        </Disclosure>
      )}
    </div>
  );
}

/** The latest first. In a replay, each says which revision of the goal it is of. */
export function EvidenceItems({ evidence, past }: { evidence: Evidence[]; past?: boolean }): ReactNode {
  return evidence.map((item, index) => <Item key={`${item.at}${index}`} item={item} past={past} />).reverse();
}
