import { isIP } from "node:net";
import { isLoopback } from "@/server/auth/guard";

/** How the server can be reached. */
export interface Reach {
  boundTo: string;
  url: string;
  publicUrl?: string;
  /** LOOPBOARD_PREVIEW_URL: an origin that leads to the server's port. A `*` in it stands for a preview's name. */
  previewUrl?: string;
}

/** A card's key and eight hexadecimal digits. */
const NAME = "([a-z0-9]+-\\d+-[0-9a-f]{8})";

const bareHost = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, "");

/** An address has no names below it. */
function below(board: URL): string[] {
  return isIP(bareHost(board)) ? [] : [`${board.protocol}//*.${board.host}`];
}

/** With no proxy and no TLS between, other machines can reach any port of this one. */
export function isDirect({ boundTo, publicUrl, previewUrl }: Reach): boolean {
  return !previewUrl && !isLoopback(boundTo) && !!publicUrl?.startsWith("http:");
}

function publicOrigins({ publicUrl, previewUrl }: Reach): string[] {
  return previewUrl ? [previewUrl] : publicUrl ? below(new URL(publicUrl)) : [];
}

export interface Origins {
  /** For a program, which may not know that any name under .localhost is this machine. */
  plain: string | undefined;
  /** Those that a browser may try, in order. */
  all: string[];
}

/**
 * The origins of a preview, for someone who reaches the board at `from`. Cookies are not separated by port, so each
 * has another host than the board wherever one can be had.
 */
export function originsOf(reach: Reach, { name, port }: { name: string; port: number }, from?: string): Origins {
  const board = new URL(from ?? reach.publicUrl ?? reach.url);
  const named = (origins: string[]): string[] => origins.map((origin) => origin.replace("*", name));
  if (isLoopback(bareHost(board))) {
    const plain = `http://${board.hostname === "localhost" ? "127.0.0.1" : "localhost"}:${port}`;
    // It shares the board's port, and so also passes through an SSH tunnel.
    const tunnelled = `${board.protocol}//*.localhost${board.port && `:${board.port}`}`;
    return { plain, all: named([tunnelled, plain, ...publicOrigins(reach)]) };
  }
  const all = named([...(isDirect(reach) ? [`http://${board.hostname}:${port}`] : []), ...publicOrigins(reach)]);
  return { plain: all[0], all };
}

/**
 * Tells the Hosts that are a preview's from the board's. It gives the preview's name, or "" for an origin that all
 * previews share, and null for any other.
 */
export function hostMatcher(reach: Reach): (host: string) => string | null {
  const patterns = ["http://*.localhost", ...publicOrigins(reach)].map((origin) => {
    const host = origin.replace(/^https?:\/\//, "").replace(/[.[\]]/g, "\\$&");
    // One origin for all may differ from the board's by its port alone.
    return new RegExp(`^${host.includes("*") ? `${host.replace(/:\d+$/, "").replace("*", NAME)}(?::\\d+)?` : host}$`);
  });
  return (host) => {
    const match = patterns.map((pattern) => pattern.exec(host.toLowerCase())).find(Boolean);
    return match ? (match[1] ?? "") : null;
  };
}

/** It throws unless the setting names an origin apart from the board's. */
export function previewUrlOf(given: string | undefined, publicUrl: string | undefined): string | undefined {
  if (!given) return undefined;
  const url = /^https?:\/\/[^*]*\*?[^*]*$/i.test(given) && URL.canParse(given) ? new URL(given) : null;
  if (!url || url.href !== `${url.origin}/`) {
    throw new Error("LOOPBOARD_PREVIEW_URL must be an origin with no path, such as https://*.previews.example.com.");
  }
  if (!publicUrl) throw new Error("LOOPBOARD_PREVIEW_URL needs LOOPBOARD_PUBLIC_URL. Set that too.");
  if (url.host === new URL(publicUrl).host) {
    throw new Error("LOOPBOARD_PREVIEW_URL must have another host or port than the board, whose session it would get.");
  }
  return url.origin;
}
