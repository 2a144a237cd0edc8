import { card, cardIn, column, drag, dropOn, expect, lift, panel, sharedTest as test, toast } from "./support";

const HAN = /\p{Script=Han}/u;
/** Chinese, with no run of English words left in it. */
const CHINESE = /^(?!.*[a-z]{2,} [a-z]{2,}).*\p{Script=Han}/su;

test("the whole board speaks Chinese, and leaves what people and agents wrote alone", async ({ page, server }) => {
  const goal = await server.owner.post("/goals", { objective: "Paint the shop" });
  const key = `${goal.key}-1`;
  const scripts: Promise<string>[] = [];
  page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.text().catch(() => "")));
  await page.goto(`/goals/${goal.key}`);
  await expect(page.getByRole("button", { name: "Add the first card" })).toBeVisible();
  expect((await Promise.all(scripts)).filter((script) => script.includes("新建卡片"))).toEqual([]);

  await page.getByRole("button", { name: "简体中文" }).click();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await page.getByRole("button", { name: "添加第一张卡片" }).click();

  await test.step("keys that an input method uses neither close nor submit", async () => {
    const input = await page.context().newCDPSession(page);
    await input.send("Input.imeSetComposition", { text: "shua", selectionStart: 4, selectionEnd: 4 });
    await page.keyboard.press("Escape");
    await page.keyboard.press("ControlOrMeta+Enter");
    await input.send("Input.insertText", { text: "刷墙" });
    await expect(page.getByLabel("标题")).toHaveValue("刷墙");
    expect((await server.owner.get(`/goals/${goal.key}/cards`)).items).toEqual([]);
  });

  await test.step("a field's fault is in Chinese, whether the page, zod or the server words it", async () => {
    const title = page.getByLabel("标题");
    for (const [text, fault] of [
      ["", "不能为空"],
      ["长".repeat(301), /\p{Script=Han}.*300/u],
    ] as const) {
      await title.fill(text);
      await title.press("Enter");
      await expect(title).toHaveAccessibleDescription(fault);
    }
    await title.fill("刷墙");
    await page.getByText("写入范围、").click();
    const scope = page.getByLabel("写入范围", { exact: true });
    await scope.fill("src/[");
    await title.press("Enter");
    await expect(scope).toHaveAccessibleDescription(CHINESE);
    await scope.clear();
  });

  // Words that the server also writes, and which must not be taken for the server's.
  const words = "Ready for an agent";
  await page.getByLabel("标题").fill(words);
  await page.getByRole("button", { name: "创建卡片" }).click();
  await expect(column(page, "ready")).toHaveAccessibleName("就绪");
  await expect(cardIn(page, "ready", key).locator("p")).toHaveText([words, CHINESE]);

  await lift(page, key);
  await expect(column(page, "running")).toHaveText(CHINESE);
  await dropOn(page, column(page, "done"));
  await expect(toast(page)).toHaveText(CHINESE);
  await expect(toast(page)).toContainText(key);
  await drag(page, key, "backlog");
  await expect(page.locator("[id^=DndLiveRegion]")).toHaveText(`已将 ${key} 放到“待办池”。`);
  await server.owner.card(key, "backlog");
  await drag(page, key, "ready");
  await server.owner.card(key, "ready");

  const agent = await server.addAgent("painter");
  async function writeBack(continuation) {
    const { lease } = await agent.post(`/cards/${key}/claim`);
    await agent.post(`/cards/${key}/writeback`, { fence: lease.fence, summary: words, continuation });
  }
  await writeBack({ type: "ask", question: words, options: ["Accept"] });
  await page.getByRole("link", { name: "收件箱" }).click();
  await expect(page).toHaveTitle("收件箱 · Loopboard");
  const question = page.locator("[data-gate]");
  await expect(question.getByRole("heading")).toHaveText(words);
  await question.getByRole("button", { name: "Accept" }).click();
  await server.owner.card(key, "ready");

  await writeBack({ type: "done" });
  await expect(question.getByRole("heading")).toHaveText(HAN);
  await expect(question).toContainText(`声称：${words}`);
  await expect(question.getByRole("button").first()).toHaveText(CHINESE);
  await question.getByRole("button", { name: /^接受/ }).click();
  await page.goBack();
  await cardIn(page, "done", key).getByText("已接受", { exact: true }).click();
  await panel(page).getByRole("tab", { name: "历史" }).click();
  await expect(panel(page).getByRole("listitem").first()).toHaveText(CHINESE);

  await page.getByRole("button", { name: "English" }).click();
  await expect(card(page, key)).toContainText("Accepted");
});

test.describe("on a phone that is set to Chinese", () => {
  test.use({ locale: "zh-CN", viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });

  test("a question is answered, the theme is kept, and the sign-in page has the switch", async ({ page, server }) => {
    const goal = await server.owner.post("/goals", { objective: "装修店面" });
    const { key } = await server.owner.post(`/goals/${goal.key}/cards`, { title: "刷墙" });
    await server.owner.post(`/cards/${key}/gate`, { question: "用什么颜色？", options: ["米白", "浅灰"] });
    await page.goto(`/goals/${goal.key}`);
    await page.getByRole("link", { name: "收件箱 1" }).tap();
    await page.getByRole("button", { name: "浅灰" }).tap();
    await expect(page.getByText("没有需要你处理的事")).toBeVisible();
    expect((await server.owner.get(`/cards/${key}`)).notes).toMatchObject([{ text: "浅灰" }]);

    await page.getByRole("button", { name: "菜单" }).tap();
    await page.getByRole("button", { name: "深色主题" }).tap();
    await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
    await page.context().clearCookies({ name: "loopboard-language" });
    await page.evaluate(() => localStorage.clear());
    await page.reload();
    await expect(page.getByRole("heading", { name: "登录 Loopboard" })).toBeVisible();
    await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
    await page.getByRole("button", { name: "English" }).tap();
    await expect(page.getByRole("heading", { name: "Sign in to Loopboard" })).toBeVisible();
  });
});
