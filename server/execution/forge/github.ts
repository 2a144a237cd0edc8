import { stripVTControlCharacters } from "node:util";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { clip, clipStart } from "@/lib/core/text";
import type { Check, Issue, Reply, Repository, Standing } from "@/lib/model/forge";
import type { Proposal } from "@/lib/model/goal";
import type { Forge, FoundRemark } from "./forge";
import { Api, ApiError, hasStatus } from "./gh";

const LOG_CHARS = 6000;
const COMMENT_CHARS = 8000;
const CHECKS_KEPT = 100;
/** Failures wait for the other checks, so that one turn gets them all, but not for one that never ends. */
const STRAGGLER_MS = 20 * 60_000;
/** In a pull request's conversation, most of which asks for no change, only this calls the agent. */
const SUMMONS = /^\s*\/loopboard\b[\s:,]*/i;
const MARK = "<!-- loopboard answers ";
const markOf = (id: string): string => `${MARK}${id} -->`;

/** What a person who approves the text could not see, and what no database stores. */
const unseen = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}]|[\u{e0100}-\u{e01ef}]/gu;
const text = z
  .string()
  .nullish()
  .transform((given) =>
    stripVTControlCharacters(given ?? "")
      .replace(unseen, "")
      .trim(),
  );
const person = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? "ghost");
const address = z.url({ protocol: /^https?$/ });
const maybeAddress = address.nullable().catch(null);

const issueShape = z.object({
  id: z.number(),
  ...{ number: z.int(), html_url: address, state: z.string(), title: text, body: text, user: person },
  labels: z.array(z.union([z.string(), z.object({ name: text }).transform(({ name }) => name)])),
  pull_request: z.unknown().optional(),
});
const pullShape = z.object({
  ...{ number: z.int(), html_url: address, state: z.string(), merged_at: z.string().nullable() },
  head: z.object({ sha: z.string() }),
  mergeable: z.boolean().nullish(),
});
const commentShape = z.object({ id: z.number(), html_url: address, body: text, user: person });
type Comment = z.output<typeof commentShape>;
const reviewShape = commentShape.extend({ state: z.string() });
const reviewCommentShape = commentShape.extend({
  path: text,
  line: z.number().nullish(),
  in_reply_to_id: z.number().nullish(),
  pull_request_review_id: z.number().nullish(),
});
const runShape = z.object({
  ...{ id: z.number(), name: text, html_url: maybeAddress, conclusion: z.string().nullable() },
  completed_at: z.string().nullable(),
  output: z.object({ title: text, summary: text, text }),
  app: z.object({ slug: z.string().optional() }).nullable(),
});
const statusShape = z.object({
  context: text,
  state: z.string(),
  description: text,
  target_url: maybeAddress,
  updated_at: z.string(),
});
const annotationShape = z.object({ path: text, start_line: z.number(), message: text });

const statuses: Record<string, Check["status"]> = {
  ...{ success: "passed", neutral: "passed", skipped: "passed", pending: "pending" },
  ...{ failure: "failed", error: "failed", timed_out: "failed" },
};
const urgency: Check["status"][] = ["failed", "pending", "stopped", "passed"];

const issueOf = ({ id, number, html_url, title, body, labels, user, state }: z.output<typeof issueShape>): Issue => ({
  id: `${new URL(html_url).host}/${id}`,
  ...{ number, url: html_url, title: title.replace(/\s+/g, " ") || `#${number}`, body, labels },
  author: user,
  isOpen: state === "open",
});

/** A job's log goes on with its clean-up, long after the step that failed. */
function endOfFailure(log: string): string {
  const end = log.indexOf("\n", log.lastIndexOf("##[error]"));
  const upToError = log.includes("##[error]") && end > 0 ? log.slice(0, end) : log;
  return text.parse(upToError.slice(-20 * LOG_CHARS).replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /gm, ""));
}

const unlessDenied = (error: unknown): null | Promise<never> =>
  hasStatus(error, 403, 404) ? null : Promise.reject(error);

const writers = new LRUCache<string, boolean>({ max: 5000, ttl: 10 * 60_000 });

export class GitHub implements Forge {
  private readonly api: Api;
  private readonly root: string;

  constructor(
    private readonly repo: Repository,
    private readonly redact: (text: string) => string,
    signal: AbortSignal,
  ) {
    this.api = new Api(repo.host, signal);
    this.root = `repos/${repo.name}`;
  }

