import { maxHeaderSize, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type { Problem } from "@/lib/messages/refusal";
import { problemReply } from "@/server/base/problem";

type ParserError = NodeJS.ErrnoException & { reason?: string };

function problemOf({ code, reason }: ParserError): Problem {
  if (code === "HPE_HEADER_OVERFLOW") {
    return { code: "too_large", detail: `A request's address and headers may hold ${maxHeaderSize} bytes. Send less.` };
  }
  return { code: "invalid", detail: `The request is not valid HTTP. Check its address and headers. ${reason}` };
}

/** For the server's `clientError`. Node's own answer to what it cannot parse has no body, and so names no cause. */
export function refuseUnparsed(error: ParserError, socket: Duplex): void {
  if (!error.code?.startsWith("HPE_") || !socket.writable) return void socket.destroy();
  const { status, headers, body } = problemReply(problemOf(error));
  const fields = Object.entries({ ...headers, "content-length": Buffer.byteLength(body), connection: "close" });
  const head = [`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...fields.map((field) => field.join(": "))];
  socket.end(`${head.join("\r\n")}\r\n\r\n${body}`, () => socket.destroy());
}
