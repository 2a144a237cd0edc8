import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { say } from "@/lib/messages/message";
import type { Problem } from "@/lib/messages/refusal";

export const isLoopback = (name: string): boolean => /^(localhost|::1|127(\.\d+){3})$/i.test(name);

/** The origin at which people reach the server, where one is set. It throws unless the server may start so. */
export function publicUrlOf(boundTo: string, given: string | undefined): string | undefined {
  const example = "such as https://board.example.com";
  if (!given) {
    if (isLoopback(boundTo)) return undefined;
    throw new Error(
      `--host ${boundTo} opens Loopboard to other machines, so it has to know the address that people will use. ` +
        `Set LOOPBOARD_PUBLIC_URL or --public-url to that address, ${example}.`,
    );
  }
  const url = /^https?:\/\//i.test(given) && URL.canParse(given) ? new URL(given) : null;
  if (url && url.href === `${url.origin}/`) return url.origin;
  throw new Error(`The public URL must be a scheme, a host and at most a port, ${example}. It cannot have a path.`);
}

/** Beyond loopback, a proxy or a worker may use an address, or a name with no dot, which no web site can own. */
function isOurName(name: string, boundTo: string): boolean {
  if (isLoopback(name) || name === boundTo.toLowerCase()) return true;
  return !isLoopback(boundTo) && (isIP(name) !== 0 || !name.includes(".") || name === hostname().toLowerCase());
}

const foreignHost: Problem = {
  code: "forbidden",
  detail: say("access.foreignHost"),
};
const foreignOrigin: Problem = {
  code: "forbidden",
  detail: say("access.foreignOrigin"),
};

function nameIn(host: string): string | undefined {
  const match = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/i.exec(host);
  return (match?.[1] ?? match?.[2])?.toLowerCase();
}

/**
 * The Host check stops a site that points its own name at this machine. The Origin check stops a page of another
 * site, or of another port on this one, from calling through the browser. No forwarded header is trusted.
 */
export function refuseForeign(headers: IncomingHttpHeaders, boundTo: string, publicUrl?: string): Problem | null {
  const { host = "", origin, "sec-fetch-site": site } = headers;
  const name = nameIn(host);
  if (!name) return foreignHost;
  const isLocal = isOurName(name, boundTo);
  if (!isLocal && !(publicUrl && name === nameIn(new URL(publicUrl).host))) return foreignHost;
  // A script or an image names no Origin. Of all that another page can ask for, only following a link is fair.
  if (site?.endsWith("-site") && headers["sec-fetch-dest"] !== "document") return foreignOrigin;
  if (origin === undefined || origin === publicUrl) return null;
  return isLocal && origin.replace(/^https?:\/\//, "") === host.toLowerCase() ? null : foreignOrigin;
}
