const body = "Half a cent rounds **to even**.\n\n- [x] Find the callers\n- [ ] Test $0.125";
const question = { question: "Do gift cards count towards free shipping?", options: ["They count", "They do not"] };

/**
 * Fills an empty board with the sample after a morning's work: a proof, a false "done", a question and a backlog.
 * @param {string} url
 * @param {string} token
 */
export async function seed(url, token) {
  /**
   * @param {string} path
   * @param {object} [input] With one, it is a POST.
   */
  async function call(path, input) {
    const headers = { authorization: `Bearer ${token}` };
    const reply = await fetch(`${url}/api/v1${path}`, {
      headers,
      method: input && "POST",
      body: JSON.stringify(input),
    });
    if (!reply.ok) throw new Error(`${path}: ${await reply.text()}`);
    return reply.json();
  }
  if ((await call("/goals")).items.length > 0) return;

  await call("/sample", {});
  await call("/goals/CART/cards", { title: "Round half cents to even", column: "backlog", body });
  await call("/goals/CART/cards", { title: "Apply coupons before shipping", dependsOn: ["CART-3"] });
  const { key } = await call("/goals/CART/cards", { title: "Accept gift cards" });
  await call(`/cards/${key}/gate`, question);
  await call("/memories", { kind: "worked", text: "Keep money in whole cents, and format it last." });
  /** @type {{ name: string }[]} */
  const agents = (await call("/agents")).items;
  for (const { name } of agents) await call(`/cards/CART-${name.startsWith("hasty") ? 1 : 2}/claim`, { agent: name });
}
