/** The seconds that a reply asks its caller to wait. `Retry-After` holds seconds or a date. */
export function retryAfterSeconds(headers: Record<string, string | undefined>, now: number): number | undefined {
  const { "retry-after": after = "", "retry-after-ms": ms } = headers;
  const seconds =
    Number(ms) / 1000 || (/^\s*[\d.]+\s*$/.test(after) ? Number(after) : (Date.parse(after) - now) / 1000);
  return Number.isFinite(seconds) && seconds > 0 ? seconds : undefined;
}
