import { expect, test } from "vitest";
import { labelled, listed, say, sentences } from "@/lib/messages/message";
import { rendered } from "@/lib/messages/render";
import { rekeyer } from "./rekey";

const rekeyed = (kind, data) => rendered(rekeyer("UTF", "COPY")({ actor: { kind, name: "ada" }, data })).data;

test("Loopboard's own words follow the new key, whoever caused them and wherever they stand", () => {
  const waits = say("reason.blocked", { keys: listed(["UTF-1", "UTF-2", "UTF-3"], 2) });
  const followed = "It waits for COPY-1, COPY-2 and 1 more.";
  expect(rekeyed("agent", { reason: sentences("UTF-8", waits) })).toEqual({ reason: `UTF-8 ${followed}` });
  expect(rekeyed("system", { title: waits })).toEqual({ title: followed });
});

test("what a person wrote stays, also where a message quotes it", () => {
  const data = {
    text: "UTF-8",
    options: [{ id: "UTF-8", label: "UTF-8" }],
    reason: say("reason.reopenedBecause", { reason: "UTF-8" }),
    question: say("event.created", { title: "UTF-8" }),
    said: labelled("UTF-8", "UTF-8"),
  };
  expect(rekeyed("person", data)).toEqual(rendered(data));
});
