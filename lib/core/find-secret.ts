import { anyToken, awsSecretKey } from "./secret-shapes";
import { isOpaque, isPath, isReference, isUrl, isWords, labelOf, SHORTEST_SECRET } from "./secret-values";

export interface FoundSecret {
  /** Counted from 1. */
  line: number;
  what: "copied value" | "private key" | "token" | "password in a URL";
}

interface Hit {
  at: number;
  secret: string;
}

/** The body may follow headers, escaped line ends, or the quotes of a string that is written in pieces. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[\s\S]){0,200}?([A-Za-z\d+/]{60}(?:(?!-----)[\s\S]){0,400})/g;
const URL_PASSWORD = /:\/\/([^\s:/@"'`]{0,64}):([^\s/@"'`]{1,256})@([\w.-]{1,256})/g;
const MADE_UP = /example|placeholder|your|dummy|fake|sample|redacted|change_?-?me|x{5}|0{8}|1234567|abcdefg/i;
/** A name with no dot is a container's, or stands for any host. */
const NOWHERE =
  /^(?:[^.]*|127\.[\d.]+|0\.0\.0\.0)$|(?:^|\.)(?:example(?:\.\w+)?|localhost|local|test|invalid|docker\.internal)$/i;
const STOCK_PASSWORD =
  /^(?:my|the|db|test|some)?[-_]?(?:p[a@]ss(?:w[o0]r?d)?|pwd?|s[e3]cr[e3]t|token|test|admin|root|bar)[\d!]{0,4}$/i;

function* hitsOf(text: string, shape: RegExp, secretOf: (match: RegExpExecArray) => string | false): Iterable<Hit> {
  for (const match of text.matchAll(shape)) {
    const secret = secretOf(match);
    if (secret) yield { at: match.index, secret };
  }
}

const looksIssued = (token: string): boolean =>
  !MADE_UP.test(token) && (/^A[KS]IA/.test(token) || isOpaque(token.slice(0, 300)));

function isRealPassword(user: string, password: string, host: string): boolean {
  if (password === user || NOWHERE.test(host) || MADE_UP.test(password) || STOCK_PASSWORD.test(password)) return false;
  return !isReference(password) && !/[{}<>]|^\$[a-z_]+$|^%\(?\w*\)?[sv]$|^[A-Z_-]+$|^x-oauth-basic$/.test(password);
}

const shapes: [FoundSecret["what"], (text: string) => Iterable<Hit>][] = [
  ["private key", (text) => hitsOf(text, PRIVATE_KEY, ([, body = ""]) => isOpaque(body.slice(0, 60)) && bare(body))],
  ["token", (text) => hitsOf(text, anyToken, ([token]) => looksIssued(token) && token)],
  ["token", (text) => hitsOf(text, awsSecretKey, ([all]) => looksIssued(all.slice(-40)) && all.slice(-40))],
  [
    "password in a URL",
    (text) =>
      hitsOf(text, URL_PASSWORD, ([, user = "", password = "", host = ""]) => {
        return isRealPassword(user, password, host) && password;
      }),
  ],
];

/** The same key, however its lines are ended and indented. */
const bare = (body: string): string => body.replace(/\\[rn]|[^A-Za-z\d+/]/g, "").slice(0, 160);

/** Whether finding this known value in a file says that it was copied there. A URL's secret parts are known apart. */
function isTelling(secret: string): boolean {
  const value = secret.slice(labelOf(secret).length);
  if (secret.length < SHORTEST_SECRET || isUrl(value) || isPath(value) || /^\d{1,11}$/.test(value)) return false;
  return !(isWords(value) && value.length < 24) && !MADE_UP.test(value) && !STOCK_PASSWORD.test(value);
}

/**
 * The first secret in a file that its earlier text did not have. Each find asks a person, so unlike the redactor it
 * passes over whatever looks made up.
 */
export function findSecret(text: string, known: readonly string[], before = ""): FoundSecret | null {
  const finds: { at: number; what: FoundSecret["what"] }[] = known
    .filter(isTelling)
    .map((secret) => ({ secret, at: text.indexOf(secret), what: "copied value" as const }))
    .filter(({ secret, at }) => at >= 0 && !before.includes(secret));
  for (const [what, search] of shapes) {
    const old = new Set(Array.from(search(before), ({ secret }) => secret));
    for (const { at, secret } of search(text)) {
      if (old.has(secret)) continue;
      finds.push({ at, what });
      break;
    }
  }
  const [first] = finds.sort((a, b) => a.at - b.at);
  return first ? { line: text.slice(0, first.at).split("\n").length, what: first.what } : null;
}
