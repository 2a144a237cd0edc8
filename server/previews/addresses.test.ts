import { expect, test } from "vitest";
import { hostMatcher, originsOf, previewUrlOf } from "./addresses";

const name = "shop-1-0123abcd";
const local = { boundTo: "127.0.0.1", url: "http://127.0.0.1:4870" };
const lan = { ...local, boundTo: "0.0.0.0", publicUrl: "http://10.0.0.5:4870" };
const proxied = { ...local, publicUrl: "https://board.example.com" };

test.each([
  [local, undefined, [`http://${name}.localhost:4870`, "http://localhost:5000"]],
  [local, "http://localhost:9999", [`http://${name}.localhost:9999`, "http://127.0.0.1:5000"]],
  [lan, undefined, ["http://10.0.0.5:5000"]],
  [proxied, undefined, [`https://${name}.board.example.com`]],
  [{ ...proxied, previewUrl: "https://*-board.example.com" }, undefined, [`https://${name}-board.example.com`]],
  [{ ...lan, publicUrl: "https://10.0.0.5" }, undefined, []],
])("a preview's origins for %j from %s", (reach, from, origins) => {
  expect(originsOf(reach, { name, port: 5000 }, from).all).toEqual(origins);
});

test("only a preview's own names are taken from the board", () => {
  const hosts = [
    `${name}.board.example.com`,
    `${name}.localhost:1`,
    "board.example.com",
    "board.localhost",
    `${name}.other.com`,
  ];
  expect(hosts.map(hostMatcher(proxied))).toEqual([name, name, null, null, null]);
  const shared = hostMatcher({ ...proxied, previewUrl: "https://board.example.com:8443" });
  expect(["board.example.com:8443", "board.example.com"].map(shared)).toEqual(["", null]);
});

test("the setting has to be an origin, and not the board's", () => {
  expect(previewUrlOf("https://*.Apps.example.com/", proxied.publicUrl)).toBe("https://*.apps.example.com");
  for (const wrong of [
    "https://board.example.com",
    "https://apps.example.com/previews",
    "*.example.com",
    "https://*.*.a.com",
  ])
    expect(() => previewUrlOf(wrong, proxied.publicUrl)).toThrow("LOOPBOARD_PREVIEW_URL");
});
