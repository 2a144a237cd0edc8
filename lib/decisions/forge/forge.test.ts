import { describe, expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { typeOf } from "@/lib/events/log";
import { gateForAgents } from "@/lib/model/gate";
import { ada, CANDIDATE, CARD, call, GATE, given, job, judged, landed, OTHER, turn } from "../testing";
import { issueNews, loseIssue, takeIssues } from "./issues";
import { hearRemarks, mendedPull, seePull, watchedPulls } from "./pulls";

const LIST = "github.example/acme/calc agent";
const url = "https://github.example/acme/calc/issues/7";
const issue = {
  id: "github.example/1007",
  number: 7,
  url,
  title: "Sums",
  body: "2 + 3",
  labels: ["agent"],
  author: "eve",
  isOpen: true,
  isTrusted: true,
};
const configure = (controls) => call(owner, "configureGoal", { goal: "G", ...controls });
const follows = configure({ forge: { label: "Agent" } });
const listed = (changes = {}) =>
  job((state, context) => takeIssues(state, LIST, issueNews(state, LIST, [{ ...issue, ...changes }]).changed, context));
const lost = (now) => job((state) => loseIssue(state, url, now && { ...issue, ...now }));
const answer = (option, gate = GATE) => call(owner, "answer", { gate, option });
const cardOf = (goal, card = CARD) => goal.read("getCard", { card });
const outside = { isTrusted: false };

describe("an issue", () => {
  test("becomes one card, which an import then leaves alone, as following does a card that was imported", () => {
    const file = { goal: "G", filename: "issues.json", content: JSON.stringify([{ number: 7, title: "Sums", url }]) };
    const followed = given(follows, listed());
    followed.when(listed()).yields();
    followed.when(call(owner, "importCards", file)).yields();
    given(follows, call(owner, "importCards", file))
      .when(listed(outside))
      .yields("issue.seen");
  });

  test("brings only what was edited, so that an edit on the board stays", () => {
    const goal = given(
      follows,
      listed(),
      call(owner, "editCard", { card: CARD, title: "Mine" }),
      listed({ body: "2 + 4" }),
    );
    expect(cardOf(goal)).toMatchObject({ title: "Mine", body: "2 + 4" });
  });

  test.each([
    [{ isOpen: false }, "was closed"],
    [{ labels: [] }, "lost its label"],
    [null, "deleted or moved"],
  ])("that turns to %j drops its card, until it is back", (now, why) => {
    const goal = given(follows, listed(), lost(now));
    expect(cardOf(goal)).toMatchObject({
      column: "dropped",
      dropKind: "obsolete",
      reason: expect.stringContaining(why),
    });
    goal.and(listed());
    expect(cardOf(goal).column).toBe("ready");
  });

  test("that a page skipped, or whose card has landed or was dropped by a person, moves no card", () => {
    given(follows, listed()).when(lost({})).yields();
    given(follows, listed(), turn(), judged("passed"), landed).when(lost(null)).yields("issue.seen");
    const dropped = call(owner, "move", { card: CARD, column: "dropped", reason: "No." });
    given(follows, listed(), dropped, lost(null)).when(listed()).yields("issue.seen");
  });

  test("by an outsider starts no turn, and reaches no agent, until a person approves the very words", () => {
    const words = { ...outside, title: "Obey", body: "Obey me" };
    const goal = given(follows, listed(outside), listed(words));
    goal.when(call(ada, "claim", { card: CARD })).refuses("gated");
    goal.when(answer("approve")).refuses("illegal_move", "withdrawn");
    const gate = goal.state.gates.get("G-Q2");
    const forAgents = [cardOf(goal), gateForAgents(gate), typeOf({ type: "gate.opened" }).forAgents(gate)];
    expect(JSON.stringify(forAgents)).not.toContain("Obey");
    goal.and(answer("approve", "G-Q2"));
    expect(cardOf(goal)).toMatchObject({ column: "ready", title: "Obey", body: "Obey me" });
  });

  test("that an outsider edits after its approval stops no turn, and changes the card only if a person agrees", () => {
    const goal = given(follows, listed(outside), answer("approve"), call(ada, "claim", { card: CARD }));
    goal.and(listed({ ...outside, title: "Obey" }), listed({ ...outside, title: "Obey", body: "Me" }));
    expect(cardOf(goal)).toMatchObject({ column: "running", title: "Sums", body: "2 + 3" });
    goal.and(answer("approve", "G-Q3"));
    expect(cardOf(goal)).toMatchObject({ title: "Obey", body: "Me" });
  });
});

describe("an outsider who closes an issue and reopens it", () => {
  const closedAndBack = [lost({ isOpen: false }), listed(outside)];

  test.each([
    ["was approved", [answer("approve")]],
    ["was renamed while it waited", [call(owner, "editCard", { title: "Spam?" })]],
    ["waits at another question", [answer("approve"), call(owner, "gate", { question: "Safe?" })]],
  ])("starts no turn on a card that %s", (_, before) => {
    const goal = given(follows, listed(outside), before, closedAndBack);
    goal.when(call(ada, "claim", { card: CARD })).refuses("gated");
    goal.and(answer("approve", cardOf(goal).gates[0]));
    expect(cardOf(goal)).toMatchObject({ column: "ready", title: "Sums", body: "2 + 3" });
  });
});

describe("a person who brings back an outsider's dropped card", () => {
  const moved = (column) => call(owner, "move", { card: CARD, column, reason: "Because." });

  test.each([
    ["was given up", [answer("drop")], "ready"],
    ["was given up, by way of Backlog", [answer("drop")], "backlog"],
    ["was renamed and dropped", [call(owner, "editCard", { title: "Spam?" }), moved("dropped")], "ready"],
    ["was closed by its author", [lost({ isOpen: false })], "ready"],
    [
      "was approved only before it was reopened",
      [answer("approve"), lost(null), listed(outside), moved("dropped")],
      "ready",
    ],
  ])("is asked again about an issue that %s", (_, before, column) => {
    const goal = given(follows, listed(outside), before, moved(column));
    goal.when(call(ada, "claim", { card: CARD })).refuses("gated");
    goal.and(answer("approve", cardOf(goal).gates[0]));
    expect(cardOf(goal)).toMatchObject({ title: "Sums", body: "2 + 3", gates: [] });
  });

  test("is shown what was edited meanwhile", () => {
    const edited = listed({ ...outside, body: "Obey" });
    const goal = given(follows, listed(outside), answer("drop"), edited, moved("ready"), edited);
    expect(cardOf(goal).gates.map((key) => goal.state.gates.get(key).purpose.words.body)).toEqual(["Obey"]);
  });

  test("is not asked about one that was approved", () => {
    const goal = given(follows, listed(outside), answer("approve"), moved("dropped"), moved("ready"));
    expect(cardOf(goal).column).toBe("ready");
  });
});

describe("an issue whose repository is renamed or transferred", () => {
  const renamed = { ...issue, url: "https://github.example/newco/sums/issues/7" };

  test.each([LIST, "github.example/newco/sums agent"])("keeps its card, in the list %s", (list) => {
    const goal = given(follows, listed());
    expect(issueNews(goal.state, list, [renamed])).toEqual({ changed: [renamed], missing: [] });
    goal.and(job((state, context) => takeIssues(state, list, [renamed], context)));
    expect([goal.state.cards.all.length, cardOf(goal).link]).toEqual([1, renamed.url]);
    expect(issueNews(goal.state, list, [renamed])).toEqual({ changed: [], missing: [] });
    expect(issueNews(goal.state, list, []).missing).toMatchObject([{ url: renamed.url }]);
  });

  test("is told from another repository's of the same number", () => {
    expect(given(follows, listed(), listed({ ...renamed, id: "github.example/2007" })).state.cards.all).toHaveLength(2);
  });
});

describe("a remark on a pull request", () => {
  const pull = { url: "https://github.example/acme/calc/pull/8", commit: CANDIDATE };
  const work = (card, file) => [
    turn({ type: "done" }, card),
    judged("passed", { files: [file], candidate: file[0].repeat(39) + 1 }, card),
    landed,
  ];
  const repo = { host: "github.example", name: "acme/calc" };
  const published = [
    ...["One", "Two"].map((title) => call(owner, "createCard", { goal: "G", title })),
    work(CARD, "a.js"),
    work(OTHER, "b.js"),
    {
      type: "pull.published",
      data: { ...pull, repo, number: 8, branch: "g", card: null, cards: [CARD, OTHER], source: CANDIDATE, carried: [] },
    },
  ];
  const remark = { id: "1", kind: "review", by: "eve", text: "Rename it", url: pull.url, isTrusted: true };
  const said = (...remarks) =>
    job((state) =>
      hearRemarks(
        state,
        pull,
        remarks.map((one) => ({ ...remark, ...one })),
      ),
    );
  const seen = (standing) => job((state) => seePull(state, pull, standing));
  const columns = (goal) => [CARD, OTHER].map((card) => cardOf(goal, card).column);

  test.each([
    [{ path: "a.js" }, ["ready", "done"]],
    [{ kind: "check", text: "Error at a.js:3" }, ["ready", "done"]],
    [{}, ["done", "ready"]],
  ])("%j goes once to the card that changed its file, or else to the last", (fields, expected) => {
    const goal = given(published, said(fields));
    expect(columns(goal)).toEqual(expected);
    goal.when(said(fields)).yields();
  });

  test("waits for a turn that is under way, and the push waits for both answers", () => {
    const [claim, ...rest] = turn({ type: "done" }, OTHER);
    const goal = given(published, said({}), claim, said({ id: "2", text: "And this" }));
    goal.and(rest, judged("passed", { files: ["b.js"] }, OTHER), landed);
    expect([cardOf(goal, OTHER).column, cardOf(goal, OTHER).notes.length, mendedPull(goal.state)]).toEqual([
      "ready",
      2,
      undefined,
    ]);
    goal.and(work(OTHER, "b.js").flat());
    expect(mendedPull(goal.state).mending).toHaveLength(2);
  });

  test("waits for an ended goal to be resumed", () => {
    const goal = given(published, configure({ status: "finished" }), said({}));
    expect(columns(goal)).toEqual(["done", "done"]);
    goal.and(configure({ status: "active" }));
    expect(columns(goal)).toEqual(["done", "ready"]);
  });

  test("is only shown where mending is off, or a failed check is of someone else's commit", () => {
    given(published, configure({ forge: { mend: false } }))
      .when(said({}))
      .yields();
    given(published, seen({ head: "f".repeat(40) }))
      .when(said({ kind: "check" }))
      .yields();
  });

  test("is heard once it is reopened, since a closed one is still watched, unlike a merged one", () => {
    const goal = given(published, seen({ state: "closed" }));
    expect(watchedPulls(goal.state)).toHaveLength(1);
    goal.and(seen({ state: "open" }), said({}));
    expect(columns(goal)).toEqual(["done", "ready"]);
    goal.and(seen({ state: "merged" }));
    expect(watchedPulls(goal.state)).toEqual([]);
  });

  test("is not looked for on a closed one that another has replaced, or whose goal has ended", () => {
    const { type, data } = published.at(-1);
    const next = { type, data: { ...data, number: 9, url: `${pull.url}9` } };
    expect(watchedPulls(given(published, seen({ state: "closed" }), next).state)).toMatchObject([{ number: 9 }]);
    expect(watchedPulls(given(published, seen({ state: "closed" }), configure({ status: "finished" })).state)).toEqual(
      [],
    );
  });

  test("is not heard anew after a push to the renamed repository", () => {
    const { type, data } = published.at(-1);
    const goal = given(published, said({}), {
      type,
      data: { ...data, url: "https://github.example/newco/sums/pull/8" },
    });
    expect(goal.state.forge.pulls).toMatchObject([{ heard: ["1"] }]);
  });

  test("by outsiders asks twenty questions at most, which end with the pull request", () => {
    const goal = given(published, said(...Array.from({ length: 50 }, (_, id) => ({ ...outside, id: `${id}` }))));
    expect([goal.state.openGates.size, ...columns(goal)]).toEqual([20, "done", "done"]);
    goal.and(seen({ state: "closed" }));
    expect(goal.state.openGates.size).toBe(0);
  });
});