  async issues(label?: string): Promise<Issue[]> {
    // In this order a new issue changes only the last page.
    const query = new URLSearchParams({
      state: "open",
      sort: "created",
      direction: "asc",
      ...(label && { labels: label }),
    });
    const found = await this.api.list(`${this.root}/issues?${query}`, z.array(issueShape));
    return [...new Map(found.filter((one) => !one.pull_request).map((one) => [one.number, issueOf(one)])).values()];
  }

  async issue(number: number): Promise<Issue | null> {
    const found = await this.api
      .get(`${this.root}/issues/${number}`, issueShape)
      .catch((error) => (hasStatus(error, 404, 410) ? null : Promise.reject(error)));
    return found && issueOf(found);
  }

  /** An author's association will not do: an organisation's member may have no more than anyone. */
  async mayWrite(login: string): Promise<boolean> {
    const key = `${this.repo.host}/${this.root}/${login}`;
    const may = writers.get(key) ?? (await this.askWhetherWrites(login));
    writers.set(key, may, { noUpdateTTL: true });
    return may;
  }

  private async askWhetherWrites(login: string): Promise<boolean> {
    const path = `${this.root}/collaborators/${encodeURIComponent(login)}/permission`;
    const access = await this.api.get(path, z.object({ permission: z.string() })).catch(unlessDenied);
    if (access) return ["admin", "write"].includes(access.permission);
    // Only those who may write can ask that. Anyone else is sure of the owner, and of themselves.
    if (this.repo.name.toLowerCase().startsWith(`${login.toLowerCase()}/`)) return true;
    return login === (await this.ownLogin());
  }

  /** An app's token has none that it may ask for. */
  private async ownLogin(): Promise<string | undefined> {
    return (await this.api.get("user", z.object({ login: z.string() })).catch(unlessDenied))?.login;
  }

  /** Anyone can type a mark, so it counts only from our own login. An app posts as a bot, which no person can. */
  private async ownReplies(comments: Comment[], mark: string): Promise<Comment[]> {
    const marked = comments.filter(({ body }) => body.includes(mark));
    const login = marked.length > 0 && (await this.ownLogin());
    return marked.filter(({ user }) => (login ? user === login : user.endsWith("[bot]")));
  }

  propose({ from, branch, base, title }: Proposal, body: string): Promise<{ number: number; url: string }> {
    const [owner, name] = from.name.split("/");
    const head = `${owner}:${branch}`;
    // An organisation may hold a repository and its fork.
    const isSibling = from.name !== this.repo.name && this.repo.name.startsWith(`${owner}/`);
    const pulls = `${this.root}/pulls`;
    return this.api.retrying(async () => {
      const [open] = await this.api.list(
        `${pulls}?${new URLSearchParams({ state: "open", head })}`,
        z.array(pullShape),
      );
      const { number, html_url: url } = open
        ? await this.api.send("PATCH", `${pulls}/${open.number}`, { body }, pullShape)
        : await this.api.send(
            "POST",
            pulls,
            { title, body, head, base, ...(isSibling && { head_repo: name }) },
            pullShape,
          );
      return { number, url };
    });
  }

  async pullRequest(number: number): Promise<{ standing: Partial<Standing>; remarks: FoundRemark[] }> {
    const pull = await this.api.get(`${this.root}/pulls/${number}`, pullShape);
    if (pull.state !== "open")
      return { standing: { state: pull.merged_at ? "merged" : "closed", conflicts: false }, remarks: [] };
    const { checks, failures } = await this.checksOf(pull.head.sha, pull.html_url);
    const { reviews, comments } = await this.reviewsOf(number);
    const standing = {
      state: "open",
      head: pull.head.sha,
      conflicts: pull.mergeable === false,
      checks,
      reviews,
    } as const;
    return { standing, remarks: [...failures, ...comments] };
  }

