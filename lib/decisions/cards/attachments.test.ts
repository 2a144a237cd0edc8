import fc from "fast-check";
import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { isPlainName, placedAmong, plainName } from "@/lib/core/attachments";
import { CARD, call, created, event, given, OTHER } from "@/lib/decisions/testing";
import { findCard } from "@/lib/model/state";
import { attach } from "./attachments";

const file = (name, digit) => ({ name, type: "image/png", bytes: 1, sha256: digit.repeat(64), redacted: false });
const attached = (card, name, digit) => ({
  actor: owner,
  decide: (state, context) => attach(findCard(state, card), file(name, digit), context),
});
const namesFor = (goal, card) => goal.read("packet", { card }).attachments.map(({ name }) => name);

test("any file name becomes one plain name, also once it is numbered", () => {
  const piece = fc.oneof(
    fc.string({ unit: "grapheme", size: "large" }),
    fc.constantFrom("..", ".", "/", "\\", "\n", "图".repeat(99)),
  );
  const holds = (pieces) => {
    const name = plainName(pieces.join(""));
    return [name, placedAmong([file(name, "a")], file(name, "b")).name].every(
      (one) => isPlainName(one) && !/\p{Cc}/u.test(one),
    );
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 4 }), holds), { seed: 18 });
  expect(["C:\\shots\\a b.png", "..", "\u202egnp.exe"].map(plainName)).toEqual(["a b.png", "file", "gnp.exe"]);
});

test("a name that is taken gains a number, in any case, and the same file is attached once", () => {
  const goal = given(created(), attached(CARD, "image.png", "a"), attached(CARD, "Image.png", "b"));
  goal.when(attached(CARD, "image.png", "b")).yields();
  expect(namesFor(goal, CARD)).toEqual(["image.png", "Image-2.png"]);
});

test("a part gets its parent's files beside its own", () => {
  const goal = given(
    created(),
    created(OTHER, { parent: CARD }),
    attached(CARD, "a.png", "a"),
    attached(OTHER, "a.png", "b"),
  );
  expect(namesFor(goal, OTHER)).toEqual(["a.png", "a-2.png"]);
});

test("an answer's files reach every card that its question holds", () => {
  const ask = (card) => call(owner, "gate", { card, question: "Which logo?" });
  const goal = given(created(), created(OTHER), ask(CARD), ask(OTHER), attached(CARD, "logo.png", "a"));
  goal.when(call(owner, "answer", { attachments: ["other.png"] })).refuses("invalid", "no attachment named other.png");
  goal.and(call(owner, "answer", { attachments: ["logo.png"] }));
  expect(namesFor(goal, OTHER)).toEqual(["logo.png"]);
  expect(goal.read("packet", { card: OTHER }).decisions[0].text).toBe("[Attached: logo.png]");
});

test("a message needs a text or a file", () => {
  given(created())
    .when(call(owner, "comment", { attachments: [] }))
    .refuses("invalid", "text");
});

test("a loaded log cannot name a file outside the goal's folder", () => {
  for (const fields of [{ name: "../x" }, { sha256: "../../loopboard.db" }]) {
    const attachment = { ...file("a.png", "a"), by: "owner", at: "", ...fields };
    expect(() => given(created(), event("card.attached", CARD, { attachment }))).toThrow(Object.keys(fields)[0]);
  }
});
