import { once } from "node:events";
import { createServer } from "node:net";
import { expect, test, vi } from "vitest";
import { startProxy } from "../../e2e/support/proxy";
import { fetchOutside, noProxyVariables } from "./proxy";

test.each([
  [{}, undefined, "localhost,127.0.0.1,::1"],
  [
    { NO_PROXY: ".corp, localhost", no_proxy: "db" },
    "http://board.lan:4870",
    "db,.corp,localhost,127.0.0.1,::1,board.lan",
  ],
  [{}, "http://[fd00::1]:4870", "localhost,127.0.0.1,::1,[fd00::1],fd00::1"],
  [{ NO_PROXY: "*" }, undefined, "*"],
])("%o and %s go round the proxy as %s", (env, url, list) => {
  expect(noProxyVariables(env, url)).toEqual({ NO_PROXY: list, no_proxy: list });
});

test.runIf(process.platform === "linux")(
  "HTTPS is tunnelled, also through an ALL_PROXY with no scheme",
  async (context) => {
    const proxy = await startProxy();
    const hangsUp = createServer((socket) => socket.destroy());
    await once(hangsUp.listen(0, "127.0.0.2"), "listening");
    context.onTestFinished(() => {
      vi.unstubAllEnvs();
      proxy.close();
      hangsUp.close();
    });
    for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv("ALL_PROXY", new URL(proxy.url).host);
    const address = `127.0.0.2:${hangsUp.address().port}`;
    await expect(fetchOutside(`https://${address}/`, { headers: { "x-api-key": "walrus" } })).rejects.toThrow();
    expect(proxy.seen()).toContain(`CONNECT ${address}`);
    expect(proxy.seen()).not.toContain("walrus");
  },
);