  private async checksOf(commit: string, pullUrl: string): Promise<{ checks: Check[]; failures: FoundRemark[] }> {
    const runs = await this.api.list(
      `${this.root}/commits/${commit}/check-runs`,
      z.object({ check_runs: z.array(runShape) }).transform(({ check_runs }) => check_runs),
    );
    const posted = await this.api.list(
      `${this.root}/commits/${commit}/status`,
      z.object({ statuses: z.array(statusShape) }).transform((combined) => combined.statuses),
    );
    const all = [
      ...runs.map((run) => ({
        name: run.name,
        state: run.conclusion,
        url: run.html_url,
        at: run.completed_at,
        log: () => this.logOf(run),
      })),
      ...posted.map((one) => ({
        name: one.context,
        state: one.state,
        url: one.target_url,
        at: one.updated_at,
        log: async () => one.description,
      })),
    ]
      .map((check) => ({ ...check, status: statuses[check.state ?? "pending"] ?? "stopped" }))
      .sort((a, b) => urgency.indexOf(a.status) - urgency.indexOf(b.status) || a.name.localeCompare(b.name))
      .slice(0, CHECKS_KEPT);
    const failed = all.filter(({ status }) => status === "failed");
    const isDue =
      !all.some(({ status }) => status === "pending") ||
      failed.some(({ at }) => Date.now() - Date.parse(at ?? "") > STRAGGLER_MS);
    const failures = (isDue ? failed : []).map(
      ({ name, url, log }): FoundRemark => ({
        ...{ id: `check/${commit}/${name}`, kind: "check", by: name, url: url ?? pullUrl },
        text: async () => clipStart(this.redact(await log()), LOG_CHARS),
      }),
    );
    // One workflow may run for the push and for the pull request.
    const unique = failures.filter(({ id }, at) => failures.findIndex((other) => other.id === id) === at);
    return { checks: all.map(({ name, status, url }) => ({ name, status, url })), failures: unique };
  }

  /** The job's own log where there is one to be had, and otherwise what the check reported. */
  private async logOf({ id, app, output }: z.output<typeof runShape>): Promise<string> {
    const orNothing = (error: unknown): "" | Promise<never> => (error instanceof ApiError ? "" : Promise.reject(error));
    const log =
      app?.slug === "github-actions" && (await this.api.text(`${this.root}/actions/jobs/${id}/logs`).catch(orNothing));
    if (log) return endOfFailure(log);
    const notes = await this.api
      .list(`${this.root}/check-runs/${id}/annotations`, z.array(annotationShape))
      .catch(orNothing);
    const lines = (notes || []).map(({ path, start_line, message }) => `${path}:${start_line}: ${message}`);
    return [output.title, output.summary, output.text, ...lines].filter(Boolean).join("\n");
  }

  private async reviewsOf(number: number): Promise<{ reviews: Standing["reviews"]; comments: FoundRemark[] }> {
    // Comments are read first, so that the review of each is known.
    const inline = await this.api.list(`${this.root}/pulls/${number}/comments`, z.array(reviewCommentShape));
    const reviews = await this.api.list(`${this.root}/pulls/${number}/reviews`, z.array(reviewShape));
    const talk = await this.api.list(`${this.root}/issues/${number}/comments`, z.array(commentShape));
    const own = await this.ownReplies(inline, MARK);
    const drafts = new Set<unknown>(reviews.flatMap(({ id, state }) => (state === "PENDING" ? id : [])));
    const remark = (kind: string, { id, user, html_url, body }: Comment): FoundRemark => ({
      ...{ id: `${kind}/${id}`, kind: "review", by: user, url: html_url },
      text: async () => clip(this.redact(body.replace(SUMMONS, "")), COMMENT_CHARS),
    });
    const comments = [
      ...reviews
        .filter(({ state, body }) => body && ["CHANGES_REQUESTED", "COMMENTED"].includes(state))
        .map((one) => remark("review", one)),
      ...inline
        .filter((one) => !own.includes(one) && !drafts.has(one.pull_request_review_id))
        .map((one) => ({
          ...remark("line", one),
          path: one.path,
          line: one.line ?? undefined,
          thread: one.in_reply_to_id ?? one.id,
        })),
      ...talk.filter(({ body }) => SUMMONS.test(body)).map((one) => remark("comment", one)),
    ];
    const latest = new Map(
      reviews
        .filter(({ state }) => state !== "COMMENTED" && state !== "PENDING")
        .map(({ user, state }) => [user, state]),
    );
    const verdicts = [...latest].flatMap(([by, state]): Standing["reviews"] =>
      state === "DISMISSED" ? [] : [{ by, verdict: state === "APPROVED" ? "approved" : "changes_requested" }],
    );
    return { reviews: verdicts, comments };
  }

  /** Each reply carries a mark, by which it is found again after a crash or a lost answer. */
  reply(number: number, { id, thread, text: said }: Reply): Promise<void> {
    const comments = `${this.root}/${thread ? "pulls" : "issues"}/${number}/comments`;
    return this.api.retrying(async () => {
      const there = await this.api.list(comments, z.array(commentShape));
      const isDeleted = thread && !there.some((comment) => comment.id === thread);
      if (isDeleted || (await this.ownReplies(there, markOf(id))).length > 0) return;
      await this.api.send(
        "POST",
        thread ? `${comments}/${thread}/replies` : comments,
        { body: `${said}\n\n${markOf(id)}` },
        commentShape,
      );
    });
  }
}
