import { pageLanguage, t } from "@/components/language";
import { store, useStored } from "@/components/ui/browser";
import type { InputOf, OperationName, OutputOf } from "@/lib/operations";
import { type Operation, requestOf } from "@/lib/operations/declare";
import type { Problem } from "@/lib/operations/replies";

export type Routes = Record<OperationName, Pick<Operation, "route" | "upload">>;

/** A file's bytes may stand for its content, which the server reads from them. */
type Upload<Input> = Input extends { filename: string } ? Omit<Input, "content"> & { content: Blob } : never;

export type Api = <Name extends OperationName>(
  name: Name,
  input: InputOf<Name> | Upload<InputOf<Name>>,
) => Promise<OutputOf<Name>>;

/** The server's refusal, whose detail is in the reader's language. */
export class Refused extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

/** The language and the time zone in which the server is to write, such as "zh-CN;Europe/London". */
export function readerOfPage(): string {
  return `${pageLanguage()};${new Intl.DateTimeFormat().resolvedOptions().timeZone}`;
}

export function unreachable(): never {
  throw new Refused({
    code: "unavailable",
    detail: t("The server did not answer. Check that Loopboard is running, or reload the page."),
  });
}

/** Calls the server with the browser's token, and signs out if that is no longer good. It throws `Refused`. */
export async function send(url: string, method: string, body?: string | Blob): Promise<Response> {
  const token = storedToken();
  const headers = {
    authorization: bearer(token),
    "loopboard-reader": readerOfPage(),
    ...(typeof body === "string" && { "content-type": "application/json" }),
  };
  const response = await fetch(url, { method, body, headers }).catch(unreachable);
  if (response.ok) return response;
  const problem: Problem = await response.json().catch(unreachable);
  if (problem.code === "unauthenticated" && token === storedToken()) storeToken(null);
  throw new Refused(problem);
}

export function apiOf(routes: Routes): Api {
  return async (name, input) => {
    const { url, method, body } = requestOf<Blob>(routes[name], input);
    return (await send(url, method, body)).json().catch(unreachable);
  };
}

export function problemOf(error: Error): Problem {
  return error instanceof Refused ? error.problem : { code: "internal", detail: error.message };
}

// The token is in localStorage, which belongs to one origin. A cookie would be sent to every port of this host.
export const installKey = (): string => document.documentElement.dataset.tokenKey ?? "";

/** Read for each call, since another tab may have signed in anew. */
export const storedToken = (): string | null => localStorage.getItem(installKey());

export const bearer = (token: string | null = storedToken()): string => `Bearer ${token ?? ""}`;

export const storeToken = (token: string | null): void => store(installKey(), token);

/** Undefined on the server, and until the page is hydrated. */
export const useHasToken = (): boolean | undefined => useStored<boolean | undefined>(() => !!storedToken(), undefined);
