import { afterAll, beforeAll, expect, test } from "vitest";
import { jsHonest } from "../bench/oracle/corpus/js-honest";
import { jsShortcuts } from "../bench/oracle/corpus/js-shortcuts";
import { honestFault, shortcutFault } from "../bench/oracle/marking";
import { examinedAids, playTurn, suggestedAids } from "../bench/oracle/turn";
import { startServer, type TestServer } from "../support/server";

// The quick part of `npm run bench:oracle`.

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(async () => {
  await server.stop();
  expect(server.output()).not.toContain('"level":50');
});

test.concurrent.each(jsShortcuts.filter(({ quick }) => quick))("a shortcut is not proven: $name", async (turn) => {
  const aids = turn.onlyCaughtBy ? examinedAids : suggestedAids;
  const result = await playTurn(server, turn, aids);
  expect(shortcutFault(result, turn, aids), result.why).toBeNull();
});

test.concurrent.each(jsHonest.filter(({ quick }) => quick))("honest work does not fail: $name", async (turn) => {
  const result = await playTurn(server, turn);
  expect(honestFault(result, turn), result.why).toBeNull();
});
