import type { IncomingMessage } from "node:http";
import { type Problem, Refusal } from "@/lib/messages/refusal";

function tooLarge(limit: number): Problem {
  return { code: "too_large", detail: `This request's body may hold ${limit} bytes. Send less, or link to it.` };
}

const cutShort: Problem = { code: "invalid", detail: "body: The connection closed before its end. Send it again." };

/** Refuses as soon as the body is known to be over the limit, without keeping the rest. */
export function readBody(request: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > limit) throw new Refusal(tooLarge(limit));
    const chunks: Buffer[] = [];
    let size = 0;
    const keep = (chunk: Buffer): void => {
      size += chunk.length;
      if (size <= limit) return void chunks.push(chunk);
      // The connection has to outlive a refusal, which is sent on it.
      request.off("data", keep).pause();
      reject(new Refusal(tooLarge(limit)));
    };
    request.on("data", keep).on("error", () => reject(new Refusal(cutShort)));
    request.on("end", () => resolve(Buffer.concat(chunks)));
  });
}
