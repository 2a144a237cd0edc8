import { expect, test } from "vitest";
import { english } from "@/lib/messages/render";
import { answersTo, routeOf } from "./route";

const worker = (name, fields = {}) => ({ name, capabilities: [], clients: [], concurrency: 1, running: [], ...fields });
const demand = (fields = {}) => ({
  ...{ lane: "turn", needs: [], client: null, near: null, bound: false, obstacle: null, refusals: new Map() },
  ...fields,
});
const fleet = [
  worker("plain"),
  worker("gpu", { capabilities: ["gpu"], running: ["turn"] }),
  worker("both", { capabilities: ["gpu"], clients: ["claude"], running: ["check"] }),
];

function takers(fields, workers = fleet) {
  const route = routeOf(demand(fields), workers, true);
  return route.to === "queue"
    ? workers.filter((each) => answersTo(each, route.address)).map(({ name }) => name)
    : route;
}

test("a task is offered to the workers that have all that it needs, busy or not", () => {
  expect(takers({})).toEqual(["plain", "gpu", "both"]);
  expect(takers({ needs: ["gpu"] })).toEqual(["gpu", "both"]);
  expect(takers({ needs: ["gpu"], client: "claude" })).toEqual(["both"]);
  expect(takers({ client: "codex" })).toEqual({ to: "server" });
});

test("it goes back to the worker that has its session, but waits for it only if it is bound to it", () => {
  expect(takers({ near: "both" })).toEqual(["both"]);
  expect(takers({ near: "gpu" })).toEqual(["plain", "gpu", "both"]);
  expect(takers({ near: "gone" })).toEqual(["plain", "gpu", "both"]);
  expect(takers({ lane: "light", near: "gpu", bound: true })).toEqual(["gpu"]);
  expect(english(takers({ lane: "light", near: "gone", bound: true }).reason)).toContain("the worker gone");
});

test("a worker that handed it back is not offered it again", () => {
  const refusals = new Map([["plain", "No disk."]]);
  expect(takers({ refusals })).toEqual(["both"]);
  expect(takers({ refusals }, [fleet[0]])).toEqual({ to: "server" });
});

test("where the server runs nothing, the reason names what is missing", () => {
  const reason = (fields) => english(routeOf(demand(fields), fleet, false).reason);
  expect(reason({ needs: ["fpga"], client: "codex" })).toMatch(/fpga.*codex/);
  expect(reason({ obstacle: "Waits for smaller copy files" })).toBe("Waits for smaller copy files");
});
