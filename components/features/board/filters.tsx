import { Rows3, Search, X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { filterNames, useFilter, useLanes } from "@/components/data/board";
import { useAll } from "@/components/data/hooks";
import { useMyName } from "@/components/data/me";
import { useLabels } from "@/components/features/common/card-labels";
import { kindLooks, priorityOptions } from "@/components/features/common/labels";
import { optionsOf, t } from "@/components/language";
import { Kbd } from "@/components/ui/badge";
import { setQuery, useKey } from "@/components/ui/browser";
import { Button } from "@/components/ui/button";
import { OptionMenu } from "@/components/ui/menu";
import { limits } from "@/lib/core/limits";

const TYPING_PAUSE_MS = 150;

export const pressed = "aria-pressed:bg-accent-soft aria-pressed:text-accent";

function SearchBox(): ReactNode {
  const search = useSearchParams().get("search") ?? "";
  // What has been typed, until the address has caught up with it.
  const [typed, setTyped] = useState<string | null>(null);
  if (typed === search) setTyped(null);
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => setQuery({ search: typed }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const box = useRef<HTMLInputElement>(null);
  useKey((key, event) => {
    if (key !== "/") return;
    event.preventDefault();
    box.current?.focus();
    box.current?.select();
  });
  return (
    <div className="relative flex min-w-28 flex-1 items-center text-faint sm:max-w-56">
      <Search aria-hidden className="pointer-events-none absolute left-2 size-3.5" />
      <input
        ref={box}
        type="search"
        aria-label={t("Search cards")}
        aria-keyshortcuts="/"
        placeholder={t("Search")}
        maxLength={limits.line}
        value={typed ?? search}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={({ key, currentTarget }) => key === "Escape" && !currentTarget.value && currentTarget.blur()}
        className="peer h-7 w-full rounded-md border border-line-strong bg-surface pr-1.5 pl-7 text-ink placeholder:text-faint focus-visible:-outline-offset-1"
      />
      <span className="pointer-events-none absolute right-1.5 hidden text-muted sm:peer-placeholder-shown:flex">
        <Kbd>/</Kbd>
      </span>
    </div>
  );
}

interface FilterMenuProps {
  name: "kind" | "agent" | "priority" | "label";
  label: string;
  options: Record<string, string>;
}

function FilterMenu({ name, label, options }: FilterMenuProps): ReactNode {
  const current = String(useFilter().filter[name] ?? "");
  const chosen = Object.hasOwn(options, current) ? options[current] : current;
  return (
    <OptionMenu
      label={chosen ? t("{name}: {value}", { name: label, value: chosen }) : label}
      variant={chosen ? "secondary" : "ghost"}
      className={chosen && "text-accent"}
      none={t("Any {name, select, kind {kind} agent {agent} label {label} other {priority}}", { name })}
      options={options}
      current={current}
      onChoose={(value) => setQuery({ [name]: value })}
    />
  );
}

export function clearFilter(): void {
  setQuery(Object.fromEntries(filterNames.map((name) => [name, null])));
}

export function Filters(): ReactNode {
  const { filter, isFiltered } = useFilter();
  const labels = useLabels();
  const lanes = useLanes();
  const agents = useAll("listAgents");
  const me = useMyName();
  const holders = { ...(me && { [me]: t("You") }), ...Object.fromEntries(agents.map(({ name }) => [name, name])) };
  return (
    <>
      <SearchBox />
      <div className="flex gap-1 sm:flex-wrap">
        <FilterMenu name="kind" label={t("Kind")} options={optionsOf(kindLooks)} />
        <FilterMenu name="agent" label={t("Agent")} options={holders} />
        <FilterMenu name="priority" label={t("Priority")} options={priorityOptions()} />
        {(labels.length > 0 || filter.label) && (
          <FilterMenu
            name="label"
            label={t("Label")}
            options={Object.fromEntries(labels.map((name) => [name, name]))}
          />
        )}
      </div>
      {isFiltered && (
        <Button size="sm" variant="ghost" icon={X} onClick={clearFilter}>
          {t("Clear")}
        </Button>
      )}
      <Button
        size="sm"
        variant="ghost"
        icon={Rows3}
        title={t("A lane for each agent")}
        aria-pressed={lanes}
        className={`ml-auto ${pressed}`}
        onClick={() => setQuery({ lanes: lanes ? null : "agent" })}
      >
        <span className="max-sm:sr-only">{t("Lanes")}</span>
      </Button>
    </>
  );
}
