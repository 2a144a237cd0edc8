import { expect, onTestFinished, test, vi } from "vitest";
import { testStore } from "@/e2e/support/store";
import { temporaryFolder } from "@/e2e/support/temporary";
import { owner } from "@/lib/core/actor";
import { Engine } from "@/server/engine/engine";
import { Sessions } from "./sessions";
import { Tokens } from "./tokens";

function install() {
  const opened = testStore(temporaryFolder("tokens"));
  onTestFinished(async () => (await opened).close());
  let now = 0;
  return async function start(ownerToken?: string) {
    const store = await opened;
    const engine = await Engine.open(store, { now: () => ++now });
    const tokens = await Tokens.open(engine, ownerToken);
    const issue = (label?) => engine.write((batch) => tokens.issue(batch, owner, label));
    const use = async (token) => {
      tokens.noteUse(tokens.holderOf(token), Date.UTC(2030, 0) + ++now);
      await engine.write(() => {});
    };
    return { store, tokens, issue, use, printed: ownerToken ? null : await issue() };
  };
}

test("the tokens that starts print do not pile up, and one in use outlasts the unused", async () => {
  const start = install();
  const first = await start();
  await first.use(first.printed);
  const named = await first.issue({ origin: "named", name: "Script" });
  for (let count = 0; count < 10; count++) await start();
  expect(await first.store.tokens()).toHaveLength(5);
  expect((await start()).tokens.holderOf(first.printed)).toMatchObject(owner);

  for (let count = 0; count < 25; count++) {
    const { use, printed } = await start();
    await use(printed);
  }
  const { tokens, store } = await start();
  expect([tokens.holderOf(first.printed), tokens.holderOf(named)?.role]).toEqual([undefined, "owner"]);
  expect([(await store.tokens()).length, (await store.documents()).length]).toEqual([24, 24]);
});

test("LOOPBOARD_OWNER_TOKEN replaces the printed tokens, and leaves named ones", async () => {
  const start = install();
  const { printed, issue } = await start();
  const named = await issue({ origin: "named", name: "Script" });
  const { tokens } = await start("from-the-environment");
  const roles = [printed, named, "from-the-environment"].map((token) => tokens.holderOf(token)?.role);
  expect(roles).toEqual([undefined, "owner", "owner"]);
});

test("the rate limit is for one token and one second", async () => {
  const { tokens, printed, issue, use } = await install()();
  const other = await issue({ origin: "named", name: "Other" });
  for (const token of [printed, other]) await use(token);
  const sessions = new Sessions(tokens, "install", 2);
  const call = (token) => () => sessions.authenticate(`Bearer ${token}`);
  vi.useFakeTimers({ toFake: ["Date"], now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  for (const token of [printed, printed, other]) expect(call(token)).not.toThrow();
  expect(call(printed)).toThrow("2 requests a second");
  vi.advanceTimersByTime(1000);
  expect(call(printed)).not.toThrow();
});
