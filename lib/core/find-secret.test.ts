import { expect, test } from "vitest";
import { findSecret } from "./find-secret";
import { redactor, secretsIn } from "./redact";

// Put together here, so that no scanner takes this file for a leak.
const random = (length) => "q7Zk2LpX9vB4nRt6Yw1McH8sJd3FgA5e".repeat(4).slice(0, length);
const pem = (body, end = "\n") =>
  ["-----BEGIN RSA PRIVATE KEY-----", body, body, "-----END RSA PRIVATE KEY-----"].join(end);

test.each([
  `sk-ant-api03-${random(60)}`,
  `ghp_${random(36)}`,
  `npm_${random(36)}`,
  `sk_live_${random(24)}`,
  `SG.${random(22)}.${random(43)}`,
  `https://hooks.slack.com/services/T04AB12CD/B05EF34GH/${random(24)}`,
  `hf_${random(34)}`,
  `pypi-AgE${random(70)}`,
  `AKIA${random(16).toUpperCase()}`,
  `aws_secret_access_key = ${random(40)}`,
  `secretAccessKey: "${random(40)}"`,
])("finds the token in %s, and the redactor hides it", (token) => {
  expect(findSecret(`one\r\ntwo ${token}\n`, [])).toEqual({ line: 2, what: "token" });
  expect(redactor([])(token)).toContain("[redacted]");
});

test.each([
  [pem(random(64)), "private key"],
  [`"${pem(random(64), "\\n")}"`, "private key"],
  [pem(random(64)).replace("\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0F\n\n"), "private key"],
  ["postgres://shop:tiger-lily@db.shop.io/shop", "password in a URL"],
  ["const key = 'Zk2LpX9vB4nR';", "copied value"],
  ["PGPASSWORD=hunter2", "copied value"],
])("finds %j", (text, what) => {
  expect(findSecret(text, secretsIn({ API_KEY: "Zk2LpX9vB4nR", PGPASSWORD: "hunter2" }))).toEqual({ line: 1, what });
});

test.each([
  ".sk-fading-circle-bounce-delay-12 {}",
  "process.env.npm_config_update_notifier_interval",
  `ghp_${"x".repeat(36)}`,
  "sk-your-api-key-goes-right-here",
  "AKIAIOSFODNN7EXAMPLE",
  'if (text.startsWith("-----BEGIN PRIVATE KEY-----")) return parse(text);',
  pem("..."),
  ...["$" + "{PASS}", "$PASS", "<password>", "password", "{{secret}}", "%s", "****", "PASSWORD"].map(
    (password) => `postgres://user:${password}@db.shop.io/shop`,
  ),
  ...["localhost:5432", "127.0.0.1", "db", "db.example.com"].map((host) => `postgres://shop:tiger-lily@${host}/shop`),
  "image: postgres\nPOSTGRES_PASSWORD: postgres\nswordfish dev-secret-key",
  "DATABASE_URL=postgres://postgres:postgres@localhost/shop",
])("passes over %j", (text) => {
  const known = secretsIn({
    POSTGRES_PASSWORD: "postgres",
    DB_PASS: "swordfish",
    SECRET_KEY: "dev-secret-key",
    DATABASE_URL: "postgres://postgres:postgres@localhost/shop",
  });
  expect(findSecret(text, [...known, "postgres"])).toBeNull();
});

test("reports the first secret that the file did not already have", () => {
  const before = `ghp_${random(36)}\nZk2LpX9vB4nQ\n${pem(random(64))}\n`;
  expect(findSecret(`moved\n${before.replaceAll("\n", "\r\n")}`, ["Zk2LpX9vB4nQ"], before)).toBeNull();
  const added = `${before}https://a:tiger-lily@shop.io\nghp_${random(37)}`;
  expect(findSecret(added, ["Zk2LpX9vB4nQ"], before)).toEqual({ line: 7, what: "password in a URL" });
});

test.each(["a", "sk-", "://a:", "://a:b@", "SG.", "-----BEGIN PRIVATE KEY-----", "aws_secret_key=", "\n"])(
  "reads to the end of 5 MB of %j",
  (unit) => {
    const filler = unit.repeat(5_000_000 / unit.length);
    expect(findSecret(`${filler} - ghp_${random(36)}`, ["Zk2LpX9vB4nQ"], filler)?.what).toBe("token");
  },
);
