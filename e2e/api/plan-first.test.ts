import { expect, test } from "vitest";
import { adding, project, work } from "../data/support";
import { useServer } from "../support/fixture";
import { git, makeRepository, writeFiles } from "../support/repository";

const app = useServer();

function plannedGoal(fields = {}) {
  const { files, ...rest } = project;
  const workspace = { repo: makeRepository({ ...files, ".gitignore": "build/\n" }) };
  return app.goal({ workspace, ...rest, planFirst: true, ...fields }, "Add two");
}

test("nothing that a planning turn left, in any way, is there when the work starts, and the edited plan is", async () => {
  const { key, goal } = await plannedGoal();
  await app.server.addAgent(
    "eager",
    `if grep -q '"planning":true' "$LOOPBOARD_PACKET"; then
      echo spoilt >> words.txt; echo early > early.txt; git add -A; git -c user.name=a -c user.email=a@b commit -qm Early
      mkdir -p build; echo stale > build/out; echo hidden.txt >> .gitignore; echo early > hidden.txt
      echo "Plan $LOOPBOARD_FENCE: add three."
    else
      grep -q 'Add two, not three' && ! grep -q 'add three' "$LOOPBOARD_PACKET" && [ ! -e build ] || exit 1
      echo two > two.txt; echo 'grep -q two two.txt' > tests/two.sh
    fi`,
  );
  await app.owner.post(`/cards/${key}/claim`, { agent: "eager" });
  const [first] = (await app.owner.card(key, "gated")).gates;
  expect(await app.owner.get(`/gates/${first}`)).toMatchObject({ isPlan: true, context: "Plan 1: add three." });
  await app.owner.post(`/gates/${first}/answer`, { option: "reject", text: "Think again." });

  const again = await app.owner.card(key, ({ plan }) => plan.text.startsWith("Plan 2"));
  expect(again).toMatchObject({ column: "gated", work: null, heldBack: [], verdict: null });
  await app.owner.post(`/gates/${again.gates[0]}/answer`, { option: "edit", text: "Add two, not three." });
  expect(await app.owner.card(key, "done")).toMatchObject({
    grade: "proven",
    failures: 0,
    heldBack: [],
    plan: { text: "Add two, not three.", agent: "eager", approvedBy: "owner", edited: true },
  });
  expect(git(goal.repository, "diff", "--name-only", "main", goal.branch)).toBe("tests/two.sh\ntwo.txt");
});

test("an outside agent cannot land its planning turn by naming its commit", async () => {
  const { key } = await plannedGoal();
  const desk = await app.server.addAgent("desk");
  const { lease, packet, workspace } = await desk.post(`/cards/${key}/claim`);
  expect([lease.planning, packet.planning]).toEqual([true, true]);
  writeFiles(workspace.path, adding("early"));
  git(workspace.path, "add", "-A");
  git(workspace.path, "commit", "-qm", "Early");
  const commit = git(workspace.path, "rev-parse", "HEAD");
  const done = { fence: lease.fence, summary: "Add two.", commit, continuation: { type: "done" } };
  const { gates } = await desk.post(`/cards/${key}/writeback`, done);
  await app.owner.post(`/gates/${gates[0]}/answer`, { option: "approve" });

  await work(desk, key, adding("two"));
  expect((await app.owner.card(key, "done")).verdict.files).toEqual(["tests/two.sh", "two.txt"]);
});
