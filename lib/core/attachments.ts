/** What a browser shows and a model takes. An SVG can hold a script, so it counts as text. */
export const pictureEndings = { "image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp" };
export type PictureType = keyof typeof pictureEndings;

export const isPicture = <File extends { type: string }>(file: File): file is File & { type: PictureType } =>
  Object.hasOwn(pictureEndings, file.type);

/** In base64 it is 5 MB, the most that Anthropic's API takes. */
export const LARGEST_UNSCALED_PICTURE = 3_750_000;

const signatures: [PictureType, RegExp][] = [
  ["image/png", /^89504e470d0a1a0a/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^474946383[79]61/],
  ["image/webp", /^52494646.{8}57454250/],
];

/** By its first bytes, since a name can lie. */
export function pictureTypeOf(content: Uint8Array): PictureType | undefined {
  const start = Array.from(content.subarray(0, 12), (byte) => byte.toString(16).padStart(2, "0")).join("");
  return signatures.find(([, signature]) => signature.test(start))?.[0];
}

/** Under the 255 that file systems allow, with room for a number. */
const NAME_BYTES = 200;
const bytesOf = (text: string): number => new TextEncoder().encode(text).length;
/** Control characters, and the marks that make `gnp.exe` read as `exe.png`. */
const unprintable = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

function splitEnding(name: string): [stem: string, ending: string] {
  const [, stem = name, ending = ""] = /^(.+?)((?:\.tar)?\.\w{1,10})$/s.exec(name) ?? [];
  return [stem, ending];
}

/** Whether it names one file in a folder, and nothing outside it. */
export const isPlainName = (name: string): boolean => /^(?!\.{1,2}$)[^/\\\0]+$/.test(name) && bytesOf(name) <= 255;

/** The last part of a path, as a name that any disk takes. */
export function plainName(filename: string): string {
  const last = filename.split(/[/\\]/).at(-1) ?? "";
  const [stem, ending] = splitEnding(last.normalize().replace(unprintable, "").trim());
  const letters = [...stem].slice(0, NAME_BYTES);
  while (bytesOf(letters.join("") + ending) > NAME_BYTES) letters.pop();
  const name = letters.join("") + ending;
  return isPlainName(name) ? name : "file";
}

/**
 * The file as it would stand among these: the one that is there already, or itself under the first free name. Every
 * pasted screenshot is called image.png, and macOS tells no upper case from lower.
 */
export function placedAmong<File extends { name: string; sha256: string }>(others: readonly File[], file: File): File {
  const [stem, ending] = splitEnding(file.name);
  for (let number = 1; ; number++) {
    const name = number === 1 ? file.name : `${stem}-${number}${ending}`;
    const holder = others.find((other) => other.name.toLowerCase() === name.toLowerCase());
    if (!holder) return { ...file, name };
    if (holder.sha256 === file.sha256) return holder;
  }
}

export const attachmentsPath = (card: string): string => `/cards/${encodeURIComponent(card)}/attachments`;
