import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { parseEnv } from "node:util";
import pLimit from "p-limit";
import { glob } from "tinyglobby";
import { withoutByteOrderMark } from "@/lib/core/json";
import { type Redact, redactor } from "@/lib/core/redact";
import { isOpaque, secretsOfSetting } from "@/lib/core/secret-values";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "./host";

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
  const text = withoutByteOrderMark(content).replaceAll("\r\n", "\n");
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

/** A larger file is data, not settings. */
const LARGEST_FILE = 256_000;
/** Other people's packages hold none of the user's secrets, and many things that look like one. */
const DEPENDENCY = /\/(?:node_modules|site-packages)\//;

export interface KnownSecrets extends Pick<Host, "redact" | "secrets" | "learnFiles"> {
  learn(secrets: readonly string[]): void;
}

/** The secrets that this process has met. None is forgotten: a card's folder may still hold one that was replaced. */
export function knownSecrets(first: readonly string[]): KnownSecrets {
  const known = new Set(first);
  const readAt = new Map<string, string>();
  const limit = pLimit(16);
  let redact: Redact | null = null;

  function learn(secrets: readonly string[]): void {
    const { size } = known;
    for (const secret of secrets) known.add(secret);
    if (known.size > size) redact = null;
  }

  async function learnFile(path: string): Promise<void> {
    const file = await stat(path, { bigint: true }).catch(() => null);
    if (!file?.isFile() || file.size > LARGEST_FILE) return;
    const version = `${file.ino} ${file.ctimeNs} ${file.size}`;
    if (readAt.get(path) === version) return;
    const text = await readFile(path, "utf8").catch(() => null);
    if (text === null) return;
    if (!text.includes("\0")) learn(secretsInFile(path, text));
    readAt.set(path, version);
  }

  return {
    learn,
    secrets: () => [...known],
    redact(text) {
      redact ??= redactor([...known]);
      return redact(text);
    },
    async learnFiles(paths) {
      await Promise.all(paths.filter((path) => !DEPENDENCY.test(path)).map((path) => limit(learnFile, path)));
    },
  };
}
