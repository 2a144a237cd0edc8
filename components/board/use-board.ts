import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type CachedBoard, readBoard } from "@/components/data/board-cache";
import { useConnection } from "@/components/data/connection";
import type { Board } from "@/lib/views/board";
import { useFilter } from "./use-filter";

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
