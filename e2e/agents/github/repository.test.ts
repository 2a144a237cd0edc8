import { describe, expect, test } from "vitest";
import { commitFiles, type Files, git } from "../../support/repository";
import { ghVersions } from "./install";
import { useGitHub } from "./support";

describe.each(Object.entries(ghVersions))("%s", (_, installGh) => {
  const app = useGitHub(installGh);

  test("in a fork, acts on origin and not on its upstream, and updates a pull request with no GraphQL", async () => {
    const upstream = app.hub.project("acme/notes", { "README.md": "# Notes\n" });
    const fork = app.hub.project("mei/notes", upstream);
    upstream.fileIssue({ title: "Theirs" });
    fork.fileIssue({ title: "Mine" });
    const repo = fork.clone(upstream);
    const { key: goal } = await app.owner.post("/goals", { objective: "Notes", workspace: { repo } });
    const { content } = await app.owner.post(`/goals/${goal}/issues`);
    expect(JSON.parse(content)).toMatchObject([{ title: "Mine" }]);

    for (const name of ["one", "two"]) {
      const { key } = await app.owner.post(`/goals/${goal}/cards`, { title: `Note ${name}` });
      const { landedCommit } = await app.land(key, { [`${name}.md`]: "A note\n" });
      const gate = await app.ask(goal);
      expect(gate.context).toContain("acme/notes");
      expect(await app.deliver(goal, gate)).toMatchObject({ status: "done", detail: `${fork.url}/pull/2` });
      expect(fork.pulls.map(({ body }) => body)).toEqual([expect.stringContaining(`Note ${name}`)]);
      expect(fork.headOf(fork.pulls[0])).toBe(landedCommit);
    }
    expect(app.hub.calls(/acme|graphql/)).toEqual([]);
    expect(git(upstream.bare, "branch", "--list", "loopboard/*")).toBe("");
  });

  test("from a fork, a card's pull request holds that card alone, checked as that tree, on top of what others push", async () => {
    const upstream = app.hub.project("acme/site", { "index.md": "Home\n" });
    const fork = app.hub.project("mei/site", upstream);
    upstream.writers.delete("mei");
    const maintainer = upstream.clone();
    const push = (files: Files, ...to: string[]): string => {
      const commit = commitFiles(maintainer, files);
      git(maintainer, "push", "-q", ...to);
      return commit;
    };
    const newest = push({ "news.md": "The fork lacks this\n" });
    const { key: goal } = await app.owner.post("/goals", {
      objective: "Site",
      workspace: { repo: fork.clone() },
      checks: { test: "! test -e menu.md || test -e about.md" },
      forge: { repo: "acme/site" },
    });
    const keys: string[] = [];
    for (const [name, text] of [
      ["about", "Us\n"],
      ["menu", "about\n"],
      ["about", "All of us\n"],
      ["legal", "Terms\n"],
    ]) {
      keys.push((await app.owner.post(`/goals/${goal}/cards`, { title: name })).key);
      await app.land(keys.at(-1), { [`${name}.md`]: text });
    }
    const refusal = async (card: string) =>
      (await app.owner.refused(`/goals/${goal}/deliveries`, { kind: "pull_request", card })).detail;
    expect(await refusal(keys[1])).toContain("does not pass by itself on main");
    expect(await refusal(keys[2])).toContain("conflicts in about.md");

    const gate = await app.ask(goal, keys[3]);
    expect(gate.context).toContain("The checks ran on exactly what is pushed");
    expect(await app.deliver(goal, gate)).toMatchObject({ status: "done", detail: `${upstream.url}/pull/1` });
    const [pull] = upstream.pulls;
    const changed = () => git(fork.bare, "diff", "--name-only", newest, pull.head);
    expect([pull.from, changed(), git(fork.bare, "rev-parse", `${pull.head}^`)]).toEqual([fork, "legal.md", newest]);
    expect(git(upstream.bare, "branch", "--list", "loopboard/*")).toBe("");

    git(maintainer, "pull", "-q", "--ff-only", fork.bare, pull.head);
    const theirs = push({ "privacy.md": "None\n" }, fork.bare, `HEAD:${pull.head}`);
    upstream.runCheck(pull, "links", "failure");
    upstream.comment(pull, "ada", "Looks fine so far.");
    upstream.comment(pull, "ada", "/loopboard Add the year.");
    await app.sync(goal);
    // Who may write there cannot be learnt from outside, and the failure is not of Loopboard's commit.
    expect(await app.owner.get(`/cards/${keys[3]}`)).toMatchObject({
      column: "done",
      pullRequest: { checks: "failed" },
    });
    await app.answer(await app.asked(goal, /^ada commented/), "approve");
    const { notes } = await app.owner.card(keys[3], "ready");
    expect(notes.filter(({ by }) => by === "loopboard")).toMatchObject([
      { text: expect.stringMatching(/:\nAdd the year\.$/) },
    ]);
    await app.land(keys[3], { "legal.md": "Terms of 2026\n" });
    await app.answer(await app.asked(goal, /^Push /), "deny");
    expect((await app.owner.get(`/cards/${keys[3]}`)).pullRequest.isHeld).toBe(true);

    expect((await app.deliver(goal, await app.ask(goal, keys[3]))).status).toBe("done");
    expect([changed(), git(fork.bare, "rev-parse", `${pull.head}^`)]).toEqual(["legal.md\nprivacy.md", theirs]);
    expect(pull.comments.at(-1).body).toContain(`answers this in ${upstream.headOf(pull)}`);
  });
});
