import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { counter, gist, tap, testGoal } from "./testing";

async function takePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { port: server.address().port, free: () => once(server.close(), "close") };
}

const card = { kind: "task", check: "test -f made" };
const listening = (port, onError) => `require("node:test")("serves", async () => {
  const server = require("node:net").createServer().listen(${port}, "127.0.0.1");
  await require("node:events").once(server, "listening").catch((error) => { throw ${onError}; });
  server.close();
  require("node:assert").equal(require("./app.js"), 1);
});`;

test.each([
  ["says so", "error"],
  ["does not say why", 'new Error("No server")'],
])("a base that was red while its port was taken, and %s, excuses no later break", async (_, onError) => {
  const { port, free } = await takePort();
  const goal = await testGoal({ "app.js": "module.exports = 1;", "app.test.js": listening(port, onError) }, tap);
  await goal.judge({ made: "" }, { card });
  await free();
  expect(gist(await goal.judge({ made: "", "app.js": "module.exports = 2;" }, { card }))).toBe("failed run");
});

test("an entry check whose port is taken passes in a network of its own, and in the machine's decides nothing", async () => {
  const [{ port, free }, service] = [await takePort(), await takePort()];
  const entry = `node -e 'require("net").createServer().listen(${port}, "127.0.0.1", process.exit)'`;
  const apart = await testGoal({ "app.js": "" }, { entry });
  expect(gist(await apart.judge({ made: "" }, { card }))).toBe("passed");

  const call = `node -e 'require("net").connect(${service.port}, "127.0.0.1", process.exit)'`;
  const goal = await testGoal({ "app.js": "" }, { entry: `${call} && ${entry}` });
  expect(gist(await goal.judge({ made: "" }, { card }))).toBe("inconclusive entry");
  await free();
  expect(gist(await goal.judge({ made: "" }, { card }))).toBe("passed");
});

test("Cargo's target folder keeps built dependencies from tree to tree, and nothing of the project's own", async () => {
  const builds = counter();
  const [theirs, ours] = ["my-app-macros", "my-app"].map((name) => `${name}-0123456789abcdef`);
  const own = [`debug/.fingerprint/${ours}`, `debug/build/${ours}`, "debug/my-app", "tmp"].map(
    (path) => `target/${path}`,
  );
  // It lays the folder out as Cargo does.
  const build = `for path in ${own.join(" ")}; do test ! -e $path || exit 1; done
    test -d target/debug/.fingerprint/${theirs} || ${builds.tick}
    mkdir -p target/debug/.fingerprint/${theirs} ${own.join(" ")} && touch target/CACHEDIR.TAG`;
  const goal = await testGoal({ "Cargo.toml": '[package]\nname = "my-app"\n' }, { lint: build });
  for (const [made, rerun, count] of [
    ["a", false, 1],
    ["b", false, 1],
    ["b", true, 2],
  ]) {
    expect(gist(await goal.judge({ made }, { card, rerun }))).toBe("passed");
    expect(builds.count()).toBe(count);
  }
});
