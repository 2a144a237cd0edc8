import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { toast } from "sonner";
import { perform } from "@/app/actions";
import { useExplain } from "@/components/language";
import type { InputOf, OperationName, OutputOf } from "@/lib/operations";
import { Refused, readerOfPage, unreachable } from "./api";
import { useConnection } from "./connection";
import { liveReads } from "./refresh";
import { bearer } from "./token";

export function keyOf<Name extends OperationName>(name: Name, input: InputOf<Name>): [Name, InputOf<Name>] {
  return [name, input];
}

interface ReadOptions {
  enabled?: boolean;
  staleTime?: number;
  /** Show the last input's data until this one's arrives. */
  keepPrevious?: boolean;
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
    queryFn: () => api(name, input),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...options,
  });
}

interface WriteOptions<Name extends OperationName> {
  onSuccess?: (output: OutputOf<Name>, input: InputOf<Name>) => void;
  /** The form shows `error` itself. Otherwise a refusal is a toast. */
  inline?: boolean;
}

export type Write<Name extends OperationName> = UseMutationResult<OutputOf<Name>, Error, InputOf<Name>>;

async function act<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  const result = await perform(bearer(), name, input, readerOfPage())
    .then(({ reply }) => reply)
    .catch(unreachable);
  if (!result.ok) throw new Refused(result.problem);
  return result.value;
}

/** Writes through the server action: `useWrite("move").mutate({ card, column })`. */
export function useWrite<Name extends OperationName>(name: Name, options: WriteOptions<Name> = {}): Write<Name> {
  const explain = useExplain();
  const { refresh } = useConnection();
  return useMutation({
    mutationFn: (input: InputOf<Name>) => act(name, input),
    onSuccess(output, input) {
      refresh(...liveReads);
      options.onSuccess?.(output, input);
    },
    onError(error) {
      if (!options.inline) toast.error(explain(error));
    },
  });
}
