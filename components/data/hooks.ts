import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { createContext, useContext } from "react";
import { toast } from "sonner";
import { perform } from "@/app/actions";
import { limits } from "@/lib/core/limits";
import { messageOf } from "@/lib/core/text";
import type { InputOf, OperationName, OutputOf } from "@/lib/operations";
import type { GoalView } from "@/lib/operations/replies";
import { type Api, bearer, Refused, readerOfPage, send, unreachable } from "./api";
import { useConnection, writtenReads } from "./connection";
import { once } from "./once";

export function keyOf<Name extends OperationName>(name: Name, input: InputOf<Name>): [Name, InputOf<Name>] {
  return [name, input];
}

interface ReadOptions {
  enabled?: boolean;
  staleTime?: number;
  /** For what no socket message tells of. */
  refetchInterval?: number;
  /** Show the last input's data until this one's arrives. */
  keepPrevious?: boolean;
}

/** A list that is asked for with the largest `limit` is read to its end. */
export async function readWhole<Name extends OperationName>(
  api: Api,
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  const reply = await api(name, input);
  const { items, nextCursor } = reply as { items: unknown[]; nextCursor?: string | null };
  if (!nextCursor || (input as { limit?: number }).limit !== limits.page) return reply;
  const rest = (await readWhole(api, name, { ...input, cursor: nextCursor })) as { items: unknown[] };
  return { ...rest, items: [...items, ...rest.items] } as OutputOf<Name>;
}

/** Reads an operation over HTTP. The socket keeps it fresh. */
export function useRead<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  { keepPrevious, ...options }: ReadOptions = {},
): UseQueryResult<OutputOf<Name>> {
  const { api } = useConnection();
  return useQuery<OutputOf<Name>>({
    queryKey: keyOf(name, input),
    queryFn: () => readWhole(api, name, input),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...options,
  });
}

/** Empty until they have loaded. */
export function useAll<Name extends "listGoals" | "listAgents">(name: Name): OutputOf<Name>["items"] {
  return useRead<"listGoals" | "listAgents">(name, { limit: limits.page }).data?.items ?? [];
}

interface WriteOptions<Name extends OperationName> {
  onSuccess?: (output: OutputOf<Name>, input: InputOf<Name>) => void;
  /** The form shows `error` itself. Otherwise a refusal is a toast. */
  inline?: boolean;
}

/** Every write goes through the one server action. */
export function act<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  return once(name, input, async (key) => {
    const result = await perform(bearer(), name, input, readerOfPage(), key)
      .then(({ reply }) => reply)
      // Next hides why an action was refused at the door, so ask whether the token has ended.
      .catch(() => send("/api/v1/me", "GET").then(unreachable));
    if (!result.ok) throw new Refused(result.problem);
    return result.value;
  });
}

/** Writes through the server action: `useWrite("move").mutate({ card, column })`. */
export function useWrite<Name extends OperationName>(
  name: Name,
  options: WriteOptions<Name> = {},
): UseMutationResult<OutputOf<Name>, Error, InputOf<Name>> {
  const { refresh } = useConnection();
  return useMutation({
    mutationFn: (input: InputOf<Name>) => act(name, input),
    onSuccess(output, input) {
      refresh(...writtenReads);
      options.onSuccess?.(output, input);
    },
    onError(error) {
      if (!options.inline) toast.error(messageOf(error));
    },
  });
}

export const GoalContext = createContext<GoalView | null>(null);

/** The goal of the page, loaded and live. For anything under /goals/:goal. */
export function useGoal(): GoalView {
  const goal = useContext(GoalContext);
  if (!goal) throw new Error("This component needs <GoalFrame> above it.");
  return goal;
}
