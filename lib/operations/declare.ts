import type { z } from "zod";
import type { CallerKind } from "@/lib/core/actor";
import type { Decision } from "@/lib/events/log";
import type { Context, GoalState, Goals } from "@/lib/model/state";

export const owners: CallerKind[] = ["owner"];
/** Those who work: a viewer is let in only where a declaration says so. */
export const people: CallerKind[] = [...owners, "member"];
export const peers: CallerKind[] = [...people, "agent"];
/** Also a dispatched turn, on its own card. */
export const holders: CallerKind[] = [...peers, "turn"];
/** For what changes no goal, runs no process and shows no secret. */
export const andViewers = (callers: CallerKind[]): CallerKind[] => [...callers, "viewer"];

/** All that a door needs: the HTTP route, the OpenAPI entry, the MCP tool, the CLI verb and the action come from it. */
export interface Declaration<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  summary: string;
  /** Such as "POST /cards/:card/claim". Path parameters are fields of the input. */
  route: `${"GET" | "POST" | "PATCH" | "DELETE"} /${string}`;
  /** It makes a resource, so HTTP answers 201. */
  creates?: true;
  /** Over HTTP its `content` is a file, sent as the body, and its other fields are in the query. */
  upload?: true;
  /** It can take minutes, so it is cut short if its caller loses the right to make it. */
  waits?: true;
  callers: CallerKind[];
  input: Input;
  output: Output;
}

/** Changes one goal. `decide` returns the reply as a function, which is called once all that follows has happened. */
export interface Command<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType>
  extends Declaration<Input, Output> {
  type: "command";
  decide(state: GoalState, input: z.output<Input>, context: Context): Decision<() => z.output<Output>>;
}

/** Reads what is in memory. */
export interface Query<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType>
  extends Declaration<Input, Output> {
  type: "query";
  read(goals: Goals, input: z.output<Input>, context: Context): z.output<Output>;
}

/** Needs git, a process or the store, so the server supplies its handler. */
export interface Service<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType>
  extends Declaration<Input, Output> {
  type: "service";
}

export type Operation = Command | Query | Service;

export function command<Input extends z.ZodObject, Output extends z.ZodType>(
  declared: Omit<Command<Input, Output>, "type">,
): Command<Input, Output> {
  return { type: "command", ...declared };
}

export function query<Input extends z.ZodObject, Output extends z.ZodType>(
  declared: Omit<Query<Input, Output>, "type">,
): Query<Input, Output> {
  return { type: "query", ...declared };
}

export function service<Input extends z.ZodObject, Output extends z.ZodType>(
  declared: Declaration<Input, Output>,
): Service<Input, Output> {
  return { type: "service", ...declared };
}

export const API_ROOT = "/api/v1";

export function routeOf({ route }: Pick<Operation, "route">): { method: string; path: string; parameters: string[] } {
  const [method = "", path = ""] = route.split(" ");
  return { method, path, parameters: [...path.matchAll(/:(\w+)/g)].map(([, name]) => name ?? "") };
}

/** The HTTP request that makes a call. An upload's `content` is sent as it is: text, or a `File` of bytes. */
export function requestOf<File = never>(
  operation: Pick<Operation, "route" | "upload">,
  input: object,
): { method: string; url: string; body?: string | File } {
  const { method, path, parameters } = routeOf(operation);
  const values = input as Record<string, unknown>;
  const url = API_ROOT + path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(String(values[name])));
  const rest = Object.entries(values).filter(([name, value]) => value !== undefined && !parameters.includes(name));
  if (method !== "GET" && !operation.upload) return { method, url, body: JSON.stringify(Object.fromEntries(rest)) };
  const search = new URLSearchParams(
    rest.filter(([name]) => name !== "content").map(([name, value]) => [name, String(value)]),
  ).toString();
  return {
    method,
    url: search ? `${url}?${search}` : url,
    body: operation.upload && (values.content as string | File),
  };
}
