import { useRead } from "./hooks";

/** The name of the person who is signed in, once it is known. */
export function useMyName(): string | undefined {
  return useRead("whoami", {}, { staleTime: Number.POSITIVE_INFINITY }).data?.name;
}
