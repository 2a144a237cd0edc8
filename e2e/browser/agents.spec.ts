import { clientOf } from "../support/client";
import { firstRun, repositoryWithClient } from "./first-run";
import { test as base, expect, startServerIn } from "./support";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async server({}, use) {
    const { repo, PATH } = repositoryWithClient();
    const server = await startServerIn(repo, { env: { PATH } });
    await use(server);
    await server.stop();
  },
});

test("a first run starts a card with what is offered, and agents are added, tested, edited, given a token and retired", async ({
  page,
  server,
}) => {
  const dialog = page.getByRole("dialog");
  const row = (name: string) => page.getByRole("list", { name: "Agents" }).getByRole("listitem", { name });
  const press = (name: string, within = dialog) => within.getByRole("button", { name, exact: true }).click();
  const add = async (name: string, runner: string) => {
    await press("Add an agent", page.getByRole("main"));
    await dialog.getByLabel("Name", { exact: true }).fill(name);
    await dialog.getByLabel("Runner").selectOption(runner);
  };

  await test.step("the repository, its checks and an installed client each take one click", async () => {
    await page.goto("/");
    await firstRun(page);
    await server.owner.post("/cards/SUMS-1/move", { column: "ready" });
    await page.getByRole("link", { name: "Agents" }).click();
    const client = page.getByRole("listitem", { name: "Codex", exact: true });
    await expect(client).toContainText(/1\.2\.3.*Added/);
    await expect(row("codex")).toContainText("Idle");
    expect((await server.owner.get("/agents/codex")).runner).toEqual({ kind: "codex" });
  });

  await test.step("a broken command is marked down, and up once it is mended", async () => {
    await add("mender", "shell");
    await press("Add agent");
    await expect(dialog.getByLabel("Command")).toHaveAccessibleDescription("Must not be empty");
    await dialog.getByLabel("Command").fill("no-such-agent --fix");
    await press("Add agent");
    await press("Test", row("mender"));
    await expect(row("mender")).toContainText("Down");
    await press("Edit", row("mender"));
    await dialog.getByLabel("Command").fill("echo ready > ready.txt");
    await press("Save");
    await press("Test", row("mender"));
    await expect(row("mender").getByRole("status")).toBeVisible();
    await expect(row("mender")).toContainText("Idle");
  });

  await test.step("a runner's form sends what is on show, and keeps what is not", async () => {
    await add("thinker", "shell");
    await dialog.getByLabel("Command").fill("echo kept");
    await dialog.getByLabel("Runner").selectOption("llm");
    await dialog.getByLabel("Runner").selectOption("shell");
    await expect(dialog.getByLabel("Command")).toHaveValue("echo kept");
    await dialog.getByLabel("Runner").selectOption("llm");
    await dialog.getByLabel("Model").fill("small");
    await dialog.getByText("More settings").click();
    await dialog.getByLabel("Input price").fill("0.50");
    await press("Add agent");
    await expect(dialog.getByLabel("Output price")).toBeFocused();
    await dialog.getByLabel("Output price").fill("2");
    await press("Add agent");
    await expect(row("thinker")).toBeVisible();
    const runner = { kind: "llm", provider: "anthropic", model: "small", prices: { input: 0.5, output: 2 } };
    expect((await server.owner.get("/agents/thinker")).runner).toEqual(runner);
  });

  await test.step("an outside agent's token works until it is replaced or retired", async () => {
    const takeToken = async () => {
      const token = await dialog.getByRole("region", { name: "Token" }).locator("pre").innerText();
      await expect(dialog.getByRole("region", { name: "MCP" })).toContainText(`${server.url}/mcp`);
      await press("Done");
      await expect(page.locator("body")).not.toContainText(token);
      return clientOf(server.url, token);
    };
    await add("visitor", "outside");
    await press("Add agent");
    const first = await takeToken();
    expect(await first.get("/me")).toMatchObject({ name: "visitor" });
    await press("New token", row("visitor"));
    await press("Make a new token");
    const second = await takeToken();
    expect((await first.request("GET", "/me")).status).toBe(401);
    expect(await second.get("/me")).toMatchObject({ name: "visitor" });
    await press("Retire", row("visitor"));
    await press("Retire");
    await expect(row("visitor")).toHaveCount(0);
    expect((await second.request("GET", "/me")).status).toBe(401);
  });
});
