const MARK = "[redacted]";

const knownShapes = new RegExp(
  [
    /\blb[a-z]_[\w-]{20,}/,
    /\bsk-[\w-]{20,}/,
    /\b(?:gh[pousr]_|github_pat_|glpat-|npm_)\w{20,}/,
    /\bxox[abprs]-[\w-]{10,}/,
    /\bAKIA[0-9A-Z]{16}\b/,
    /\bAIza[\w-]{35}/,
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\sA-Za-z0-9+/=\\]*(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/,
    /(?<=:\/\/[^\s:/@]{1,64}:)[^\s/@]{1,256}(?=@)/,
  ]
    .map((shape) => shape.source)
    .join("|"),
  "g",
);

/** Shorter values, such as "true" or a port, would blank out ordinary text. */
const SHORTEST_SECRET = 8;

export type Redact = (text: string) => string;

/** Hides the given values, and anything shaped like a well-known kind of key. */
export function redactor(secrets: readonly string[]): Redact {
  const longestFirst = secrets.filter((secret) => secret.length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
  return (text) =>
    longestFirst.reduce((hidden, secret) => hidden.replaceAll(secret, MARK), text).replace(knownShapes, MARK);
}

/** The values of the variables whose names say that they hold a secret. */
export function secretsIn(env: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    value && /(^|_)(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?|DATABASE_URL)$/i.test(name) ? [value] : [],
  );
}

export function redactDeep<Value>(value: Value, redact: Redact, except?: ReadonlySet<string>): Value {
  if (typeof value === "string") return redact(value) as Value;
  if (Array.isArray(value)) return value.map((item) => redactDeep(item, redact, except)) as Value;
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, except?.has(key) ? item : redactDeep(item, redact, except)]),
  ) as Value;
}
