import { hashKey } from "@tanstack/react-query";
import { useEffect } from "react";
import { installKey, problemOf } from "./api";

/** A write that the server may have made, though no reply came. */
interface Unanswered {
  fingerprint: number;
  key: string;
  at: number;
}

/** After this long, the same write is taken for a new one. */
const RETRY_MS = 3_600_000;

/** FNV-1a. The input itself may hold a secret, and the server refuses a key that comes with another input. */
function fingerprintOf(input: unknown): number {
  let hash = 0x811c9dc5;
  for (const character of hashKey([input])) hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return hash;
}

function remember(slot: string, write: Unanswered): void {
  try {
    localStorage.setItem(slot, JSON.stringify(write));
  } catch {
    // A full storage must not stop the write.
  }
}

let clickHasWritten = false;

/**
 * Sends a write with an idempotency key. An operation's last write keeps its key until it is answered, also through a
 * reload, so that sending it again gets the first reply and changes nothing.
 */
export async function once<Output>(
  operation: string,
  input: unknown,
  send: (key: string) => Promise<Output>,
): Promise<Output> {
  clickHasWritten = true;
  const slot = `${installKey()}:unanswered:${operation}`;
  const last = (): Unanswered | null => JSON.parse(localStorage.getItem(slot) ?? "null");
  const [earlier, fingerprint, at] = [last(), fingerprintOf(input), Date.now()];
  const isRepeat = earlier?.fingerprint === fingerprint && at - earlier.at < RETRY_MS;
  // `randomUUID` is missing over plain HTTP.
  const key = isRepeat ? earlier.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  remember(slot, { fingerprint, key, at });
  const answered = (): void => void (last()?.key === key && localStorage.removeItem(slot));
  try {
    const output = await send(key);
    answered();
    return output;
  } catch (error) {
    if (problemOf(error as Error).code !== "unavailable") answered();
    throw error;
  }
}

/** Once a click has written, the rest of its double click is dropped: by then another button may be in its place. */
export function useDoubleClickGuard(): void {
  useEffect(() => {
    function onClick(event: MouseEvent): void {
      if (event.detail <= 1) clickHasWritten = false;
      if (!clickHasWritten) return;
      event.preventDefault();
      event.stopPropagation();
    }
    window.addEventListener("click", onClick, true);
    return () => window.removeEventListener("click", onClick, true);
  }, []);
}
