export const anyOf = (shapes: RegExp[]): RegExp => new RegExp(shapes.map((shape) => shape.source).join("|"), "g");

/** Tokens that say what they are. Each starts with fixed text, and no part can match twice, so a search is linear. */
const tokenShapes = [
  /lb[a-z]_[\w-]{20,}/,
  /sk-[\w-]{20,}/,
  /(?:gh[pousr]_|github_pat_)\w{20,}/,
  /glpat-[\w-]{20,}/,
  /npm_[A-Za-z\d]{20,}/,
  /xox[abeprs]-[\w-]{10,}/,
  /xapp-\d-[\w-]{20,}/,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{30,}/,
  /discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/[\w-]{30,}/,
  /(?:AKIA|ASIA)[0-9A-Z]{16}\b/,
  /AIza[\w-]{35}/,
  /GOCSPX-[\w-]{20,}/,
  /[sr]k_(?:live|test)_[A-Za-z\d]{20,}/,
  /whsec_[A-Za-z\d+/]{24,}/,
  /SG\.[\w-]{20,24}\.[\w-]{39,}/,
  /(?:hf|gsk|r8)_[A-Za-z\d]{30,}/,
  /pypi-AgE[\w-]{50,}/,
  /(?:do[opr]_v1|shp(?:at|ca|pa|ss))_[\da-f]{32,}/,
  /dckr_pat_[\w-]{20,}/,
  /AGE-SECRET-KEY-1[A-Z\d]{50,}/,
];
export const anyToken = new RegExp(`\\b(?:${anyOf(tokenShapes).source})`, "g");

/** It has no mark of its own, so only its name gives it away. The name is the first group. */
export const awsSecretKey =
  /((?:aws_?secret_?|secret_?access_?)(?:access_?)?key["']? {0,3}[=:] {0,3}["']?)[A-Za-z\d/+]{40}(?![\w/+])/gi;

export const privateKeyShape =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\sA-Za-z0-9+/=\\]*(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/;

export const urlPasswordShape = /(?<=:\/\/[^\s:/@]{0,64}:)[^\s/@]{1,256}(?=@)/;
