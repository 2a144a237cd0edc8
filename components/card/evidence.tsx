import { History, Lock, MessageSquareQuote, Terminal } from "lucide-react";
import type { ReactNode } from "react";
import { useT } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { CodeBlock, Commit } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import type { Evidence } from "@/lib/model/card";
import { FullOutput } from "./full-output";

/** Someone's word. It is dashed and slanted, so that it never looks like what the server saw. */
export function Claimed({
  by,
  flags,
  children,
}: {
  by: string | null;
  flags?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const t = useT();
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

function Flags({ item }: { item: Evidence }): ReactNode {
  const t = useT();
  return (
    <>
      {item.stale && (
        <Badge tone="warn" icon={History}>
          {t("Stale")}
        </Badge>
      )}
      {item.private && <Badge icon={Lock}>{t("Private")}</Badge>}
      {item.commit && <Commit id={item.commit} />}
      <RelativeTime at={item.at} />
    </>
  );
}

function Observed({ item }: { item: Evidence }): ReactNode {
  const t = useT();
  const { text, command, exitCode, output, artifact } = item;
  return (
    <div data-evidence="observed" className="rounded-md border border-l-2 border-l-accent bg-raised px-3 py-2">
      <p className="flex flex-wrap items-center gap-1.5 text-faint text-xs">
        <Terminal aria-hidden className="size-3.5 text-accent" />
        <span className="flex-1 font-medium text-accent">{t("Observed by the server")}</span>
        <Flags item={item} />
      </p>
      <p className="wrap-anywhere mt-0.5">{text}</p>
      {(command || output) && (
        <Disclosure summary={typeof exitCode === "number" ? t("Exit code {code}", { code: exitCode }) : t("Output")}>
          <CodeBlock text={[command && `$ ${command}`, output].filter(Boolean).join("\n")} />
          {artifact && <FullOutput artifact={artifact} title={text} />}
        </Disclosure>
      )}
    </div>
  );
}

function Item({ item }: { item: Evidence }): ReactNode {
  if (item.kind === "observed") return <Observed item={item} />;
  return (
    <Claimed by={item.by} flags={<Flags item={item} />}>
      {item.text}
      {item.url && (
        <a href={item.url} target="_blank" rel="noreferrer" className="block text-accent underline">
          {item.url}
        </a>
      )}
    </Claimed>
  );
}

export function EvidenceList({ evidence }: { evidence: Evidence[] }): ReactNode {
  const t = useT();
  return (
    <Section title={t("Evidence")}>
      {evidence.length === 0 && <p className="text-faint">{t("None yet. It comes with each turn and each check.")}</p>}
      {evidence.map((item, index) => <Item key={`${item.at}${index}`} item={item} />).reverse()}
    </Section>
  );
}
