/** Aborts with the signal or after the time. On Node 20, `any` lets an `AbortSignal.timeout` be collected unfired. */
export function withDeadline(signal: AbortSignal, ms: number): AbortSignal {
  const late = new AbortController();
  setTimeout(() => late.abort(), ms).unref();
  return AbortSignal.any([signal, late.signal]);
}
