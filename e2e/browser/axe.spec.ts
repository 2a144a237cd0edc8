import AxeBuilder from "@axe-core/playwright";
import { agentThatWrites, calculator } from "../support/repository";
import { calculatorGoal, card, expect, fileCards, panel, test } from "./support";

async function seed(server) {
  await server.addAgent("mender", agentThatWrites(calculator.fix, calculator.done));
  const { goal } = await calculatorGoal(server, { objective: "Tidy the shop" });
  const body = "# Steps\n\n- [x] Find a `broom`\n- [ ] Read [the guide](https://example.com)";
  await fileCards(server, goal, { title: "Sweep", body, priority: 0 }, "Mop", "Dust", {
    title: "add subtracts",
    kind: "fix",
  });
  await server.owner.post("/cards/TIDY-4/claim", { agent: "mender" });
  await server.owner.post("/cards/TIDY-2/gate", { question: "Which mop?", options: ["Old", "New"] });
  await server.owner.post("/cards/TIDY-3/move", { column: "running", self: true });
}

test("axe finds nothing serious on any page, in either theme", async ({ page, server }) => {
  const found: string[] = [];
  async function audit(name: string, within = "html") {
    await expect(page.getByText(/^Loading/)).toHaveCount(0);
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      // axe is large, so a page that has it is not given it again.
      const axeSource = (await page.evaluate(() => "axe" in window)) ? ";" : undefined;
      // Legacy mode spares each run a second page. The themes differ only in colour.
      const axe = new AxeBuilder({ page, axeSource })
        .setLegacyMode()
        .include(within)
        .options({ resultTypes: ["violations"] });
      if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
      for (const { id, impact, nodes } of (await axe.analyze()).violations) {
        if (impact !== "serious" && impact !== "critical") continue;
        found.push(...nodes.map(({ html }) => `${name}, ${colorScheme}: ${id}: ${html}`));
      }
    }
  }

  await page.goto("/");
  await expect(page.getByRole("button", { name: "Try the sample" })).toBeVisible();
  await audit("Welcome", "main");

  await seed(server);
  await page.goto("/goals/TIDY?card=TIDY-1&lanes=agent");
  await expect(page.getByRole("heading", { name: "Steps" })).toBeVisible();
  await card(page, "TIDY-1").click({ modifiers: ["Shift"] });
  await audit("The board, with lanes, a selection and the panel");
  for (const key of ["c", "?", "ControlOrMeta+k"]) {
    await page.keyboard.press(key);
    await expect(page.getByRole("dialog")).toBeVisible();
    await audit(`The dialog of ${key}`, "[role=dialog]");
    await page.keyboard.press("Escape");
  }

  await server.owner.card("TIDY-4", "done");
  await page.goto("/goals/TIDY?card=TIDY-4");
  for (const name of ["Proof", "Transcript", "History"]) {
    await panel(page).getByRole("tab", { name }).click();
    await audit(name, "aside");
  }

  const links = await page.getByRole("navigation").locator('a:not([href="/"])').all();
  const addresses = new Set(await Promise.all(links.map((link) => link.getAttribute("href"))));
  // The goal's tabs come first: they are gone once the goal is left.
  for (const address of [...addresses].reverse()) {
    await page.getByRole("navigation").locator(`a[href="${address}"]`).last().click();
    await expect(page).toHaveURL(address);
    await audit(address, "main");
  }
  expect([...addresses]).toEqual(expect.arrayContaining(["/inbox", "/goals/new", "/goals/TIDY/settings"]));

  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(page.getByLabel("Token")).toBeVisible();
  await audit("Sign in");
  const { token } = await server.owner.post("/invitations", { name: "lin" });
  await page.goto(`/invitation?token=${token}`);
  await audit("An invitation");
  expect(found).toEqual([]);
});
