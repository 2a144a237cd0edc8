import { join } from "node:path";
import { agentThatWrites, git, makeRepository, testFile } from "../support/repository";
import { projectRoot } from "../support/server";
import { paste } from "./files";
import { card, expect, latch, panel, test } from "./support";

const styles = (
  price: string,
  button: string,
) => `body { margin: 0; font: 18px system-ui, sans-serif; color: #1c1917; background: #fafaf9 }
header { padding: 20px 32px; font-weight: 700; color: white; background: #14532d }
main { display: flex; flex-wrap: wrap; gap: 24px; padding: 32px }
article { flex: 1 1 260px; padding: 24px; border-radius: 12px; background: white; box-shadow: 0 1px 4px #0003 }
.price { font-size: 32px; color: ${price} }
button { padding: 12px 24px; border: 0; border-radius: 8px; font: inherit; color: white; background: ${button} }
`;

const shop = {
  ".gitignore": "node_modules\n",
  "package.json": '{ "type": "module", "scripts": { "dev": "vite" } }\n',
  "index.html":
    '<!doctype html><meta name="viewport" content="width=device-width"><header>Corner Shop</header><main></main><script type="module" src="/src/main.js"></script>\n',
  "src/price.js": 'export const price = (cents) => "$" + (cents / 100).toFixed(2);\n',
  "src/main.js": `import "./style.css";
import { price } from "./price.js";
document.querySelector("main").innerHTML = Object.entries({ Apples: 250, Bread: 375, Coffee: 900 })
  .map(([name, cents]) => "<article><h2>" + name + '</h2><p class="price">' + price(cents) + "</p><button>Buy " + name + "</button></article>")
  .join("");
`,
  "src/style.css": styles("#eee", "#eee"),
  "test/price.test.js": testFile(
    "prices",
    'assert.equal(price(250), "$2.50");',
    'import { price } from "../src/price.js";',
  ),
};

/** The Vite that this project's own tests run on, so that no registry is needed. */
const install = `mkdir -p node_modules/.bin && ln -sf ${join(projectRoot, "node_modules/vite/bin/vite.js")} node_modules/.bin/vite`;

const done = {
  summary: "Prices and buttons are dark enough to read.",
  continuation: { type: "done" },
  rootCause: {
    symptomAt: "src/style.css:5",
    causeAt: "src/style.css:5",
    whys: ["Grey on white."],
    rule: "Text can be read.",
  },
};

test("on a Vite app: paste a screenshot, approve the plan, watch the diff and the preview, and accept from pictures", async ({
  page,
  server,
}) => {
  test.slow();
  const [second, last] = [latch(), latch()];
  await server.addAgent(
    "stylist",
    `if grep -q '"planning":true' "$LOOPBOARD_PACKET"; then echo "Darken what is pale in $(ls "$LOOPBOARD_ATTACHMENTS")."; exit; fi
    ${agentThatWrites({ "src/style.css": styles("#111", "#eee") })}; ${second.wait}
    ${agentThatWrites({ "src/style.css": styles("#111", "#15803d") }, done)}; ${last.wait}`,
  );
  const repo = makeRepository(shop);
  await page.goto("/goals/new");
  await page.getByLabel("Objective").fill("Shop that is easy to read");
  await page.getByLabel("Repository").fill(repo);
  await page.getByLabel("Repository").blur();
  await expect(page.getByLabel("Preview command")).toHaveValue("npm run dev -- --port $PORT --strictPort");
  await page.getByLabel("Set-up", { exact: true }).fill(install);
  await page.getByRole("button", { name: "Create goal" }).click();

  await page.getByRole("button", { name: "New card" }).first().click();
  await page.getByLabel("Title").fill("Prices and buttons are too pale to read");
  await page.getByLabel("Kind").selectOption("fix");
  const screenshot = await page.screenshot({ clip: { x: 0, y: 0, width: 320, height: 200 } });
  await paste(page.getByLabel("Description"), { name: "image.png", type: "image/png", content: screenshot });
  await page.getByRole("switch", { name: "Plan first" }).click();
  await page.getByRole("button", { name: "Create without a check" }).click();
  await card(page, "SHOP-1").click();
  await server.owner.patch("/goals/SHOP", { autopilot: true });

  await expect(panel(page).locator("[data-gate]")).toContainText("Darken what is pale in image.png.");
  await expect(panel(page).getByRole("tab", { name: "Changes" })).toHaveCount(0);
  await panel(page)
    .getByRole("button", { name: /^Approve/ })
    .click();
  await server.owner.card("SHOP-1", "running");
  await panel(page).getByRole("tab", { name: "Changes" }).click();
  await expect(panel(page).locator('[data-file="src/style.css"]')).toContainText("+1−1");

  await panel(page).getByRole("button", { name: "Preview" }).click();
  const dialog = page.getByRole("dialog");
  const buy = dialog.locator("iframe").contentFrame().getByRole("button", { name: "Buy Apples" });
  await expect(buy).toHaveCSS("background-color", "rgb(238, 238, 238)", { timeout: 90_000 });
  await dialog.getByRole("button", { name: "Log", exact: true }).click();
  await expect(dialog).toContainText("VITE");
  await dialog.getByRole("button", { name: "Changes" }).click();
  // Hot reload keeps the page, and so this mark.
  await buy.evaluate((button) => button.setAttribute("data-kept", "yes"));
  second.open();
  await expect(buy).toHaveCSS("background-color", "rgb(21, 128, 61)");
  await expect(buy).toHaveAttribute("data-kept", "yes");
  await expect(dialog.locator('[data-file="src/style.css"]')).toContainText("+2−2");
  await dialog.getByRole("button", { name: "Close" }).click();

  last.open();
  const { verdict } = await server.owner.card("SHOP-1", "gated");
  expect(verdict.pictures).toMatchObject([{ page: "/", changed: true, changeAt: expect.closeTo(0.28, 1) }]);
  await panel(page).getByRole("tab", { name: "Proof" }).click();
  const pictures = async (within) => {
    for (const side of ["Before", "After", "Difference"])
      await expect(within.getByRole("img", { name: `${side}: /` })).toHaveJSProperty("naturalWidth", 1280);
  };
  await pictures(panel(page));
  await panel(page).getByRole("tab", { name: "Details" }).click();
  await pictures(panel(page).locator("[data-gate]"));
  await expect(panel(page).locator("[data-gate]")).toContainText(
    "changes no test file. No check can decide this work.",
  );
  await panel(page).getByRole("img", { name: "After: /" }).click();
  await dialog.getByRole("button", { name: "Before" }).click();
  await expect(dialog.getByRole("img", { name: "Before: /" })).toBeVisible();
  await page.keyboard.press("Escape");
  await panel(page)
    .getByRole("button", { name: /^Accept/ })
    .click();

  expect((await server.owner.card("SHOP-1", "done")).grade).toBe("accepted");
  expect(git(repo, "show", `${(await server.owner.get("/goals/SHOP")).branch}:src/style.css`)).toContain("#15803d");
  expect((await server.owner.get("/cards/SHOP-1/preview")).status).toBe("stopped");
  await page.goto(`/inbox/${(await server.owner.post("/goals/SHOP/merge")).key}`);
  await pictures(page.locator('[data-delivered="SHOP-1"]'));
});
