import { anyOf, anyToken, awsSecretKey, privateKeyShape, urlPasswordShape } from "./secret-shapes";
import { labelOf, SHORTEST_SECRET, secretsOfSetting } from "./secret-values";

const MARK = "[redacted]";
const knownShapes = anyOf([anyToken, privateKeyShape, urlPasswordShape]);

export type Redact = (text: string) => string;

/** Hides the given values, also as JSON escapes them, and anything shaped like a well-known kind of key. */
export function redactor(secrets: readonly string[]): Redact {
  const replacements = secrets.flatMap((secret): [string, string][] => {
    const label = labelOf(secret);
    if (!label && secret.length < SHORTEST_SECRET) return [];
    return [
      [secret, label + MARK],
      [escaped(secret), escaped(label) + MARK],
    ];
  });
  const hiddenLength = ([secret, mark]: [string, string]): number => secret.length - mark.length;
  const longestFirst = [...new Map(replacements)].sort((a, b) => hiddenLength(b) - hiddenLength(a));
  return (text) =>
    longestFirst
      .reduce((hidden, [secret, mark]) => hidden.replaceAll(secret, mark), text)
      .replace(knownShapes, MARK)
      .replace(awsSecretKey, `$1${MARK}`);
}

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

/** What to hide of an environment: the values whose names say that they are secret, and passwords inside any value. */
export function secretsIn(env: Readonly<Record<string, string | undefined>>): string[] {
  return [...new Set(Object.entries(env).flatMap(([name, value]) => secretsOfSetting(name, value ?? "")))];
}

export function redactDeep<Value>(value: Value, redact: Redact, except?: ReadonlySet<string>): Value {
  if (typeof value === "string") return redact(value) as Value;
  if (Array.isArray(value)) return value.map((item) => redactDeep(item, redact, except)) as Value;
  if (value === null || typeof value !== "object") return value;
  // A message's id is no one's text, and a secret such as "repository" would break it.
  const hasMessageId = "id" in value && typeof value.id === "string" && /^[a-z]+\.[\w. ]+$/.test(value.id);
  const isMessage = hasMessageId && Object.keys(value).length === ("params" in value ? 2 : 1);
  const copy = { ...value };
  for (const key in copy)
    if (!except?.has(key) && !(isMessage && key === "id")) copy[key] = redactDeep(copy[key], redact, except);
  return copy;
}
