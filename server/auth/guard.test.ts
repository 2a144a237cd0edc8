import { expect, test } from "vitest";
import { rendered } from "@/lib/messages/render";
import { publicUrlOf, refuseForeign } from "./guard";

const site = "https://board.example.com";

test("only loopback may be served with no public URL", () => {
  for (const host of ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
    expect(publicUrlOf(host, undefined)).toBeUndefined();
  for (const host of ["0.0.0.0", "::", "", "192.0.2.1", "127.0.0.1.example.com"]) {
    expect(() => publicUrlOf(host, undefined)).toThrow("LOOPBOARD_PUBLIC_URL or --public-url");
  }
});

test("a public URL is an origin", () => {
  expect(publicUrlOf("0.0.0.0", "HTTPS://Board.Example.com:443/")).toBe(site);
  for (const given of [
    "board.example.com",
    `${site}/board`,
    `${site}?a`,
    "https://me:x@example.com",
    "ftp://example.com",
  ]) {
    expect(() => publicUrlOf("0.0.0.0", given)).toThrow("The public URL must be");
  }
});

test.for([
  ["a proxy that keeps Host", { host: "board.example.com", origin: site }, null],
  ["one that adds the port", { host: "board.example.com:443", origin: site }, null],
  ["one that names a container", { host: "server:4870", origin: site }, null],
  ["one that names an address", { host: "[fd00::2]:4870", origin: site }, null],
  [
    "a link from a chat",
    { host: "board.example.com", "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" },
    null,
  ],
  ["a name that a site points here", { host: "a.test", "x-forwarded-host": "board.example.com" }, "Host"],
  ["no Host", {}, "Host"],
  ["the same name without TLS", { host: "board.example.com", origin: "http://board.example.com" }, "Origin"],
  ["another port", { host: "board.example.com", origin: `${site}:8443` }, "Origin"],
  ["a sandboxed page", { host: "board.example.com", origin: "null" }, "Origin"],
  [
    "a sibling's script",
    { host: "board.example.com", "sec-fetch-site": "same-site", "sec-fetch-dest": "script" },
    "Origin",
  ],
])("beyond loopback: %s", ([, headers, refused]) => {
  expect(/Host|Origin/.exec(rendered(refuseForeign(headers, "0.0.0.0", site))?.detail)?.[0] ?? null).toBe(refused);
});

test("on loopback, no other name or address is answered", () => {
  for (const host of ["server:4870", "192.0.2.1", "board.example.com"])
    expect(rendered(refuseForeign({ host }, "127.0.0.1"))?.code).toBe("forbidden");
});
