import { expect, test, vi } from "vitest";
import { attach, picture } from "../support/attachments";
import { fixTheCalculator, openProduct, writeBack } from "./support/product";
import { subjects } from "./support/subjects";

vi.setConfig({ testTimeout: 300_000, maxConcurrency: 2 });

/** The pictures in a request, in any of the four protocols, in base64. Text that only quotes one does not count. */
function picturesIn({ body }) {
  const found = [];
  JSON.parse(body, (_, part) => {
    const url = part?.type === "input_image" ? part.image_url : part?.type === "image_url" && part.image_url.url;
    if (url) found.push(url.replace("data:image/png;base64,", ""));
    if (part?.type === "image" && part.source.media_type === "image/png") found.push(part.source.data);
    if (part?.inlineData?.mimeType === "image/png") found.push(part.inlineData.data);
    return part;
  });
  return found;
}

const [bug, wanted] = [picture(200), picture(20)];

test.concurrent.for(subjects)(
  "$name: sends attached pictures to its model as pictures, each once",
  async (subject, context) => {
    const { server, owner, model, key, dispatch } = await openProduct(subject, context);
    await attach(server, key, "the bug, close up", bug);
    const ask = { summary: "Unsure.", continuation: { type: "ask", question: "How should it look?" } };
    model.play([writeBack(subject, ask)]);
    await dispatch();
    const { gates } = await owner.card(key, "gated");
    expect(picturesIn(model.requests[0])).toEqual([bug.toString("base64")]);

    const next = [{ run: 'ls "$LOOPBOARD_ATTACHMENTS"/*' }, { say: "Seen." }];
    model.play([], ({ body }) => (body.includes("Like this.") && next.shift()) || { say: "Done." });
    await attach(server, key, "wanted.png", wanted);
    await owner.patch(`/goals/${key.split("-")[0]}`, { quota: { turns: 2 } });
    await owner.post(`/gates/${gates[0]}/answer`, { text: "Like this.", attachments: ["wanted.png"] });
    await vi.waitUntil(() => next.length === 0, { timeout: 200_000 });
    const last = model.requests.at(-1);
    expect(picturesIn(last)).toEqual([bug, wanted].map((one) => one.toString("base64")));
    expect(last.body).toContain("/attachments/wanted.png");
  },
);

test("a model that takes no pictures still does the card", async (context) => {
  const subject = subjects.find(({ name }) => name === "llm (openai-compatible)");
  const { server, owner, model, key, dispatch, transcript } = await openProduct(subject, context);
  await attach(server, key, "bug.png", bug);
  const steps = fixTheCalculator(subject);
  model.play([], (request) => (picturesIn(request).length > 0 ? { status: 400 } : steps.shift()));
  await dispatch();
  expect(await owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
  expect(JSON.stringify(await transcript())).toContain("gets them only as files");
});
