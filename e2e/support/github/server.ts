import { hash } from "node:crypto";
import { chmodSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Json } from "../client";
import { writeFiles } from "../repository";
import { temporaryFolder } from "../temporary";
import { failure, notFound, type Reply, routes } from "./routes";
import { HOST, World } from "./world";

const TOKEN = "dummy-token-for-the-test-github";
const API = "/api/v3";

export interface Exchange {
  method: string;
  /** With its query, and without the API's root. */
  url: string;
  body: string;
  at: number;
  status?: number;
}

/** Throws where a call or its reply is not as GitHub describes it, and returns the reply's body with all its fields. */
export type Conform = (route: string, call: { query: object; body: Json }, status: number, body: Json) => Json;

export interface Fault {
  when: RegExp;
  /** `after`: the call takes effect, and its reply is lost. */
  after?: boolean;
  /** Null never answers. */
  reply(): Reply | null;
}

export const badGateway = (): Reply => ({ status: 502, body: "<h1>Bad Gateway</h1>" });

/** For machines with no gh: `gh api`, as far as Loopboard uses it. */
const standIn = (socketPath: string): string => `#!/usr/bin/env node
if (process.argv[2] !== "api") process.exit(1);
const string = { type: "string" };
const { values, positionals: [, path] } = require("node:util").parseArgs({
  allowPositionals: true,
  options: { hostname: string, method: string, input: string, include: { type: "boolean" }, header: { ...string, multiple: true } },
});
const headers = Object.fromEntries([["authorization", "token " + process.env.GH_ENTERPRISE_TOKEN], ...values.header.map((line) => line.split(": "))]);
const send = (host, path) => process.stdin.pipe(require("node:http").request(
  { socketPath: ${JSON.stringify(socketPath)}, method: values.method, path, headers: { ...headers, host } },
  (reply) => {
    if (reply.statusCode === 302) return send("logs.example", new URL(reply.resume().headers.location).pathname).end();
    process.exitCode = reply.statusCode < 300 ? 0 : 1;
    const lines = Object.entries(reply.headers).map((pair) => pair.join(": ") + "\\r\\n");
    process.stdout.write("HTTP/1.1 " + reply.statusCode + " " + reply.statusMessage + "\\n" + lines.join("") + "\\r\\n");
    reply.pipe(process.stdout);
  },
));
send(values.hostname, "${API}/" + path);
`;

function matchRoute(method: string, path: string): { route: string; path: Record<string, string> } | undefined {
  for (const route of Object.keys(routes)) {
    const found = new RegExp(`^${route.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`).exec(`${method} ${path}`);
    const parts = Object.entries(found?.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]);
    if (found) return { route, path: Object.fromEntries(parts) };
  }
}

/**
 * GitHub's REST API, with its pages, ETags and rate limit. It listens on a socket file, to which gh's
 * `http_unix_socket` sends every request, whatever its host, so that none can leave this machine.
 */
export class GitHub extends World {
  readonly exchanges: Exchange[] = [];
  /** Each is met once. */
  readonly faults: Fault[] = [];
  /** What the real one would not have taken, or would not have said. */
  readonly violations: string[] = [];
  limit = { remaining: 5000, reset: 0 };
  /** All that a server needs in its environment. */
  readonly env: Record<string, string>;

  constructor(private readonly options: { gh?: string; conform?: Conform } = {}) {
    super();
    const HOME = temporaryFolder("home");
    const [socket, bin] = [join(HOME, "api.sock"), join(HOME, "bin")];
    writeFiles(HOME, {
      ".config/gh/config.yml": `http_unix_socket: ${socket}\n`,
      ".gitconfig": `[url "${this.root}/"]\n\tinsteadOf = https://${HOST}/\n`,
      "bin/gh": options.gh ? `#!/bin/sh\nexec '${options.gh}' "$@"\n` : standIn(socket),
      "bin/package.json": "{}",
    });
    chmodSync(join(bin, "gh"), 0o755);
    const PATH = `${bin}:${dirname(process.execPath)}:/usr/bin:/bin`;
    this.env = { HOME, PATH, GH_HOST: HOST, GH_ENTERPRISE_TOKEN: TOKEN };
    const server = createServer(async (request, response) => {
      const reply = await this.answer(request).catch((error) => {
        this.violations.push(`${request.method} ${request.url}: ${error.message}`);
        return failure(400, error.message);
      });
      if (!reply) return;
      const isText = typeof reply.body === "string";
      const type = `${isText ? "text/plain" : "application/json"}; charset=utf-8`;
      response.writeHead(reply.status ?? 200, { "content-type": type, ...reply.headers });
      response.end(isText ? reply.body : JSON.stringify(reply.body));
    });
    server.listen(socket).unref();
  }

