import type { IncomingMessage } from "node:http";
import { type Problem, Refusal } from "@/lib/core/refusal";

export function tooLarge(limit: number): Problem {
  return { code: "too_large", detail: `This request's body may hold ${limit} bytes. Send less, or link to it.` };
}

/** Refuses as soon as the body is known to be over the limit, without keeping the rest. */
export async function readBody(request: IncomingMessage, limit: number): Promise<Buffer> {
  if (Number(request.headers["content-length"]) > limit) throw new Refusal(tooLarge(limit));
  const chunks: Buffer[] = [];
  let size = 0;
  // The connection has to outlive a refusal, which is sent on it.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > limit) throw new Refusal(tooLarge(limit));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
