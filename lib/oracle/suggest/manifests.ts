import { visit } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { parse as parseYaml, YAMLParseError } from "yaml";

export type Parsed = { value: unknown } | { brokenAt: number };

/** JSON.parse judges as npm does, but does not always say where. */
function lineOfJsonError(text: string): number {
  let first: number | undefined;
  const onError = (_code: number, _offset: number, _length: number, line: number): void => {
    first ??= line + 1;
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // It is nested too deeply to walk.
  }
  return first ?? 1;
}

export function parseManifest(path: string, content: string): Parsed {
  const text = content.replace(/^\uFEFF/, "");
  try {
    if (path.endsWith(".toml")) return { value: parseToml(text, { integersAsBigInt: "asNeeded" }) };
    if (path.endsWith(".yaml")) return { value: parseYaml(text, { logLevel: "error" }) };
    const value: unknown = JSON.parse(text);
    return value && typeof value === "object" && !Array.isArray(value) ? { value } : { brokenAt: 1 };
  } catch (error) {
    if (error instanceof TomlError) return { brokenAt: error.line };
    if (error instanceof YAMLParseError) return { brokenAt: error.linePos?.[0].line ?? 1 };
    return { brokenAt: path.endsWith(".json") ? lineOfJsonError(text) : 1 };
  }
}

/** What a parsed manifest holds under these keys, if anything. */
export function valueAt(manifest: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (value, key) => (value && typeof value === "object" ? Reflect.get(value, key) : undefined),
    manifest,
  );
}

export const stringsIn = (list: unknown): string[] =>
  Array.isArray(list) ? list.filter((item) => typeof item === "string") : [];
