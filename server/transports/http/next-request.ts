import { IncomingMessage } from "node:http";
import { refuseField } from "@/lib/messages/refusal";
import { limits } from "@/lib/model/fields";
import { checkShape, parseJson } from "@/lib/model/parse";
import type { Sessions } from "@/server/auth/sessions";
import { readBody } from "@/server/base/body";
import { PATH_HEADER } from "@/server/bridge";

function checkEscapes(path: string): void {
  try {
    decodeURIComponent(path);
  } catch {
    refuseField("path", "It has a % that does not start a UTF-8 escape. Copy the link again, whole.");
  }
}

/** The same request, with the body that has been read from it. */
function withBody({ socket, method, url, headers }: IncomingMessage, body: Buffer): IncomingMessage {
  const request = Object.assign(new IncomingMessage(socket), { method, url, headers, complete: true });
  request.push(body);
  request.push(null);
  return request;
}

/** The request to hand to Next, which would decode a stranger's body, and answers most bad input with a bare 500. */
export async function forNext(sessions: Sessions, request: IncomingMessage): Promise<IncomingMessage> {
  const { method, headers, url = "" } = request;
  const [path = ""] = url.split("?", 1);
  checkEscapes(path);
  headers[PATH_HEADER] = path;
  // Next refuses an action whose Origin is not the forwarded host. The guard has judged the Origin, proxy or none.
  headers["x-forwarded-host"] = headers.origin?.replace(/^https?:\/\//, "") ?? headers.host;
  headers["x-forwarded-proto"] = "http";
  if (method === "GET" || method === "HEAD") return request;

  const body = await readBody(request, limits.bodyBytes);
  const args = parseJson(body);
  if (!Array.isArray(args)) refuseField("body", "An action's arguments are a JSON list. Programs use /api/v1.");
  sessions.needPerson(args[0]);
  for (const argument of args) checkShape(argument);
  return withBody(request, body);
}
