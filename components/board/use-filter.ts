import { useSearchParams } from "next/navigation";
import { boardKey } from "@/components/data/board-cache";
import { type Filter, filterFields } from "@/lib/views/board";

export const filterNames = Object.keys(filterFields) as (keyof Filter)[];

export interface BoardFilter {
  filter: Filter;
  isFiltered: boolean;
  /** Where the board that it selects is cached. */
  keyOf: (goal: string) => unknown[];
}

/** The filter lives in the address. A value there that means nothing is left out. */
export function useFilter(): BoardFilter {
  const query = useSearchParams();
  const entries = filterNames.flatMap((name) => {
    const { data } = filterFields[name].safeParse(query.get(name)?.trim() || undefined);
    return data === undefined ? [] : [[name, data]];
  });
  const filter: Filter = Object.fromEntries(entries);
  const isFiltered = entries.length > 0;
  return { filter, isFiltered, keyOf: (goal) => (isFiltered ? ["filteredBoard", goal, filter] : boardKey(goal)) };
}

export function useLanes(): boolean {
  return useSearchParams().get("lanes") === "agent";
}
