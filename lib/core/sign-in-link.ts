/** A sign-in link or an invitation's, as it was pasted: perhaps with the brackets and full stop of the message around it. */
export function pastedLink(text: string): { isInvitation: boolean; token: string } | undefined {
  const [, page, query] = /\/(sign-in|invitation)\?([^\s#<>"]+)/.exec(text) ?? [];
  const token = new URLSearchParams(query).get("token");
  return token
    ? { isInvitation: page === "invitation", token: /^lb[oi]_[\w-]{32}/.exec(token)?.[0] ?? token }
    : undefined;
}
