import { describe, expect, test } from "vitest";
import { eventually, type Json } from "../../support/client";
import { failure } from "../../support/github/routes";
import { badGateway } from "../../support/github/server";
import { agentThatWrites, calculator, git } from "../../support/repository";
import { ghVersions } from "./install";
import { useGitHub } from "./support";

const says = (summary: string) => ({ ...calculator.done, summary });
const withSource = (text: string, summary: string): string => agentThatWrites({ "src/add.js": text }, says(summary));

/** It does what its prompt asks for last, so it fails unless the log and the comment reach it. */
const agent = `prompt=$(cat); case $prompt in
  *"src/add.js:2:"*"Call them left and right"*) ${withSource("// Sums.\nexport const add = (left, right) => left + right;\n", "Renamed them, @ada.")} ;;
  *"add.js lacks a header"*) ${withSource("// Sums.\nexport const add = (a, b) => a + b;\n", "Added the header.")} ;;
  *"2 + 3 gives -1"*) ${agentThatWrites(calculator.fix, calculator.done)} ;;
esac`;

const log = [
  ...Array.from({ length: 2000 }, (_, line) => `installing package ${line}`),
  "\x1b[31madd.js lacks a header\x1b[0m",
  "##[error]Process completed with exit code 1.",
  ...Array.from({ length: 500 }, () => "Post job cleanup."),
].map((line) => `2026-01-01T00:00:00.0000000Z ${line}\n`);

describe.each(Object.entries(ghVersions))("%s", (_, installGh) => {
  const app = useGitHub(installGh);

  test("an issue among 250 becomes a merged pull request, through a failed check, a review, a rate limit, 502s and restarts", async () => {
    const { hub } = app;
    const { repo, project } = hub.checkout(calculator.files);
    for (let number = 1; number < 250; number++) project.fileIssue({ title: `Wish ${number}`, labels: ["agent"] });
    const issue = project.fileIssue({ title: "Sums are wrong", body: "2 + 3 gives -1", labels: ["agent", "bug"] });
    project.fileIssue({ title: "Not for agents" });
    await app.server.addAgent("mender", agent);

    // The second page meets an outage, and the third finds the limit used up by someone else.
    const reset = Math.ceil(Date.now() / 1000) + 3600;
    const limited = () => {
      hub.limit = { remaining: 0, reset: Math.ceil(Date.now() / 1000) + 3 };
      const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${hub.limit.reset}` };
      return { ...failure(403, "API rate limit exceeded for user ID 1."), headers };
    };
    hub.limit = { remaining: 5000, reset };
    hub.faults.push({ when: /&page=2/, reply: badGateway }, { when: /&page=3/, reply: limited });
    const { key: goal } = await app.owner.post("/goals", {
      objective: "Sums",
      workspace: { repo },
      checks: calculator.quickChecks,
      forge: { label: "agent", everySeconds: 2 },
    });
    const cards = async (): Promise<Json[]> => (await app.owner.get(`/goals/${goal}/cards?limit=1000`)).items;
    const key = (await eventually(cards, ({ length }) => length === 250)).find(({ link }) => link === issue.url).key;
    expect(hub.exchanges.filter(({ status }) => status === 403)).toHaveLength(1);
    const { items: history } = await app.owner.get(`/goals/${goal}/events?limit=1000`);
    expect(history.filter(({ text }: Json) => /rate limit is used up/.test(text))).toHaveLength(1);
    const { remaining } = hub.limit;
    await app.sync(goal);
    expect(hub.limit.remaining).toBe(remaining);

    const work = async (): Promise<Json> => {
      await app.owner.card(key, "ready");
      await app.owner.post(`/cards/${key}/claim`, { agent: "mender" });
      const card = await app.owner.card(key, ({ column }) => !["running", "verifying"].includes(column));
      expect(card).toMatchObject({ kind: "fix", column: "done", grade: "proven", failures: 0 });
      return card;
    };
    await work();
    hub.faults.push({ when: /^POST .*pulls$/, after: true, reply: badGateway });
    expect(await app.deliver(goal, await app.ask(goal, key))).toMatchObject({
      status: "done",
      detail: `${project.url}/pull/252`,
    });
    const [pull] = project.pulls;
    const source = () => git(project.bare, "show", `${pull.head}:src/add.js`);

    project.runCheck(pull, "style", "failure", log.join(""));
    project.runCheck(pull, "test", null);
    await app.owner.card(key, ({ pullRequest }) => pullRequest.checks === "failed");
    expect((await app.owner.get(`/cards/${key}`)).column).toBe("done");
    project.runCheck(pull, "test", "success");
    await app.owner.card(key, "ready");
    const { lastFailure } = await app.owner.get(`/cards/${key}/packet`);
    expect(lastFailure).toMatch(/\nadd.js lacks a header\n##\[error\]Process completed with exit code 1\.$/);
    app.server = await app.server.restart("SIGKILL");
    await work();
    const push = await app.asked(goal, /^Push .* to pull request #252/);
    expect(source()).not.toContain("// Sums.");
    expect((await app.deliver(goal, push)).status).toBe("done");
    expect(source()).toContain("// Sums.");

    project.runCheck(pull, "style", "success");
    project.review(pull, "ada", "CHANGES_REQUESTED", "", {
      path: "src/add.js",
      line: 2,
      body: "Call them left and right.",
    });
    expect((await app.owner.card(key, "ready")).pullRequest).toMatchObject({ review: "changes_requested" });
    await work();
    // The reply is posted, and the server dies before it hears so.
    hub.faults.push({ when: /^POST .*replies$/, after: true, reply: () => null });
    await app.answer(await app.asked(goal, /^Push /), "approve");
    await eventually(() => pull.reviewComments.length === 2);
    app.server = await app.server.restart("SIGKILL");
    expect((await app.outcome(goal)).status).toBe("done");
    expect(source()).toContain("left + right");
    expect(pull.reviewComments[1]).toMatchObject({
      inReplyTo: pull.reviewComments[0].id,
      body: expect.stringContaining(`answers this in ${project.headOf(pull)}.\n\n\` Renamed them, @ada. \``),
    });

    project.review(pull, "ada", "APPROVED", "Thanks!");
    await app.owner.card(key, ({ pullRequest }) => pullRequest.review === "approved");
    project.merge(pull);
    await app.owner.card(key, ({ pullRequest }) => pullRequest.state === "merged");
    expect(await app.sync(goal)).toEqual({ label: "agent", issues: 249, openPullRequests: 0, trouble: null });
    expect(await app.owner.get(`/cards/${key}`)).toMatchObject({ column: "done", grade: "proven" });
    expect(await cards()).toHaveLength(250);
    expect(await app.owner.get(`/goals/${goal}`)).toMatchObject({ openGates: 0, spend: { turns: 3 } });
    expect(hub.calls(/^POST/).map(({ url }) => url.split("/").at(-1))).toEqual(["pulls", "replies"]);
    expect(hub.faults).toEqual([]);
  }, 240_000);
});
