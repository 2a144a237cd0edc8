import { basename } from "node:path";
import { parseEnv } from "node:util";
import { glob } from "tinyglobby";
import { isOpaque, secretsOfSetting } from "@/lib/core/secret-values";
import type { Workspace } from "@/lib/model/settings";

type Setting = [name: string, value: string];

const DOTENV_NAME = /^\.env|\.env$|\.env\.|^env$|^\.dev\.vars$|^\.flaskenv$/i;
const SETTING_LINE =
  /^[ \t#;]{0,40}(?:export )?["']?([\w./:@-]{1,200}?)["']?(?:[ \t]{0,40}=|:(?=[ \t]))[ \t]*(?:"(.*?)"(?<!\\")|'(.*?)'|([^\s"'`]+)(?=[ \t]+#|[ \t]*$))/gm;

/** `name=value` and `name: value`, as in .npmrc, INI, TOML and YAML files, also where they are commented out. */
const settingLines = (text: string): Setting[] =>
  Array.from(text.matchAll(SETTING_LINE), ([, name = "", double, single, plain]) => [
    name,
    double ?? single ?? plain ?? "",
  ]);

function jsonSettings(text: string): Setting[] | null {
  const settings: Setting[] = [];
  try {
    JSON.parse(text, (name, value: unknown) => {
      for (const item of [value].flat()) if (typeof item === "string") settings.push([name, item]);
      return value;
    });
    return settings;
  } catch {
    return null;
  }
}

/** What to hide of a copied file. */
export function secretsInFile(path: string, content: string): string[] {
  const text = content.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  if (DOTENV_NAME.test(basename(path))) {
    // The lines add what the parser drops and `cat` shows: a value that is overridden, commented out, or has a "#".
    const settings = [...Object.entries(parseEnv(text)), ...settingLines(text)];
    return settings.flatMap(([name, value]) => secretsOfSetting(name, String(value), { opaque: true }));
  }
  const json = /^\s*[{[]/.test(text) ? jsonSettings(text) : null;
  if (json) return json.flatMap(([name, value]) => secretsOfSetting(name, value));
  // A file such as Rails's master.key is nothing but its secret.
  const whole = /^[\w+/-]+={0,2}$/.test(text.trim()) && isOpaque(text.trim()) ? [text.trim()] : [];
  return [...whole, ...settingLines(text).flatMap(([name, value]) => secretsOfSetting(name, value, { opaque: true }))];
}

/** The absolute paths that a workspace's `copy` names. None if its folder is gone. */
export async function copiedFilesOf({ checkout, copy }: Pick<Workspace, "checkout" | "copy">): Promise<string[]> {
  if (!checkout || copy.length === 0) return [];
  return glob(copy, { cwd: checkout, dot: true, absolute: true, ignore: ["**/.git/**"] }).catch(() => []);
}
