import { readFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { adding, project, work } from "../data/support";
import { makeRepository } from "../support/repository";
import { startServer } from "../support/server";
import { cardIn, expect, fileCards, panel, test, toast } from "./support";

test("a goal is exported, loaded into another install, and its cards open in the editor", async ({ page, server }) => {
  const starting = startServer();
  const { checks, scope, files } = project;
  const goal = await server.owner.post("/goals", {
    objective: "Words",
    workspace: { repo: makeRepository(files) },
    checks,
    scope,
  });
  const agent = await server.addAgent("ada");
  await fileCards(server, goal, "Add two", "Add three");
  await work(agent, "WORDS-1", { ...adding("two"), "my notes#1.txt": "a\nb\nc\n" });
  await server.owner.card("WORDS-1", "done");

  await page.goto("/goals/WORDS/settings");
  await expect(page.getByText("The file holds your private data")).toBeVisible();
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export the goal" }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toMatch(/^WORDS-.*\.tar\.gz$/);
  const file = readFileSync(await download.path());

  const other = await starting;
  try {
    await page.goto(other.signInLink);
    await page.goto(`${other.url}/goals/new`);
    await page.getByRole("button", { name: "Load an export" }).click();
    const dialog = page.getByRole("dialog");
    const submit = async (buffer: Buffer) => {
      await dialog
        .getByLabel("The exported file")
        .setInputFiles({ name: "words.tar.gz", mimeType: "application/gzip", buffer });
      await dialog.getByRole("button", { name: "Load the goal" }).click();
    };
    await submit(file.subarray(0, 500));
    await expect(dialog.getByRole("alert")).toContainText("damaged or cut short");
    expect((await new AxeBuilder({ page }).include("[role=dialog]").analyze()).violations).toEqual([]);
    await submit(file);
    await expect(dialog).toContainText("WORDS is loaded, and paused");
    await expect(dialog).toContainText(checks.test);
    await dialog.getByRole("button", { name: /Resume it/ }).click();
    await cardIn(page, "done", "WORDS-1").click();

    // The link is caught on its way out, so that no program on this machine is started.
    const links: string[] = [];
    await page.exposeFunction("noteLink", (url: string) => links.push(url));
    await page.evaluate(`navigation.addEventListener("navigate", (event) => {
      if (event.destination.url.startsWith("http")) return;
      event.preventDefault();
      noteLink(event.destination.url);
    })`);
    const { path } = await other.owner.post("/cards/WORDS-1/folder");
    await panel(page).getByRole("button", { name: "Open in VS Code" }).click();
    await expect.poll(() => links.at(-1)).toBe(`vscode://file${path}`);
    await expect(toast(page).first()).toContainText("Opening a copy of its work");

    await panel(page).getByRole("button", { name: "VS Code", exact: true }).click();
    await page.getByRole("menuitemradio", { name: "Open in Zed" }).click();
    await expect.poll(() => links.at(-1)).toBe(`zed://file${path}`);
    await panel(page).getByRole("button", { name: "Comment on line 3 of my notes#1.txt" }).click();
    await panel(page).getByRole("button", { name: "Open my notes#1.txt:3 in Zed" }).click();
    await expect.poll(() => links.at(-1)).toBe(`zed://file${path}/my%20notes%231.txt:3`);
    expect(readFileSync(join(path, "my notes#1.txt"), "utf8")).toBe("a\nb\nc\n");

    const there = await other.addAgent("ada");
    const { workspace } = await there.post("/cards/WORDS-2/claim");
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.reload();
    await cardIn(page, "running", "WORDS-2").click();
    await expect(page.getByRole("complementary", { name: "Card WORDS-2" })).toBeVisible();
    await panel(page).getByRole("button", { name: "Zed", exact: true }).click();
    await page.getByRole("menuitem", { name: "Copy the path" }).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(workspace.path);
  } finally {
    await other.stop();
  }
});
