"use client";

import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRead } from "@/components/data/hooks";
import { useExplain, useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { IconButton } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { CardName } from "./open-card";

const SHOWN = 6;

interface Props {
  value: string[];
  onChange: (keys: string[]) => void;
  except?: string;
}

/** Picks cards by their titles. Enter takes the first match. */
export function CardPicker({ value, onChange, except }: Props): ReactNode {
  const t = useT();
  const explain = useExplain();
  const goal = useGoal().key;
  const [search, setSearch] = useState<string | null>(null);
  const wanted = { goal, search: search ?? "", limit: 100 };
  const found = useRead("listCards", wanted, { enabled: search !== null, keepPrevious: true });
  const matches = (found.data?.items.toReversed() ?? [])
    .filter(({ key, column }) => key !== except && !value.includes(key) && column !== "dropped")
    .slice(0, SHOWN);

  function pick(key: string): void {
    onChange([...value, key]);
    setSearch(null);
  }

  return (
    <div className="flex flex-col gap-1">
      {value.map((key) => (
        <div key={key} className="flex items-center justify-between rounded-md border bg-sunken pl-2.5">
          <CardName cardKey={key} />
          <IconButton
            label={t("Remove {name}", { name: key })}
            icon={X}
            onClick={() => onChange(value.filter((other) => other !== key))}
          />
        </div>
      ))}
      <Input
        placeholder={t("Search cards by title")}
        value={search ?? ""}
        onClick={() => setSearch(search ?? "")}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || search === null) return;
          event.preventDefault();
          if (matches[0] && !found.isPlaceholderData) pick(matches[0].key);
        }}
      />
      {search !== null && (
        <div className="rounded-md border p-1">
          {matches.map(({ key, title }) => (
            <button
              key={key}
              type="button"
              onClick={() => pick(key)}
              className="block w-full truncate rounded px-1.5 py-1 text-left hover:bg-hover"
            >
              <span className="text-faint">{key}</span> {title}
            </button>
          ))}
          {matches.length === 0 && (
            <p className="px-1.5 py-1 text-faint">
              {found.error ? explain(found.error) : found.data ? t("No card matches.") : t("Loading…")}
            </p>
          )}
        </div>
      )}
    </div>
  );
}
