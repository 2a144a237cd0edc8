import type { Handlers } from "./call";

export const previewHandlers: Handlers<"startPreview" | "getPreview" | "stopPreview"> = {
  async startPreview({ runtime: { previews }, actor, input: { card, from, wait }, signal }) {
    const preview = await previews.start(card, from);
    if (wait) await preview.untilRunning(signal);
    return previews.view(card, actor, from);
  },

  getPreview: ({ runtime: { previews }, actor, input }) => previews.view(input.card, actor, input.from),

  async stopPreview({ runtime: { previews }, actor, input: { card } }) {
    await previews.stop(card);
    return previews.view(card, actor);
  },
};
