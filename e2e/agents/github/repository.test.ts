import { describe, expect, test } from "vitest";
import { git } from "../../support/repository";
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
});
