import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { ALONE_MS, JobLink } from "./link";

/** A link to a mock server that answers heartbeats, and turns every other call away after a long wait. */
async function linkToStalledServer() {
  vi.useFakeTimers({ toFake: ["Date"] });
  const server = createServer(async (request, response) => {
    if (request.url.endsWith("/beat")) {
      return response.end(JSON.stringify({ turnToken: null, commit: null, stop: null }));
    }
    vi.setSystemTime(Date.now() + ALONE_MS * 0.6);
    await link.beat();
    response.writeHead(503).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => {
    vi.useRealTimers();
    server.close();
  });
  await once(server, "listening");
  const caller = { server: `http://127.0.0.1:${server.address().port}`, name: "oak" };
  const link = new JobLink({ ...caller, stopping: new AbortController().signal }, { id: "job", token: "token" });
  return link;
}

test("a worker that gives up on a job stops its task too", async () => {
  const link = await linkToStalledServer();
  expect(await link.start([])).toBeNull();
  expect(link.over).toBe(true);
  expect(link.stop.signal.reason.message).toBe("The worker lost touch with the server.");
});
