import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { cardKinds } from "@/lib/core/columns";
import { limits } from "@/lib/core/limits";
import type { Board } from "@/lib/operations/replies";
import type { Filter } from "@/lib/views/board";
import { boardKey, type CachedBoard, readBoard } from "./board-cache";
import { useConnection } from "./connection";

const isLine = (text: string): boolean => text.length > 0 && text.length <= limits.line;

/** What each filter may be. The server's schema is not used here, since it would bring zod to the first load. */
const accepts: Record<keyof Filter, (text: string) => boolean> = {
  search: isLine,
  kind: (text) => [...cardKinds, "role"].includes(text),
  agent: isLine,
  priority: (text) => /^[0-4]$/.test(text),
  label: isLine,
};
export const filterNames = Object.keys(accepts) as (keyof Filter)[];

interface BoardFilter {
  filter: Filter;
  isFiltered: boolean;
  /** Where the board that it selects is cached. */
  keyOf: (goal: string) => unknown[];
}

/** The filter lives in the address. A value there that means nothing is left out. */
export function useFilter(): BoardFilter {
  const query = useSearchParams();
  const entries = filterNames.flatMap((name) => {
    const text = query.get(name)?.trim() ?? "";
    return accepts[name](text) ? [[name, name === "priority" ? Number(text) : text]] : [];
  });
  const filter: Filter = Object.fromEntries(entries);
  const isFiltered = entries.length > 0;
  return { filter, isFiltered, keyOf: (goal) => (isFiltered ? ["filteredBoard", goal, filter] : boardKey(goal)) };
}

export function useLanes(): boolean {
  return useSearchParams().get("lanes") === "agent";
}

export function useBoard(goal: string): UseQueryResult<Board> {
  const { api, client } = useConnection();
  const { filter, isFiltered, keyOf } = useFilter();
  const queryKey = keyOf(goal);
  return useQuery({
    queryKey,
    queryFn: () => readBoard(api, { goal, ...filter }, client.getQueryData<CachedBoard>(queryKey)?.lengths),
    placeholderData: keepPreviousData,
    // The socket patches the whole board. A filtered one is read again after each change.
    staleTime: isFiltered ? 0 : Number.POSITIVE_INFINITY,
    // A back-off or a rate limit ends with no event.
    refetchInterval: 30_000,
  });
}
