import { APICallError, type ModelMessage } from "ai";
import { LARGEST_UNSCALED_PICTURE } from "@/lib/core/attachments";
import { say } from "@/lib/messages/message";
import { notice } from "@/lib/model/agent";
import { withCaptions } from "@/server/execution/runners/common/pictures";
import type { TurnRequest } from "@/server/execution/runners/common/runner";

/** How endpoints turn down a picture: as a bad request, as too large, or with no model that takes one. */
const REFUSALS = [400, 404, 413, 415, 422, 500];

type Call<Reply> = (messages: ModelMessage[]) => Promise<Reply>;

/**
 * Adds the turn's pictures to its prompt in each call, so that the stored history holds none. Nothing says whether a
 * model takes pictures, so a first call that is refused with them is made again without. After that they stay, since
 * Claude's thinking is signed together with the prompt.
 */
export function showingPictures<Reply>(turn: TurnRequest, prompt: ModelMessage, call: Call<Reply>): Call<Reply> {
  let pictures = (turn.pictures ?? []).filter(({ content }) => content.length <= LARGEST_UNSCALED_PICTURE);
  let wereTaken = false;
  return async (messages) => {
    const at = messages.indexOf(prompt);
    const text = messages[at]?.content;
    if (pictures.length === 0 || typeof text !== "string") return call(messages);
    const images = pictures.map(({ type, content }) => ({ type: "image" as const, image: content, mediaType: type }));
    try {
      const reply = await call(
        messages.with(at, { role: "user", content: [...images, { type: "text", text: withCaptions(text, pictures) }] }),
      );
      wereTaken = true;
      return reply;
    } catch (error) {
      if (wereTaken || !APICallError.isInstance(error) || !REFUSALS.includes(error.statusCode ?? 0)) throw error;
      pictures = [];
      turn.emit(notice(say("attachment.picturesRefused")));
      return call(messages);
    }
  };
}
