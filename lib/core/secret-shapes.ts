export const anyOf = (shapes: RegExp[]): RegExp => new RegExp(shapes.map((shape) => shape.source).join("|"), "g");

/** Tokens that say what they are. Each starts with fixed text, and no part can match twice, so a search is linear. */
export const tokenShapes = [
  /\blb[a-z]_[\w-]{20,}/,
  /\bsk-[\w-]{20,}/,
  /\b(?:gh[pousr]_|github_pat_)\w{20,}/,
  /\bglpat-[\w-]{20,}/,
  /\bnpm_[A-Za-z\d]{20,}/,
  /\bxox[abeprs]-[\w-]{10,}/,
  /\bxapp-\d-[\w-]{20,}/,
  /\bhooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{30,}/,
  /\bdiscord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/[\w-]{30,}/,
  /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/,
  /\bAIza[\w-]{35}/,
  /\bGOCSPX-[\w-]{20,}/,
  /\b[sr]k_(?:live|test)_[A-Za-z\d]{20,}/,
  /\bwhsec_[A-Za-z\d+/]{24,}/,
  /\bSG\.[\w-]{20,24}\.[\w-]{39,}/,
  /\b(?:hf|gsk|r8)_[A-Za-z\d]{30,}/,
  /\bpypi-AgE[\w-]{50,}/,
  /\b(?:do[opr]_v1|shp(?:at|ca|pa|ss))_[\da-f]{32,}/,
  /\bdckr_pat_[\w-]{20,}/,
  /\bAGE-SECRET-KEY-1[A-Z\d]{50,}/,
];

/** It has no mark of its own, so only its name gives it away. The name is the first group. */
export const awsSecretKey =
  /((?:aws_?secret_?|secret_?access_?)(?:access_?)?key["']? {0,3}[=:] {0,3}["']?)[A-Za-z\d/+]{40}(?![\w/+])/gi;

export const privateKeyShape =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\sA-Za-z0-9+/=\\]*(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/;

export const urlPasswordShape = /(?<=:\/\/[^\s:/@]{0,64}:)[^\s/@]{1,256}(?=@)/;
