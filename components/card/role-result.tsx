import type { ReactNode } from "react";
import { msg, useT } from "@/components/language";

const fieldNames: Record<string, string> = {
  objective: msg("Objective"),
  constraints: msg("Constraints"),
  criteria: msg("Criteria"),
  checks: msg("Checks"),
  check: msg("Check"),
  cards: msg("Cards"),
  title: msg("Title"),
  body: msg("Description"),
  kind: msg("Kind"),
  dependsOn: msg("Depends on"),
  criterion: msg("Serves"),
  verdict: msg("Verdict"),
  reasons: msg("Reason"),
  repro: msg("Reproduction"),
  writeUp: msg("Write-up"),
  lessons: msg("Lesson"),
  report: msg("The monitor's report"),
  experience: msg("What it was like to use"),
  findings: msg("Findings"),
  practices: msg("Research"),
  source: msg("Source"),
  text: msg("Text"),
};

const inWords = (name: string): string => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** A role's result, whatever its shape, as labelled text. */
export function RoleResult({ value }: { value: unknown }): ReactNode {
  const t = useT();
  if (value === null || typeof value !== "object")
    return <span className="wrap-anywhere whitespace-pre-wrap">{String(value)}</span>;
  const entries = Object.entries(value).filter(([, item]) => item !== null && String(item) !== "");
  if (Array.isArray(value)) {
    return (
      <ul className="flex flex-col gap-2">
        {entries.map(([index, item]) => (
          <li key={index} className="border-l-2 pl-2">
            <RoleResult value={item} />
          </li>
        ))}
      </ul>
    );
  }
  return (
    <dl className="flex flex-col gap-1">
      {entries.map(([name, item]) => (
        <div key={name}>
          <dt className="text-faint text-xs first-letter:uppercase">{t(fieldNames[name] ?? inWords(name))}</dt>
          <dd>
            <RoleResult value={item} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
