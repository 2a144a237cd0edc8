import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { projectRoot } from "../support/server";
import { addPerson } from "../support/team";
import { confirmations, forms, furnish, handIn } from "./every-form";
import { calculatorGoal, expect, fileCards, test as ownServer, panel, sharedTest as test } from "./support";

const isAction = (request) => "next-action" in request.headers();
const isSentBy = ({ overHttp }, request) => (overHttp ? request.url().includes(overHttp) : isAction(request));
const stored = (page) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));

async function openDrafts(page) {
  await page.getByRole("button", { name: /^Drafts/ }).click();
  return page.getByRole("dialog", { name: "Drafts" });
}

test("the table of forms has the operation of every form in the source", () => {
  const sent = globSync("components/features/**/*.tsx", { cwd: projectRoot, absolute: true }).flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(/(?:useOperation\(|operation=|useSubmit\(\{\s+draft: )["`]([\w-]+)/g)].map(
      ([, name]) => name,
    ),
  );
  expect([...new Set(sent)].sort()).toEqual(
    [...new Set([...forms.map(({ sends }) => sends), ...confirmations])].sort(),
  );
});

ownServer("no form loses its text", async ({ page, context, server }) => {
  test.slow();
  await furnish(server);
  const viewer = await addPerson(server, "Onlooker", "viewer");
  const token = await page.evaluate(() => Object.values(localStorage)[0]);
  const fieldOf = (tab, { field }) => tab.getByLabel(field, { exact: true }).last();
  async function show(tab, form, opens = true) {
    if (tab.url() !== server.url + form.at) await tab.goto(form.at);
    if (opens) await form.open?.(tab);
  }
  const closeDialog = async (tab) => (await tab.getByRole("dialog").isVisible()) && tab.keyboard.press("Escape");

  for (const form of forms) {
    await test.step(`${form.sends}: ${form.field}`, async () => {
      const field = fieldOf(page, form);
      await show(page, form);
      await field.fill(form.text);

      await page.mouse.click(205, 995);
      await field.press("Escape");
      if (!(await field.isVisible())) await show(page, form);
      await expect(field, "after Escape and a click outside").toHaveValue(form.text);

      const objective = `Shop for ${form.text}`;
      await server.owner.post("/goals/SHOP/amendments", { objective });
      await expect(page.locator(`nav a[title="${objective}"]`)).toBeAttached();
      await expect(field, "after a live update").toHaveValue(form.text);

      // The server refuses a viewer, or else an input with a field too many.
      const spoiled = form.viewersMay ? ['"name":', '"extra":1,"name":'] : [token, viewer.token];
      const faults = {
        "a refusal": (route) =>
          route.continue(
            form.overHttp
              ? { headers: { ...route.request().headers(), authorization: `Bearer ${viewer.token}` } }
              : {
                  postData: route
                    .request()
                    .postData()
                    .replace(...spoiled),
                },
          ),
        "a lost connection": (route) => route.abort(),
      };
      for (const [fault, cause] of Object.entries(faults)) {
        const hasText = fault === "a refusal" ? /viewer|Only an owner|not a known field/ : "The server did not answer";
        const alerts = page.locator("[role=alert], [data-sonner-toast], [role=dialog] li").filter({ hasText });
        const earlier = await alerts.count();
        await page.route("**", (route) => (isSentBy(form, route.request()) ? cause(route) : route.continue()));
        await (form.button ? page.getByRole("button", { name: form.button }).click() : field.press("Control+Enter"));
        await expect(alerts).toHaveCount(earlier + 1);
        await page.unrouteAll();
        if (form.reportsInDialog) {
          await closeDialog(page);
          await show(page, form);
        }
        await expect(field, `after ${fault}`).toHaveValue(form.text);
      }
      await closeDialog(page);
    });
  }

  // A new tab has less to go on than a reload.
  const kept = await stored(page);
  await page.close();
  const tab = await context.newPage();
  for (const form of forms) {
    await test.step(`${form.sends}: ${form.field}, in a new tab`, async () => {
      if (form.secret) return expect(kept).not.toContain(form.text);
      await show(tab, form, !form.reopens);
      await expect.soft(fieldOf(tab, form)).toHaveValue(form.text);
      await closeDialog(tab);
    });
  }
});

test("a note stays in view when someone else answers its question, and among the drafts after that", async ({
  page,
  server,
}) => {
  const goal = await server.owner.post("/goals", { objective: "Paint the door" });
  const [key] = await fileCards(server, goal, "Paint");
  for (const at of ["/inbox", `/goals/${goal.key}?card=${key}`]) {
    const gate = await server.owner.post(`/cards/${key}/gate`, { question: `Colour at ${at}?`, options: ["Red"] });
    await page.goto(at);
    await page.getByLabel("Your answer").fill(`Green at ${at}`);
    await server.owner.post(`/gates/${gate.key}/answer`, { text: "Blue" });
    await expect(page.locator("[data-gate]")).toContainText("Answered by");
    await expect(page.locator("[data-gate]")).toContainText(`Green at ${at}`);
  }
  await page.locator("[data-gate]").getByRole("button", { name: "Discard" }).click();
  await page.reload();
  await expect((await openDrafts(page)).getByRole("listitem")).toHaveText([/Colour at \/inbox.*Green at \/inbox/s]);
});

test("a message stays when its card closes, and comments when the change is made anew", async ({ page, server }) => {
  const { goal } = await calculatorGoal(server, { checks: {} });
  const [key] = await fileCards(server, goal, "Write");
  const agent = await server.addAgent("rewriter");
  const gate = await handIn(agent, key, { "a.txt": "stays\ngoes\n" });
  await page.goto(`/goals/${goal.key}?card=${key}`);
  for (const line of [1, 2]) {
    await page.getByRole("button", { name: `Comment on line ${line}` }).click();
    await page.keyboard.type(`About ${line}`);
  }
  await page.getByLabel("Message the agent").fill("Half a thought");
  await server.owner.post(`/gates/${gate}/answer`, { text: "Again." });
  await handIn(agent, key, { "a.txt": "stays\nis new\n" });
  await expect(page.locator("[data-file]")).toContainText("is new");
  await expect(page.getByLabel("Your comment on line 1")).toHaveValue("About 1");
  await expect(page.getByLabel("Your comment on a.txt:2")).toHaveValue("About 2");

  await server.owner.post(`/cards/${key}/move`, { column: "dropped", reason: "Not needed" });
  await expect(panel(page).getByText("Dropped", { exact: true })).toBeVisible();
  await expect(panel(page)).toContainText("Half a thought");
});

test("an old draft and an open form put no old value over a newer one", async ({ page, server }) => {
  const goal = await server.owner.post("/goals", { objective: "Keep the terms", constraints: ["Old"] });
  await page.goto(`/goals/${goal.key}/settings`);
  await page.getByRole("textbox", { name: "Constraints" }).fill("Old\nMine");
  await page.goto("/memory");
  await server.owner.post(`/goals/${goal.key}/amendments`, { constraints: ["Old", "Theirs"] });
  await page.goBack();
  await expect(page.getByRole("textbox", { name: "Constraints" })).toHaveValue("Old\nMine");
  await expect(page.getByRole("group", { name: "Constraints has changed" })).toContainText("Theirs");
  await page.getByRole("button", { name: "Keep theirs" }).click();
  await expect(page.getByRole("textbox", { name: "Constraints" })).toHaveValue("Old\nTheirs");

  await page.getByRole("button", { name: "Add a criterion" }).click();
  await page.getByLabel("Criterion 1", { exact: true }).fill("It holds");
  await page.getByRole("button", { name: "Preview amendment" }).click();
  await page.getByRole("button", { name: "Amend goal" }).click();
  await expect(page.getByText("The goal is now at revision 3.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Preview amendment" })).toBeDisabled();
  expect(await stored(page)).not.toContain("It holds");
});

test("a field that was not touched follows what others save", async ({ page, server }) => {
  await server.addAgent("follower");
  await page.goto("/agents");
  await page.getByRole("button", { name: "Edit" }).click();
  await server.owner.patch("/agents/follower", { capabilities: ["gpu"] });
  await expect(page.getByLabel("Capabilities")).toHaveValue("gpu");
});

test("a refused amendment is still there after a reload", async ({ page, server }) => {
  const goal = await server.owner.post("/goals", { objective: "Amend in vain" });
  await page.goto(`/goals/${goal.key}/settings`);
  await page.getByRole("textbox", { name: "Constraints" }).fill("No new packages");
  await page.getByRole("button", { name: "Preview amendment" }).click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.route("**/settings", (route) => (isAction(route.request()) ? route.abort() : route.continue()));
  await page.getByRole("button", { name: "Amend goal" }).click();
  await expect(page.getByText("The server did not answer")).toBeVisible();
  await page.reload();
  await expect(page.getByRole("textbox", { name: "Constraints" })).toHaveValue("No new packages");
});

test("a draft is its writer's alone, and a key in it is not stored", async ({ page, server }) => {
  const key = `ghp_${"a1B2c3".repeat(6)}`;
  const other = await addPerson(server, "Second", "member");
  await page.goto("/goals/new");
  await page.getByLabel("Objective").fill("A private plan");
  await page.getByRole("textbox", { name: "Constraints" }).fill(`Use ${key}`);
  expect.soft(await stored(page)).not.toContain(key);
  page.on("dialog", (dialog) => dialog.accept());

  await page.goto(`/sign-in?token=${other.token}&next=/goals/new`);
  await expect(page.getByTitle("Signed in as Second")).toBeVisible();
  await expect(page.getByLabel("Objective")).toHaveValue("");
  await page.goto(`${server.signInLink}&next=/goals/new`);
  await expect(page.getByLabel("Objective")).toHaveValue("A private plan");

  await page.goto("/people");
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("dialog")).toContainText("Signing out deletes 1 draft");
});
