/** Shorter values, such as "true" or a port, would blank out ordinary text. */
export const SHORTEST_SECRET = 8;

const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;

/** These mean a secret even when glued to another word, as in PGPASSWORD. */
const STRONG_WORD = /PASSW(?:OR)?D|PASSPHRASE|SECRET(?!AR)|TOKEN(?!S|I[SZ])|CREDENTIAL|(?:API|ACCESS|PRIVATE)_?KEY/;
const WEAK_WORD = new RegExp(
  `(?:^|_)${oneOf("KEYS? (?:DB|PG|SSH)?PASS PWD PW PAT DSN SALT PEPPER AUTH AUTHORIZATION BEARER DATABASE_URL")}(?:_|$)`,
);
/** TOKEN_TTL and AUTH_PROVIDER are about a secret, and hold none. */
const ABOUT_A_SECRET = new RegExp(
  `_${oneOf(`FILE PATH DIR SOCK NAME USER USERNAME EMAIL HOST DOMAIN PORT REGION TYPE MODE METHOD PROVIDER BACKEND STORE
    HELPER COMMAND HEADER PREFIX ALGORITHM ISSUER AUDIENCE SCOPES? TTL TIMEOUT EXPIRY EXPIRES_IN LENGTH LIMIT ROUNDS ENABLED`)}$`,
);
const PUBLIC = /(?:^|_)(?:PUBLIC|PUBLISHABLE)(?:_|$)/;
const SWITCH = /^(?:true|false|yes|no|on|off|none|null|nil|undefined|enabled|disabled|[01])$/i;
const EVERYDAY_WORD = new RegExp(
  `^${oneOf(`development production localhost postgres postgresql password database changeme required optional
    username internal external standard keycloak rabbitmq wordpress administrator 127\\.0\\.0\\.1`)}$`,
  "i",
);
/** What stands in for a value that is kept elsewhere. */
const REFERENCE = /^(?:\$\{.*\}|\$\(.*\)|\$[A-Z_][A-Z\d_]*|%[A-Z_]+%|<.*>|\{.*\}|\[redacted\]|\*+|\.{3}|x{3,})$/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

export const isReference = (value: string): boolean => REFERENCE.test(value);
export const isUrl = (value: string): boolean => /^[a-z][\w+.:-]{0,40}:\/\//i.test(value);

/** Words as a person writes them: `postgres`, `dev-secret-key`, `My App`. */
export const isWords = (value: string): boolean =>
  value.split(/[-_. ]/).every((word) => /^(?:[A-Z]?[a-z]{0,14}|[A-Z]{1,14})$/.test(word));

/** Generated text changes between digits, capitals and small letters far more often than names do. */
const changesOften = (text: string, every: number): boolean =>
  text.length < every * (text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]/g)?.length ?? 0);

/** Whether a value looks generated, as keys do. */
export function isOpaque(value: string): boolean {
  if (value.length < 12 || /\s/.test(value)) return false;
  if ([/[a-z]/, /[A-Z]/, /\d/, /[!@#$%^&*]/].every((kind) => kind.test(value)) && changesOften(value, 2)) return true;
  const isRandom = (run: string): boolean => changesOften(run, 3.5) || /^(?=.*\d)(?=.*[a-f])[\da-f]{16,}$/i.test(run);
  return value.length >= 16 && (UUID.test(value) || (value.match(/[A-Za-z\d]{12,}/g) ?? []).some(isRandom));
}

export function isPath(value: string): boolean {
  if (/^(?:~|\.{1,2}|\$\{?(?:HOME|PWD)\}?)\/|^[A-Z]:\\/.test(value)) return true;
  if (/^[\w./-]+\.(?:pem|key|crt|p8|p12|pfx|jks|json|ya?ml|txt|db|sqlite3?)$/.test(value)) return true;
  // Base64 may start with a slash too.
  return value.startsWith("/") && !(/^[A-Za-z\d+/=]+$/.test(value) && changesOften(value.replaceAll("/", ""), 3.5));
}

const capitals = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[^A-Za-z\d]/g, "_")
    .toUpperCase();

function namesSecret(name: string, value: string): boolean {
  const words = capitals(name);
  if (words === "PWD" || ABOUT_A_SECRET.test(words)) return false;
  if (STRONG_WORD.test(words)) return true;
  if (PUBLIC.test(words) || !WEAK_WORD.test(words)) return false;
  // A bare "key" or "auth" is as often a setting: `"key": "created_at"`.
  return !(/^(?:KEYS?|AUTH)$/.test(words) && isWords(value));
}

/** How shells, dotenv files, JSON, YAML and debuggers print a name with its value. */
const spellings = (name: string, value: string): string[] => [
  ...["=", " = ", ": "].flatMap((sign) => ["", '"', "'"].map((quote) => `${name}${sign}${quote}${value}`)),
  ...['":"', '": "', "': '"].map((sign) => `${name}${sign}${value}`),
];

/** The name and sign that start one of `spellings`, which are no secret; empty for any other secret. */
export function labelOf(secret: string): string {
  const [label = "", name = ""] = /^([\w./:@-]{1,200}?)(?:=| = |["']?: |":(?="))["']?(?=[^=])/.exec(secret) ?? [];
  const value = secret.slice(label.length);
  return label && isEveryday(value) && namesSecret(name, value) ? label : "";
}

const isEveryday = (value: string): boolean => value.length < SHORTEST_SECRET || EVERYDAY_WORD.test(value);

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The secrets inside a URL or a connection string. */
function partsOf(value: string): string[] {
  const [, user = "", password] = /:\/\/([^\s:/@]{0,256})(?::(\S{1,256}))?@/.exec(value) ?? [];
  const settings = [...value.matchAll(/[?&; ](\w{1,40})=([^\s&;]+)/g)].flatMap(([, name = "", setting = ""]) =>
    namesSecret(name.toLowerCase() === "pwd" ? "password" : name, setting) ? [setting] : [],
  );
  return [...(isOpaque(user) ? [user] : []), ...(password ? [password] : []), ...settings]
    .filter((part) => !isReference(part))
    .flatMap((part) => [part, decoded(part)])
    .filter((part) => !isEveryday(part));
}

/**
 * What to hide of one setting. A value that ordinary text could hold is hidden only beside its name. `opaque` also
 * hides generated values under any name, which is right for a file of secrets and wrong for a whole environment.
 */
export function secretsOfSetting(name: string, written: string, { opaque = false } = {}): string[] {
  const value = written.trim();
  if (!value || SWITCH.test(value) || isReference(value) || isPath(value)) return [];
  const named = namesSecret(name, value);
  const generated = named || (opaque && !PUBLIC.test(capitals(name)));
  if (isUrl(value)) {
    // A webhook's key is a part of its path.
    const steps = generated ? value.split(/[/?&=#]/).slice(3) : [];
    return [...(named && value.includes("@") ? [value] : []), ...partsOf(value), ...steps.filter(isOpaque)];
  }
  if (named && isEveryday(value)) return spellings(name, value);
  // A value of several lines is printed with other line ends, or one line at a time.
  const lines = generated ? value.split(/\r?\n|\\n/).filter(isOpaque) : [];
  return [...(named ? [value] : []), ...lines, ...partsOf(value)];
}
