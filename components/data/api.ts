import { msg } from "@/components/language";
import type { Problem } from "@/lib/messages/refusal";
import type { InputOf, OperationName, OutputOf } from "@/lib/operations";
import { type Operation, requestOf } from "@/lib/operations/declare";
import { bearer, storedToken, storeToken } from "./token";

export type Routes = Record<OperationName, Pick<Operation, "route" | "upload">>;

export type Api = <Name extends OperationName>(name: Name, input: InputOf<Name>) => Promise<OutputOf<Name>>;

/** The server's refusal, whose detail is in the reader's language. */
export class Refused extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

/** The language and the time zone in which the server is to write, such as "zh-CN;Europe/London". */
export function readerOfPage(): string {
  return `${document.documentElement.lang};${new Intl.DateTimeFormat().resolvedOptions().timeZone}`;
}

export function unreachable(): never {
  throw new Refused({
    code: "unavailable",
    detail: msg("The server did not answer. Check that Loopboard is running, or reload the page."),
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
    const { url, method, body } = requestOf(routes[name], input);
    return (await send(url, method, body)).json().catch(unreachable);
  };
}

export function problemOf(error: Error): Problem {
  return error instanceof Refused ? error.problem : { code: "internal", detail: error.message };
}

/** What to show under one field of a form, if the refusal is about that field or a part of it. */
export function fieldError(error: Error | null, field: string): string | undefined {
  const problem = error && problemOf(error);
  if (!problem?.field || !`${problem.field}.`.startsWith(`${field}.`)) return undefined;
  return problem.detail.replace(`${problem.field}: `, "");
}
