/** Undefined for text that is no JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const withoutByteOrderMark = (text: string): string => text.replace(/^\uFEFF/, "");
