import { Brain, Info, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { useT } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { CodeBlock, plain } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { type Entry, fieldsOf } from "./transcript-tail";

function Tool({ entry: { name, input, output, failed } }: { entry: Extract<Entry, { type: "tool" }> }): ReactNode {
  const t = useT();
  const fields = fieldsOf(input);
  const summary = (
    <>
      <Wrench aria-hidden className="size-3 shrink-0" />
      <span className="max-w-60 shrink-0 truncate text-ink">{name}</span>
      <code className="truncate font-mono font-normal">{fields[0]?.[1].slice(0, 200)}</code>
      {failed && <Badge tone="bad">{t("Failed")}</Badge>}
    </>
  );
  return (
    <Disclosure summary={summary}>
      <div className="flex flex-col gap-1.5 pl-4.5">
        {fields.length > 0 && (
          <CodeBlock text={fields.map(([field, value]) => (field ? `${field}: ${value}` : value)).join("\n")} />
        )}
        {output === undefined ? (
          <p className="text-faint text-xs">{t("No result yet.")}</p>
        ) : (
          <CodeBlock text={output || t("It returned nothing.")} />
        )}
      </div>
    </Disclosure>
  );
}

function Line({ entry }: { entry: Entry }): ReactNode {
  const t = useT();
  switch (entry.type) {
    case "tool":
      return <Tool entry={entry} />;
    case "output":
      return <CodeBlock text={plain(entry.text).trimEnd()} className="max-h-none" />;
    case "message":
      return <p className="wrap-anywhere whitespace-pre-wrap">{entry.text.trim()}</p>;
    case "thinking":
      return (
        <Disclosure
          summary={
            <>
              <Brain aria-hidden className="size-3" /> {t("Thinking")}
            </>
          }
        >
          <p className="wrap-anywhere whitespace-pre-wrap pl-4.5 text-muted italic">{entry.text.trim()}</p>
        </Disclosure>
      );
    case "notice":
      return (
        <p className="wrap-anywhere flex gap-1.5 whitespace-pre-wrap text-faint text-xs">
          <Info role="img" aria-label="Loopboard" className="mt-0.5 size-3 shrink-0" />
          {entry.text}
        </p>
      );
  }
}

export function Entries({ entries }: { entries: Entry[] }): ReactNode {
  return (
    <div className="flex flex-col gap-2.5">
      {entries.map((entry) => (
        <Line key={entry.key} entry={entry} />
      ))}
    </div>
  );
}
