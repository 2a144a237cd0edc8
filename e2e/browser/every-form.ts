import { writeFiles } from "../support/repository";
import { calculatorGoal, fileCards, moveByMenu } from "./support";

/** Writes a card back with these files. In a goal with no checks, a question then asks to accept it. */
export async function handIn(agent, key, files) {
  const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
  writeFiles(workspace.path, files);
  await agent.post(`/cards/${key}/writeback`, {
    fence: lease.fence,
    summary: "Wrote it.",
    continuation: { type: "done" },
  });
  return (await agent.card(key, "gated")).gates[0];
}

/** One of each thing that has a form. */
export async function furnish(server) {
  const { owner } = server;
  const { goal } = await calculatorGoal(server, { objective: "Shop for all", checks: {} });
  await fileCards(server, goal, "Ready", "Held", "Asking", "Landed", { title: "Planned", planFirst: true });
  await owner.post("/cards/SHOP-2/move", { column: "running", self: true });
  const agent = await server.addAgent("author");
  // The plan is asked about first, so that the last question in the inbox is the acceptance.
  await handIn(agent, "SHOP-5", {});
  await handIn(agent, "SHOP-3", { "three.txt": "three\n" });
  await owner.post(`/gates/${await handIn(agent, "SHOP-4", { "four.txt": "four\n" })}/answer`, { option: "accept" });
  await owner.card("SHOP-4", "done");
  await owner.post("/memories", { text: "A lesson", kind: "note" });
  await owner.post("/goals/SHOP/findings", { title: "Sums look odd", location: "src/add.js:1" });
  await owner.post("/webhooks", { url: `${server.url}/api/v1/health`, kinds: ["production"] });
  await owner.post("/goals/SHOP/schedules", { everySeconds: 86_400, card: { title: "Upgrade" } });
  const checks = { test: "false" };
  const { goal: failing } = await calculatorGoal(server, { objective: "Fail the checks", checks });
  await fileCards(server, failing, "Failed");
  const { lease, workspace } = await agent.post("/cards/FAIL-1/claim");
  writeFiles(workspace.path, { "src/add.js": "export const add = () => 5;\n" });
  await agent.post("/cards/FAIL-1/writeback", { fence: lease.fence, summary: "Did.", continuation: { type: "done" } });
  await owner.card("FAIL-1", ({ failures }) => failures > 0);
}

const press = (name) => (page) => page.getByRole("button", { name, exact: true }).first().click();
const move = (column) => (page) => moveByMenu(page, new RegExp(`^${column}`));
const ready = "/goals/SHOP?card=SHOP-1";
const settings = "/goals/SHOP/settings";

/**
 * Every form in which a person types: the operation that it `sends`, its page, how it opens, one of its fields, and
 * its button if Ctrl+Enter does not send it. `text` is for a field that takes only some texts.
 * `overHttp` is part of its route, if it does not use the server action.
 */
