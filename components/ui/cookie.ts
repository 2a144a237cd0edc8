/** A choice that the server needs for the first paint, kept for a year. */
export function keepCookie(name: string, value: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP
  document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}
