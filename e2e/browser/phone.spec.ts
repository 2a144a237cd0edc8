import { handIn } from "./every-form";
import { calculatorGoal, card, expect, fileCards, sharedTest as test } from "./support";

const THUMB = 44;

/** The controls that are too small. A switch or a box counts with the margin around it that also takes a tap. */
const tooSmall = (page) =>
  page.locator("button:not([data-line]), select, textarea, nav a, [role=menuitem], input").evaluateAll(
    (all, least) =>
      all.flatMap((control) => {
        const { width, height } = control.getBoundingClientRect();
        const reach = getComputedStyle(control, "::after");
        const size = Math.min(
          Math.max(width, Number.parseFloat(reach.width) || 0),
          Math.max(height, Number.parseFloat(reach.height) || 0),
        );
        return control.checkVisibility() && size < least - 0.5
          ? `${control.ariaLabel ?? control.textContent}: ${size}`
          : [];
      }),
    THUMB,
  );

for (const [locale, accept] of [
  ["en-GB", /^Accept/],
  ["zh-CN", /^接受/],
]) {
  test.describe(locale, () => {
    test.use({ locale, viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

    test("on a phone the board opens on cards, and a thumb can read a change and answer", async ({ page, server }) => {
      const { goal } = await calculatorGoal(server, { checks: {} });
      const [key] = await fileCards(server, goal, "Make add give the sum of any number of arguments");
      const source =
        "/** The sum. */\nexport const add = (...numbers) => numbers.reduce((sum, each) => sum + each, 0);\n";
      await handIn(await server.addAgent(`thumb-${locale.slice(0, 2)}`), key, { "src/add.js": source });
      async function look(name) {
        if (process.env.SHOTS) await page.screenshot({ path: `${process.env.SHOTS}/${name}-${locale}.png` });
        expect.soft(await tooSmall(page), name).toEqual([]);
        expect.soft(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
      }

      await page.goto(`/goals/${goal.key}`);
      await expect(card(page, key)).toBeAttached();
      await expect.soft(card(page, key)).toBeInViewport({ ratio: 1 });
      await look("board");
      await card(page, key).tap();
      await expect(page.locator("[data-file]")).toBeVisible();
      await look("panel");

      await page.goto("/inbox");
      await expect(page.locator("[data-file]")).toContainText("reduce");
      await look("inbox");
      await page.getByRole("button", { name: accept }).scrollIntoViewIfNeeded();
      await look("answer");
      await page.getByRole("button", { name: accept }).tap();
      await server.owner.card(key, "done");
      await page.goto(`/goals/${goal.key}`);
      await expect.soft(card(page, key)).toBeInViewport({ ratio: 1 });
    });
  });
}
