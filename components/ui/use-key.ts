import { useEffect, useEffectEvent } from "react";

/** Hears single keys, unless a person is typing or a dialog or menu lies over `within`. */
export function useKey(onKey: (key: string, event: KeyboardEvent) => void, within?: () => Element | null): void {
  const hear = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.repeat || event.metaKey || event.ctrlKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest("input, textarea, select")) return;
    const layer = [...document.querySelectorAll("[role=dialog], [role=menu]")].at(-1);
    if (!layer || layer.contains(within?.() ?? null)) onKey(event.key, event);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => hear(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}

/** Safari ends a composition before it reports the key that ended it, and marks that key only by this code. */
const COMPOSING_KEY_CODE = 229;

/** Enter and Escape belong to an input method while it composes, so no form, dialog or shortcut hears them. */
export function useInputMethodGuard(): void {
  useEffect(() => {
    function guard(event: KeyboardEvent): void {
      if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE) event.stopPropagation();
    }
    window.addEventListener("keydown", guard, { capture: true });
    return () => window.removeEventListener("keydown", guard, { capture: true });
  }, []);
}
