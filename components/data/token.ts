import { useSyncExternalStore } from "react";

// The token is in localStorage, which belongs to one origin. A cookie would be sent to every port of this host.
const keyOf = (): string => document.documentElement.dataset.tokenKey ?? "";

/** Read for each call, since another tab may have signed in anew. */
export const storedToken = (): string | null => localStorage.getItem(keyOf());

export const bearer = (token: string | null = storedToken()): string => `Bearer ${token ?? ""}`;

export function storeToken(token: string | null): void {
  if (token) localStorage.setItem(keyOf(), token);
  else localStorage.removeItem(keyOf());
  // The browser tells only the other tabs.
  window.dispatchEvent(new StorageEvent("storage", { key: keyOf() }));
}

function subscribe(onChange: () => void): () => void {
  window.addEventListener("storage", onChange);
  return () => window.removeEventListener("storage", onChange);
}

/** Undefined on the server, and until the page is hydrated. */
export function useHasToken(): boolean | undefined {
  return useSyncExternalStore<boolean | undefined>(
    subscribe,
    () => storedToken() !== null,
    () => undefined,
  );
}
