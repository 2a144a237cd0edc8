import type { ReactNode } from "react";
import { useT } from "@/components/language";
import { CodeBlock, Commit } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import type { Attempt } from "@/lib/model/card";
import { Claimed } from "./evidence";
import { Mark } from "./marks";

export function Attempts({ attempts }: { attempts: Attempt[] }): ReactNode {
  const t = useT();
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