  /** Those of the calls so far whose method and address fit. */
  calls(pattern: RegExp): Exchange[] {
    return this.exchanges.filter(({ method, url }) => pattern.test(`${method} ${url}`));
  }

  private async answer(request: IncomingMessage): Promise<Reply | null> {
    const { method = "", headers } = request;
    const url = (request.url ?? "").replace(API, "");
    const exchange: Exchange = { method, url, body: await text(request), at: Date.now() };
    this.exchanges.push(exchange);
    if (headers.host === "logs.example")
      return { body: this.projects.flatMap(({ checkRuns }) => checkRuns).find(({ id }) => url === `/${id}`).log };
    if (headers.host !== HOST) throw new Error(`It was meant for ${headers.host}.`);
    if (headers.authorization !== `token ${TOKEN}`) return failure(401, "Bad credentials");
    const at = this.faults.findIndex(({ when }) => when.test(`${method} ${url}`));
    const [fault] = at < 0 ? [] : this.faults.splice(at, 1);
    if (fault?.after) this.serve(exchange);
    const reply = fault ? fault.reply() : this.metered(exchange, headers["if-none-match"]);
    exchange.status = reply ? (reply.status ?? 200) : undefined;
    return reply;
  }

  /** What has not changed costs nothing. */
  private metered(exchange: Exchange, known?: string): Reply {
    const { limit } = this;
    if (Date.now() >= limit.reset * 1000)
      Object.assign(limit, { remaining: 5000, reset: Math.ceil(Date.now() / 1000) + 3600 });
    const meter = () => ({ "x-ratelimit-remaining": `${limit.remaining}`, "x-ratelimit-reset": `${limit.reset}` });
    if (limit.remaining === 0) return { ...failure(403, "API rate limit exceeded for user ID 1."), headers: meter() };
    const reply = this.serve(exchange);
    const etag = `W/"${hash("sha1", JSON.stringify(reply.body ?? ""))}"`;
    if (etag === known) return { status: 304, headers: { etag, ...meter() } };
    limit.remaining--;
    return { ...reply, headers: { ...(!reply.status && { etag }), ...reply.headers, ...meter() } };
  }

  private serve({ method, url, body: sent }: Exchange): Reply {
    const { pathname, searchParams } = new URL(url, `https://${HOST}`);
    // Links to further pages name a repository by its id.
    const nameOf = (_: string, id: string): string => `/repos/${this.projects.find((one) => `${one.id}` === id)?.name}`;
    const found = matchRoute(method, pathname.replace(/^\/repositories\/(\d+)/, nameOf));
    if (!found) throw new Error(`Only the REST API is served, and not ${sent.slice(0, 300)}`);
    const { route, path } = found;
    const project = this.projects.find(({ name }) => name === `${path.owner}/${path.repo}`);
    if (path.repo && !project) return notFound;
    const call = {
      world: this,
      project,
      path,
      query: Object.fromEntries(searchParams),
      body: sent && JSON.parse(sent),
    };
    const reply = routes[route](call);
    const list = reply.paged ? reply.body[reply.paged] : reply.body;
    if (Array.isArray(list)) {
      const [page, size] = [Number(call.query.page ?? 1), Math.min(100, Number(call.query.per_page ?? 30))];
      const items = list.slice((page - 1) * size, page * size);
      reply.body = reply.paged ? { ...reply.body, [reply.paged]: items } : items;
      searchParams.set("page", `${page + 1}`);
      const next = pathname.replace(/^\/repos\/[^/]+\/[^/]+/, `/repositories/${project.id}`);
      if (page * size < list.length)
        reply.headers = { link: `<https://${HOST}${API}${next}?${searchParams}>; rel="next"` };
    }
    const { conform } = this.options;
    return conform ? { ...reply, body: conform(route, call, reply.status ?? 200, reply.body) } : reply;
  }
}
