import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "../client";
import { git, makeRepository } from "../repository";
import { temporaryFolder } from "../temporary";

/** A name that never resolves. */
export const HOST = "github.example";
/** Whose token gh holds. */
export const ME = "mei";

/** One repository of the test's GitHub: a bare one on this machine, and what people have written about it. */
export class Project {
  readonly url: string;
  readonly bare: string;
  readonly issues: Json[] = [];
  readonly pulls: Json[] = [];
  readonly checkRuns: Json[] = [];
  readonly statuses: Json[] = [];
  readonly writers = new Set([ME, "ada"]);
  private numbers = 0;

  constructor(
    private readonly world: World,
    readonly name: string,
    readonly id: number,
  ) {
    this.url = `https://${HOST}/${name}`;
    this.bare = join(world.root, `${name}.git`);
  }

  /** A user's checkout, whose remotes have GitHub's addresses. */
  clone(upstream?: Project): string {
    const repo = temporaryFolder("repo");
    const redirect = `url.${this.world.root}/.insteadOf`;
    git(repo, "clone", "-q", this.bare, ".");
    git(repo, "remote", "set-url", "origin", `${this.url}.git`);
    git(repo, "config", redirect, `https://${HOST}/`);
    if (upstream) git(repo, "remote", "add", "upstream", `${upstream.url}.git`);
    return repo;
  }

  fileIssue(fields: Json): Json {
    const number = ++this.numbers;
    const id = this.world.nextId();
    const issue = { id, number, url: `${this.url}/issues/${number}`, state: "open", by: "ada", labels: [], ...fields };
    this.issues.push(issue);
    return issue;
  }

  openPull(fields: Json): Json {
    const number = ++this.numbers;
    const said = { reviews: [], reviewComments: [], comments: [] };
    const pull = {
      id: this.world.nextId(),
      number,
      url: `${this.url}/pull/${number}`,
      state: "open",
      ...said,
      ...fields,
    };
    this.pulls.push(pull);
    return pull;
  }

  branch(name: string): string {
    return git(this.bare, "for-each-ref", "--format=%(objectname)", `refs/heads/${name}`);
  }

  headOf(pull: Json): string {
    return pull.mergedHead ?? pull.from.branch(pull.head);
  }

  /** A job of GitHub Actions on the pull request's head. With no conclusion it is still running. */
  runCheck(pull: Json, name: string, conclusion: string | null, log = ""): Json {
    const run = { id: this.world.nextId(), sha: this.headOf(pull), name, conclusion, log };
    this.checkRuns.push(run);
    return run;
  }

  review(pull: Json, by: string, state: string, body = "", ...comments: Json[]): void {
    const review = this.world.nextId();
    pull.reviews.push({ id: review, by, state, body });
    for (const comment of comments) pull.reviewComments.push({ id: this.world.nextId(), review, by, ...comment });
  }

  comment(pull: Json, by: string, body: string): Json {
    pull.comments.push({ id: this.world.nextId(), by, body });
    return pull.comments.at(-1);
  }

  /** Squashes it, and closes the issues that it says it fixes. */
  merge(pull: Json): void {
    const head = this.headOf(pull);
    git(this.bare, "fetch", "-q", pull.from.bare, pull.head);
    const tree = git(this.bare, "merge-tree", "--write-tree", pull.base, head);
    const commit = git(this.bare, "commit-tree", tree, "-p", pull.base, "-m", `${pull.title} (#${pull.number})`);
    git(this.bare, "update-ref", `refs/heads/${pull.base}`, commit);
    Object.assign(pull, { state: "closed", mergedHead: head });
    for (const issue of this.issues) if (pull.body.includes(`Fixes #${issue.number}\n`)) issue.state = "closed";
  }
}

export class World {
  readonly root = temporaryFolder("remotes");
  readonly projects: Project[] = [];
  private ids = 1000;

  nextId(): number {
    return ++this.ids;
  }

  /** A user's checkout of a new repository, and the bare one that is its origin. */
  checkout(files: Record<string, string>): { repo: string; origin: string; project: Project } {
    const project = this.project("acme/calc", files);
    return { repo: project.clone(), origin: project.bare, project };
  }

  /** A repository with these files, or a fork of another. A name that is taken gets a number. */
  project(name: string, source: Record<string, string> | Project): Project {
    const free = existsSync(join(this.root, `${name}.git`)) ? `${name}${this.projects.length}` : name;
    const project = new Project(this, free, this.nextId());
    git(
      this.root,
      "clone",
      "-q",
      "--bare",
      source instanceof Project ? source.bare : makeRepository(source),
      project.bare,
    );
    this.projects.push(project);
    return project;
  }
}
