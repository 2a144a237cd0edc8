import { useEffect, useEffectEvent, useSyncExternalStore } from "react";

/** The page's address with some of its query changed. An empty value removes its name. */
export function addressWith(changes: Record<string, string | null>): string {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url.pathname + url.search;
}

/** Changes the query with no new entry in the history. */
export function setQuery(changes: Record<string, string | null>): void {
  history.replaceState(null, "", addressWith(changes));
}

/** A choice that the server needs for the first paint, kept for a year. */
export async function keepCookie(name: string, value: string): Promise<void> {
  // With the server out of reach, the choice holds for this page alone.
  await fetch(`/choices/${name}/${value}`, { method: "POST" }).catch(() => {});
}

export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Hears single keys, unless a person is typing or a dialog or menu lies over `within`. */
export function useKey(onKey: (key: string, event: KeyboardEvent) => void, within?: () => Element | null): void {
  useKeyDown((event) => {
    if (event.defaultPrevented || event.repeat || event.metaKey || event.ctrlKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest("input, textarea, select")) return;
    const layer = [...document.querySelectorAll("[role=dialog], [role=menu]")].at(-1);
    if (!layer || layer.contains(within?.() ?? null)) onKey(event.key, event);
  });
}

/** Safari ends a composition before it reports the key that ended it, and marks that key only by this code. */
const COMPOSING_KEY_CODE = 229;

/** Enter and Escape belong to an input method while it composes, so no form, dialog or shortcut hears them. */
export function useInputMethodGuard(): void {
  useKeyDown((event) => (event.isComposing || event.keyCode === COMPOSING_KEY_CODE) && event.stopPropagation(), true);
}

function subscribe(onChange: () => void): () => void {
  // A permission can change while the tab is in the background.
  const events = ["storage", "focus"];
  for (const event of events) window.addEventListener(event, onChange);
  return () => {
    for (const event of events) window.removeEventListener(event, onChange);
  };
}

/** Something that follows from localStorage, and so is the same in all of this browser's tabs. */
export function useStored<Value>(read: () => Value, onServer: Value): Value {
  return useSyncExternalStore(subscribe, read, () => onServer);
}

export function store(key: string, value: string | null): void {
  if (value) localStorage.setItem(key, value);
  else localStorage.removeItem(key);
  announceStored();
}

/** The browser tells only the other tabs of a change. */
export const announceStored = (): void => void window.dispatchEvent(new Event("storage"));

/** Whether the middle of an element can be seen: it is not scrolled away, and nothing lies over it. */
export function isInSight(element: Element | null | undefined): boolean {
  if (!element) return false;
  const { x, y, width, height } = element.getBoundingClientRect();
  const top = document
    .elementsFromPoint(x + width / 2, y + height / 2)
    .find((at) => !at.closest("[data-sonner-toaster]"));
  return element.contains(top ?? null);
}

/** Listens for as long as the component is there, and always calls the latest listener. */
export function useKeyDown(listener: (event: KeyboardEvent) => void, capture = false): void {
  const hear = useEffectEvent(listener);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => hear(event);
    window.addEventListener("keydown", onKeyDown, capture);
    return () => window.removeEventListener("keydown", onKeyDown, capture);
  }, [capture]);
}
