import type { IncomingMessage } from "node:http";
import getRawBody from "raw-body";
import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";

// Both leave the connection open, since a refusal is sent on it.

/** Refuses as soon as the body is known to be over the limit, without keeping the rest. */
export function readBody(request: IncomingMessage, limit: number): Promise<Buffer> {
  return getRawBody(request, { limit, length: request.headers["content-length"] }).catch(({ status }) =>
    status === 413
      ? refuse("too_large", say("request.bodyTooLarge", { limit }))
      : refuseField("body", say("request.cutShort")),
  );
}

/** For a body that is too large to hold in memory. */
export async function* streamBody(
  request: IncomingMessage,
  limit: number,
  refuseLarge: () => never,
): AsyncGenerator<Buffer> {
  if (Number(request.headers["content-length"]) > limit) refuseLarge();
  let size = 0;
  for await (const piece of request.iterator({ destroyOnReturn: false })) {
    size += piece.length;
    if (size > limit) refuseLarge();
    yield piece;
  }
}
