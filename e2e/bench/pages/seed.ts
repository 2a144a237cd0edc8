import { eventually } from "../../support/client";
import { calculator, makeRepository, writeFiles } from "../../support/repository";
import type { TestServer } from "../../support/server";

/** The sample, CART, after a morning's work: false greens, proofs, a turn under way and questions. */
async function seedCart({ owner, addAgent }: TestServer): Promise<void> {
  await owner.post("/sample");
  const names: string[] = (await owner.get("/agents")).items.map(({ name }: { name: string }) => name);
  async function turn(card: string, agent: string, until: string): Promise<void> {
    await owner.post(`/cards/${card}/claim`, { agent: names.find((name) => name.startsWith(agent)) });
    await owner.card(card, until);
  }
  await turn("CART-2", "careful", "done");
  await turn("CART-1", "hasty", "ready");
  await turn("CART-3", "hasty", "ready");
  const scribe = await addAgent("scribe", undefined, ["sample"]);
  const { lease, workspace } = await scribe.post("/cards/CART-4/claim");
  writeFiles(workspace.path, { "README.md": "# Cart\n\nAll prices are in US cents.\n" });
  const done = { summary: "The README now names the currency.", continuation: { type: "done" } };
  await scribe.post("/cards/CART-4/writeback", { fence: lease.fence, ...done });
  await owner.card("CART-4", "gated");
  await turn("CART-1", "careful", "done");

  const file = async (title: string, fields?: object): Promise<string> =>
    (await owner.post("/goals/CART/cards", { title, ...fields })).key;
  const body = "Half a cent rounds **to even**, as `roundTax` does.\n\n- [x] Find the callers\n- [ ] Test $0.125";
  await file("Round half cents to even", { column: "backlog", body, labels: ["tax"] });
  await file("Show the tax on a line of its own", { column: "backlog", priority: 3, labels: ["tax", "receipt"] });
  await file("Refuse a negative quantity", { kind: "fix", priority: 1 });
  await file("Apply coupons before shipping", { dependsOn: ["CART-3"], labels: ["coupons"] });
  const question = { question: "Do gift cards count towards free shipping?", options: ["They count", "They do not"] };
  await owner.post(`/cards/${await file("Accept gift cards")}/gate`, question);
  await addAgent("steady", "echo Reading src/cart.js; echo Running the tests; sleep 1800");
  await owner.post(`/cards/${await file("Merge repeated items on the receipt")}/claim`, { agent: "steady" });
}

/** A Build loop, SUMS, that waits for its terms to be approved. */
async function seedLoop({ owner, addAgent }: TestServer): Promise<void> {
  const workspace = { repo: makeRepository(calculator.files) };
  await owner.post("/goals", { objective: "Sums should be right", loop: "build", workspace, autopilot: false });
  const planner = await addAgent("architect");
  const { card, lease } = await eventually(
    () => planner.post("/goals/SUMS/claim"),
    ({ card }) => card,
  );
  const criteria = [{ text: "Two and three make five", check: "grep -F 'a + b' src/add.js" }];
  const result = { objective: "Sums should be right", criteria };
  await planner.post(`/cards/${card.key}/writeback`, { fence: lease.fence, ...calculator.done, result });
}

export async function seed(server: TestServer): Promise<void> {
  await seedCart(server);
  await seedLoop(server);
  await server.owner.post("/memories", { kind: "worked", text: "Keep money in whole cents, and format it last." });
  await server.owner.post("/memories", { kind: "failed", text: "测试只覆盖一件商品时，发现不了数量算错的问题。" });
}
