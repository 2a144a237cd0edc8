import type { Json } from "../client";
import { ME, type Project, type World } from "./world";

export interface Call {
  world: World;
  project: Project;
  path: Record<string, string>;
  query: Record<string, string>;
  body: Json;
}

/** A body that is a list, or has one under `paged`, is sent in pages. */
export interface Reply {
  status?: number;
  body?: Json;
  paged?: string;
  headers?: Record<string, string>;
}

export const failure = (status: number, message: string): Reply => ({ status, body: { message } });
export const notFound = failure(404, "Not Found");
const invalid = (error: object): Reply => ({
  status: 422,
  body: { message: "Validation Failed", errors: [{ resource: "PullRequest", ...error }] },
});

/** Everyone is in the organisation, which says nothing of what they may do. */
const author = ({ by }: Json) => ({ user: { login: by }, author_association: "MEMBER" });

const issueOf = (issue: Json) => ({
  ...author(issue),
  id: issue.id,
  number: issue.number,
  html_url: issue.url,
  state: issue.state,
  title: issue.title,
  body: issue.body ?? null,
  labels: (issue.labels ?? []).map((name: string) => ({ name })),
  ...(issue.head && { pull_request: { html_url: issue.url } }),
});

const pullOf = (project: Project, pull: Json) => ({
  number: pull.number,
  html_url: pull.url,
  state: pull.state,
  title: pull.title,
  body: pull.body,
  merged_at: pull.mergedHead ? "2026-01-02T03:04:05Z" : null,
  head: { ref: pull.head, sha: project.headOf(pull), repo: { full_name: pull.from.name } },
  base: { ref: pull.base },
});

const reviewCommentOf = (pull: Json, comment: Json) => ({
  ...author(comment),
  id: comment.id,
  html_url: `${pull.url}#discussion_r${comment.id}`,
  pull_request_review_id: comment.review,
  in_reply_to_id: comment.inReplyTo,
  path: comment.path,
  line: comment.line,
  body: comment.body,
});

const commentOf = (pull: Json, comment: Json) => ({
  ...author(comment),
  id: comment.id,
  html_url: `${pull.url}#issuecomment-${comment.id}`,
  body: comment.body,
});

const ofPull =
  (reply: (pull: Json, call: Call) => Reply) =>
  (call: Call): Reply => {
    const pull = call.project.pulls.find(
      ({ number }) => `${number}` === (call.path.pull_number ?? call.path.issue_number),
    );
    return pull ? reply(pull, call) : notFound;
  };

function createPull({ world, project, body }: Call): Reply {
  const [owner, head] = body.head.includes(":") ? body.head.split(":") : [project.name.split("/")[0], body.head];
  const from = [project, ...world.projects].find((one) => one.name.startsWith(`${owner}/`) && one.branch(head));
  if (!from) return invalid({ field: "head", code: "invalid" });
  if (!project.branch(body.base)) return invalid({ field: "base", code: "invalid" });
  if (project.pulls.some((pull) => pull.state === "open" && pull.from === from && pull.head === head))
    return invalid({ code: "custom", message: `A pull request already exists for ${owner}:${head}.` });
  return { status: 201, body: pullOf(project, project.openPull({ ...body, by: ME, from, head })) };
}

const repo = "/repos/{owner}/{repo}";

