import { parse, serialize } from "hono/utils/cookie";
import type { Actor } from "@/lib/core/actor";
import { refuse } from "@/lib/core/refusal";
import { SPENT_INVITATION } from "@/lib/people/invitation";
import { digest } from "@/server/execution/git/names";
import type { Tokens } from "./tokens";

const YEAR_SECONDS = 365 * 24 * 3600;

export interface Credentials {
  authorization?: string | null;
  cookie?: string | null;
}

function adviceFor({ authorization }: Credentials): string {
  if (!authorization) return "Send `Authorization: Bearer <token>`, or open the sign-in link that the server printed.";
  if (authorization.includes(" lbi_")) return SPENT_INVITATION;
  return "That token is not known. It may have been replaced, or its turn may be over. Get a new one.";
}

/** Turns a request's bearer token or cookie into the caller, and holds each caller to the rate limit. */
export class Sessions {
  private readonly cookieName: string;
  private second = 0;
  private readonly requests = new Map<Actor, number>();

  /** `installId` is the same on all servers that share a database, so a browser stays signed in across them. */
  constructor(
    readonly tokens: Tokens,
    installId: string,
    private readonly requestsPerSecond: number,
    private readonly publicUrl?: string,
  ) {
    // Cookies ignore ports, so two installs on one machine need two names.
    this.cookieName = `loopboard_${digest(installId).slice(0, 8)}`;
  }

  /** The Set-Cookie header that signs a browser in; null unless the token is a person's. */
  cookieFor(token: string): string | null {
    return this.tokens.holderOf(token)?.role ? this.cookie(token, YEAR_SECONDS) : null;
  }

  signedOutCookie(): string {
    return this.cookie("", 0);
  }

  identify({ authorization, cookie }: Credentials): Actor | undefined {
    if (authorization) return this.tokens.holderOf(/^Bearer +(.+)$/i.exec(authorization)?.[1]);
    const holder = this.tokens.holderOf(parse(cookie ?? "", this.cookieName)[this.cookieName]);
    return holder?.role ? holder : undefined;
  }

  authenticate(credentials: Credentials): Actor {
    const actor = this.identify(credentials) ?? refuse("unauthenticated", adviceFor(credentials));
    const now = Date.now();
    if (this.requestsPerSecond > 0) this.count(actor, Math.floor(now / 1000));
    this.tokens.noteUse(actor, now);
    return actor;
  }

  private cookie(value: string, maxAge: number): string {
    const secure = this.publicUrl?.startsWith("https:");
    return serialize(this.cookieName, value, { httpOnly: true, sameSite: "Lax", path: "/", maxAge, secure });
  }

  private count(actor: Actor, second: number): void {
    if (second !== this.second) this.requests.clear();
    this.second = second;
    const made = (this.requests.get(actor) ?? 0) + 1;
    this.requests.set(actor, made);
    if (made > this.requestsPerSecond) {
      refuse("rate_limited", `A token may make ${this.requestsPerSecond} requests a second. Wait a second.`);
    }
  }
}
