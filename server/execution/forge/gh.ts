import { LRUCache } from "lru-cache";
import pRetry from "p-retry";
import which from "which";
import type { z } from "zod";
import { clip } from "@/lib/core/text";
import { lines, say } from "@/lib/messages/message";
import { Refusal, refuse } from "@/lib/messages/refusal";
import { pause } from "@/server/base/timers";
import { keyedQueue } from "@/server/execution/async";
import { type Captured, capture } from "@/server/execution/process/capture";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { toolTag } from "@/server/execution/process/tags";
import { RateLimited } from "./forge";

const TIMEOUT_MS = 120_000;
const PAGE = 100;
/** GitHub asks for a second between writes, and for a minute after a limit that names no time. */
const WRITE_GAP_MS = 1000;
const UNSTATED_WAIT_MS = 60_000;

/** How gh, and git when it asks gh for a password, find the user's login. */
export const signInVariables = [
  ..."GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN GH_HOST GH_CONFIG_DIR".split(" "),
  // The keyring, on Linux.
  "DBUS_SESSION_BUS_ADDRESS",
];
const quiet = { GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1", GH_TELEMETRY: "false", NO_COLOR: "1" };

export async function requireGh(): Promise<void> {
  if (!(await which("gh", { nothrow: true }))) refuse("workspace_unavailable", say("delivery.noGh"));
}

/** It runs in no repository, so no remote can choose what it acts on. */
async function gh(args: string[], signal: AbortSignal, input = ""): Promise<Captured> {
  const env = { ...allowedEnvironment(signInVariables), ...quiet, ...toolTag() };
  const ran = await capture("gh", args, { cwd: "/", input, env, timeout: TIMEOUT_MS, signal });
  signal.throwIfAborted();
  return ran;
}

export const defaultHost = (): string => process.env.GH_HOST?.toLowerCase() || "github.com";

const trustedHosts = new Set(["github.com", defaultHost()]);

/** gh gives GH_ENTERPRISE_TOKEN to whichever host it is sent to, so it is sent only to one that the user has named to it. */
export async function requireHost(host: string, signal: AbortSignal): Promise<void> {
  await requireGh();
  if (trustedHosts.has(host)) return;
  const { stdout } = await gh(["config", "get", "user", `--host=${host}`], signal);
  if (!stdout) refuse("workspace_unavailable", say("forge.unknownHost", { host }));
  trustedHosts.add(host);
}

interface Response {
  /** Zero where there was none. */
  status: number;
  headers: Map<string, string>;
  body: string;
}

/** gh exits with 1 for a 304 as for any error, so only what it printed counts. */
function responseOf({ stdout, stderr, exitCode }: Captured): Response {
  const [, status, head = "", body = ""] = /^HTTP\/\S+ (\d+).*\n((?:.+\r\n)*)(?:\r\n)?([\s\S]*)$/.exec(stdout) ?? [];
  const isCut = exitCode !== 0 && Number(status) < 300;
  if (!status || isCut) return { status: 0, headers: new Map(), body: stderr };
  const headers = [...head.matchAll(/^([^:\s]+): (.*)/gm)].map(
    ([, name = "", value = ""]) => [name.toLowerCase(), value] as const,
  );
  return { status: Number(status), headers: new Map(headers), body };
}

/** How long GitHub wants no more calls. Its own clock is used, since this machine's may differ. */
function waitAfter({ status, headers, body }: Response): number {
  const isRefused = status === 403 || status === 429;
  const stated = Number(headers.get("retry-after")) * 1000;
  if (isRefused && stated > 0) return stated;
  const left = Number(headers.get("x-ratelimit-reset")) * 1000 - (Date.parse(headers.get("date") ?? "") || Date.now());
  if (headers.get("x-ratelimit-remaining") === "0" && !Number.isNaN(left)) return Math.max(left, 1000);
  return status === 429 || (isRefused && /rate limit/i.test(body)) ? UNSTATED_WAIT_MS : 0;
}

function reasonIn(body: string): string {
  try {
    const { message, errors = [] } = JSON.parse(body);
    return [
      message,
      ...errors.map((error: Record<string, string>) => error.message ?? `${error.field}: ${error.code}`),
    ].join(". ");
  } catch {
    return body.startsWith("<") ? "" : body;
  }
}

export class ApiError extends Refusal {
  constructor(
    readonly status: number,
    call: string,
    body: string,
  ) {
    const said = clip(reasonIn(body).trim(), 500);
    const detail =
      status === 0 ? say("forge.noAnswer", { said }) : say("forge.refused", { call, status: `${status}`, said });
    const advice = status === 401 ? say("forge.signIn") : status === 404 && say("forge.checkName");
    super({ code: "workspace_unavailable", detail: lines(detail, advice) });
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof ApiError && statuses.includes(error.status);

/** The limit is the login's, so all goals share these. */
const oneAtATime = keyedQueue();
const hosts = new Map<string, { pausedUntil: number; lastWrite: number }>();
const known = new LRUCache<string, Response>({
  maxSize: 50_000_000,
  sizeCalculation: ({ body }) => body.length + 1000,
});

/** GitHub's REST API through `gh api`, which has the user's login and is the same in every version of gh. */
export class Api {
  constructor(
    private readonly host: string,
    private readonly signal: AbortSignal,
  ) {}

  /** Runs the step again after an outage. A step that writes has to look first, since its write may have gone through. */
  retrying<Value>(step: () => Promise<Value>): Promise<Value> {
    const shouldRetry = ({ error }: { error: Error }): boolean => hasStatus(error, 0, 500, 502, 503, 504);
    return pRetry(step, { retries: 2, minTimeout: 1000, signal: this.signal, shouldRetry });
  }

  async get<Shape extends z.ZodType>(path: string, shape: Shape): Promise<z.output<Shape>> {
    return this.parse(shape, await this.conditional(path));
  }

  /** Every page of a list. */
  async list<Item>(path: string, shape: z.ZodType<Item[]>): Promise<Item[]> {
    const items: Item[] = [];
    for (let next: string | undefined = `${path}${path.includes("?") ? "&" : "?"}per_page=${PAGE}`; next; ) {
      const response = await this.conditional(next);
      const page = this.parse(shape, response);
      const link = /<https?:\/\/[^/]+\/(?:api\/v3\/)?(repo[^>]+)>; rel="next"/.exec(response.headers.get("link") ?? "");
      // A full last page stays the same when another comes to follow it.
      if (!link && page.length === PAGE) known.delete(`${this.host}/${next}`);
      items.push(...page);
      next = link?.[1];
    }
    return items;
  }

  async send<Shape extends z.ZodType>(
    method: "POST" | "PATCH",
    path: string,
    body: object,
    shape: Shape,
  ): Promise<z.output<Shape>> {
    return this.parse(shape, await this.call(method, path, ["--input=-"], JSON.stringify(body)));
  }

  /** A log has colours, which a current gh prints only with a flag that an old one does not know. */
  text(path: string): Promise<string> {
    return this.retrying(async () => {
      const flag = "--allow-escape-sequences";
      const { body } = await this.call("GET", path).catch((error) =>
        String(error).includes(flag) ? this.call("GET", path, [flag]) : Promise.reject(error),
      );
      return body;
    });
  }

  private parse<Shape extends z.ZodType>(shape: Shape, { body }: Response): z.output<Shape> {
    try {
      return shape.parse(JSON.parse(body));
    } catch {
      return refuse("workspace_unavailable", say("forge.notUnderstood", { host: this.host, body: clip(body, 200) }));
    }
  }

  /** What has not changed costs none of the limit. */
  private async conditional(path: string): Promise<Response> {
    const key = `${this.host}/${path}`;
    const before = known.get(key);
    const flags = before ? [`--header=If-None-Match: ${before.headers.get("etag")}`] : [];
    const response = await this.retrying(() => this.call("GET", path, flags));
    if (before && response.status === 304) return before;
    if (response.headers.has("etag")) known.set(key, response);
    return response;
  }

  private call(method: string, path: string, flags: string[] = [], input = ""): Promise<Response> {
    const { host, signal } = this;
    const pace = hosts.get(host) ?? { pausedUntil: 0, lastWrite: 0 };
    hosts.set(host, pace);
    return oneAtATime(host, async () => {
      signal.throwIfAborted();
      if (Date.now() < pace.pausedUntil) throw new RateLimited(pace.pausedUntil);
      if (input) await pause(Math.max(0, pace.lastWrite + WRITE_GAP_MS - Date.now()), signal);
      const common = [
        `--hostname=${host}`,
        `--method=${method}`,
        "--include",
        "--header=Accept: application/vnd.github+json",
      ];
      const response = responseOf(await gh(["api", ...common, ...flags, path], signal, input));
      if (input) pace.lastWrite = Date.now();
      const wait = waitAfter(response);
      if (wait > 0) pace.pausedUntil = Date.now() + wait;
      const { status, body } = response;
      if (status >= 200 && status < 400) return response;
      const isLimited = wait > 0 && (status === 403 || status === 429);
      throw isLimited
        ? new RateLimited(pace.pausedUntil)
        : new ApiError(status, `${method} ${path.split("?")[0]}`, body);
    });
  }
}