/** By the method and path that GitHub's description gives them. */
export const routes: Record<string, (call: Call) => Reply> = {
  [`GET ${repo}/issues`]({ project, query: { state = "open", labels, direction } }) {
    const found = [...project.issues, ...project.pulls]
      .filter((issue) => !issue.deleted && (state === "all" || issue.state === state))
      .filter((issue) => !labels || labels.split(",").every((label) => issue.labels?.includes(label)))
      .sort((a, b) => a.number - b.number);
    return { body: (direction === "asc" ? found : found.reverse()).map(issueOf) };
  },
  [`GET ${repo}/issues/{issue_number}`]({ project, path }) {
    const issue = project.issues.find(({ number }) => `${number}` === path.issue_number);
    if (!issue) return notFound;
    return issue.deleted ? failure(410, "This issue was deleted") : { body: issueOf(issue) };
  },
  [`GET ${repo}/collaborators/{username}/permission`]({ project: { writers }, path }) {
    if (!writers.has(ME)) return failure(403, "Must have push access to view collaborator permission.");
    return { body: { permission: writers.has(path.username ?? "") ? "write" : "read" } };
  },
  "GET /user": () => ({ body: { login: ME } }),

  [`GET ${repo}/pulls`]({ project, query: { state = "open", head } }) {
    // GitHub ignores a head that lacks its owner.
    const fits = (pull: Json): boolean =>
      !head?.includes(":") || head === `${pull.from.name.split("/")[0]}:${pull.head}`;
    return {
      body: project.pulls.filter((pull) => pull.state === state && fits(pull)).map((pull) => pullOf(project, pull)),
    };
  },
  [`POST ${repo}/pulls`]: createPull,
  [`GET ${repo}/pulls/{pull_number}`]: ofPull((pull, { project }) => ({
    body: { ...pullOf(project, pull), mergeable: !pull.conflicts },
  })),
  [`PATCH ${repo}/pulls/{pull_number}`]: ofPull((pull, { project, body }) => ({
    body: pullOf(project, Object.assign(pull, body)),
  })),
  [`GET ${repo}/pulls/{pull_number}/reviews`]: ofPull((pull) => ({
    body: pull.reviews.map(({ id, state, body, by }: Json) => ({
      ...author({ by }),
      ...{ id, state, body, html_url: `${pull.url}#pullrequestreview-${id}` },
    })),
  })),
  [`GET ${repo}/pulls/{pull_number}/comments`]: ofPull((pull) => ({
    body: pull.reviewComments.map((comment: Json) => reviewCommentOf(pull, comment)),
  })),
  [`POST ${repo}/pulls/{pull_number}/comments/{comment_id}/replies`]: ofPull((pull, { project, path, body }) => {
    const first = pull.reviewComments.find(({ id, inReplyTo }: Json) => `${id}` === path.comment_id && !inReplyTo);
    if (!first) return notFound;
    project.review(pull, ME, "COMMENTED", "", { path: first.path, inReplyTo: first.id, body: body.body });
    return { status: 201, body: reviewCommentOf(pull, pull.reviewComments.at(-1)) };
  }),
  [`GET ${repo}/issues/{issue_number}/comments`]: ofPull((pull) => ({
    body: pull.comments.map((comment: Json) => commentOf(pull, comment)),
  })),
  [`POST ${repo}/issues/{issue_number}/comments`]: ofPull((pull, { project, body }) => ({
    status: 201,
    body: commentOf(pull, project.comment(pull, ME, body.body)),
  })),

  [`GET ${repo}/commits/{ref}/check-runs`]({ project, path }) {
    const latest = new Map(project.checkRuns.filter(({ sha }) => sha === path.ref).map((run) => [run.name, run]));
    const runs = [...latest.values()].map(({ id, name, conclusion }) => ({
      ...{ id, name, conclusion, html_url: `${project.url}/actions/runs/1/job/${id}` },
      status: conclusion ? "completed" : "in_progress",
      completed_at: conclusion && "2099-01-01T00:00:00Z",
      output: { title: null, summary: null, text: null },
      app: { slug: "github-actions" },
    }));
    return { body: { total_count: runs.length, check_runs: runs }, paged: "check_runs" };
  },
  [`GET ${repo}/commits/{ref}/status`]({ project, path }) {
    const statuses = project.statuses.filter(({ sha }) => sha === path.ref).map(({ sha: _, ...status }) => status);
    return { body: { total_count: statuses.length, statuses }, paged: "statuses" };
  },
  [`GET ${repo}/check-runs/{check_run_id}/annotations`]: () => ({
    body: [
      { path: ".github", start_line: 1, annotation_level: "failure", message: "Process completed with exit code 1." },
    ],
  }),
  [`GET ${repo}/actions/jobs/{job_id}/logs`]({ project, path }) {
    const run = project.checkRuns.find(({ id }) => `${id}` === path.job_id);
    return run?.log ? { status: 302, headers: { location: `https://logs.example/${run.id}` } } : notFound;
  },
};