export const forms = [
  { sends: "createGoal", at: "/goals/new", field: "Objective" },
  {
    sends: "load",
    at: "/goals/new",
    async open(page) {
      await press("Load an export")(page);
      const file = { name: "goal.zip", mimeType: "application/zip", buffer: Buffer.from("PK") };
      await page.getByLabel("The exported file").setInputFiles(file);
    },
    field: "Its key here",
    overHttp: "/goals/load",
  },
  {
    sends: "createCard",
    at: ready,
    open: (page) => page.getByRole("button", { name: "New card" }).click(),
    field: "Title",
  },
  { sends: "editCard", at: ready, open: press("Edit"), field: "Check" },
  { sends: "comment", at: ready, field: "Message the agent" },
  { sends: "move", at: ready, open: move("Needs you"), field: "Question" },
  { sends: "move", at: ready, open: move("Monitoring"), field: "Probe" },
  { sends: "move", at: ready, open: move("Dropped"), field: "Reason" },
  {
    sends: "import",
    at: ready,
    async open(page) {
      await press("Import")(page);
      await page.getByLabel("Source").selectOption("github");
    },
    field: "Repository",
    text: "typed/repository",
    button: "Read issues",
    overHttp: "/issues",
  },
  {
    sends: "drop",
    at: "/goals/SHOP",
    async open(page) {
      const bar = page.getByRole("region", { name: "Selection" });
      if (!(await bar.isVisible())) await page.locator('[data-card="SHOP-1"]').click({ modifiers: ["ControlOrMeta"] });
      await bar.getByRole("button", { name: "Move to" }).click();
      await page.getByRole("menuitem", { name: "Dropped" }).click();
    },
    field: "Reason",
    reportsInDialog: true,
  },
  { sends: "move", at: "/goals/SHOP?card=SHOP-2", open: move("Verifying"), field: "What you did" },
  {
    sends: "editCard",
    at: "/goals/SHOP?card=SHOP-2",
    open: press("Add a description"),
    reopens: true,
    field: "Description",
  },
  { sends: "move", at: "/goals/SHOP?card=SHOP-4", open: move("Ready"), field: "Reason" },
  { sends: "editCard", at: "/goals/SHOP?card=SHOP-4", open: press("Landed"), reopens: true, field: "Title" },
  { sends: "askAbout", at: "/goals/SHOP?card=SHOP-4", field: "Ask about this work" },
  { sends: "move", at: "/goals/FAIL?card=FAIL-1", open: move("Done"), field: "Reason" },
  {
    sends: "answer",
    at: "/goals/SHOP?card=SHOP-5",
    open: (page) => page.getByRole("button", { name: /^Edit and approve/ }).click(),
    field: "The plan, in Markdown",
  },
  { sends: "answer", at: "/inbox", field: "Your answer", button: /^Accept/ },
  {
    sends: "comment",
    at: "/inbox",
    open: press("Comment on line 1 of three.txt"),
    reopens: true,
    field: "Your comment on line 1 of three.txt",
    button: /^Send back with/,
  },
  { sends: "previewAmendment", at: settings, field: "Constraints" },
  { sends: "configureGoal", at: settings, field: "Tokens", text: "123456" },
  { sends: "configureGoal", at: settings, field: "They may also read", text: "~/typed" },
  { sends: "configureGoal", at: settings, field: "Release command" },
  { sends: "configureGoal", at: settings, field: "Preview command" },
  { sends: "configureGoal", at: settings, field: "Issues and pull requests are in", text: "typed/repository" },
  {
    sends: "configureGoal",
    at: "/goals/SHOP/loop",
    open: (page) =>
      page
        .getByRole("button", { name: /^Edit the .* role/ })
        .first()
        .click(),
    field: "Prompt",
  },
  { sends: "createSchedule", at: settings, open: press("Add a schedule"), field: "Title" },
  { sends: "editSchedule", at: settings, open: press("Edit the schedule"), field: "Description" },
  { sends: "dismissFinding", at: "/goals/SHOP/loop", open: press("Not a bug"), field: "Reason" },
  { sends: "addMemory", at: "/memory", open: press("Add a lesson"), field: "Lesson" },
  { sends: "editMemory", at: "/memory", open: press("Edit"), field: "Lesson" },
  { sends: "createAgent", at: "/agents", open: press("Add an agent"), field: "Name" },
  { sends: "editAgent", at: "/agents", open: press("Edit"), field: "Capabilities" },
  { sends: "invite", at: "/people", open: press("Invite someone"), field: "Name" },
  { sends: "createToken", at: "/people", open: press("Make a token"), field: "What it is for", viewersMay: true },
  {
    sends: "createWebhook",
    at: "/notifications",
    open: press("Add a webhook"),
    field: "URL",
    text: "http://127.0.0.1:1/hook",
    secret: true,
  },
  {
    sends: "editWebhook",
    at: "/notifications",
    open: press("Edit"),
    field: "New signing secret",
    text: "a-new-signing-secret",
    secret: true,
  },
].map((form, index) => ({ text: `typed-${index}`, ...form }));

/** Forms with nothing to type in. */
export const confirmations = [
  "amendGoal",
  "closeRound",
  "createSignInLink",
  "detach",
  "handOver",
  "letThrough",
  "race",
  "removeMemory",
  "removePerson",
  "removeSchedule",
  "removeWebhook",
  "replaceToken",
  "retireAgent",
  "revokeToken",
  "sign-out",
];
