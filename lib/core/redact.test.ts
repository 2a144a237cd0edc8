import { expect, test } from "vitest";
import { redactor, secretsIn } from "./redact";

const shown = (env, text) => redactor(secretsIn(env))(text);

test.each(
  `PGPASSWORD SECRET_KEY_BASE API_TOKEN_PROD MYSQL_PWD SMTP_PASS DB_DSN HASH_SALT BASIC_AUTH OPENAI_APIKEY clientSecret
  npm_config__authToken GPG_PASSPHRASE STRIPE_KEY_LIVE MODEL_API_KEY`.split(/\s+/),
)("the value of %s is hidden wherever it stands", (name) => {
  expect(shown({ [name]: "swordfish" }, "it is swordfish.")).toBe("it is [redacted].");
});

test.each([
  ["PWD", "/home/mei/project"],
  ["OLDPWD", "/home/mei/project"],
  ["SSH_AUTH_SOCK", "/tmp/ssh-Xk3jQ9zLm2Pw/agent.4121"],
  ["GOOGLE_APPLICATION_CREDENTIALS", "/home/mei/service.json"],
  ["TLS_KEY", "certs/server.pem"],
  ["GIT_AUTHOR_NAME", "Mei Lindqvist"],
  ["USE_AUTH", "disabled"],
  ["SKIP_PASSWORD", "true"],
  ["MAX_TOKENS", "10000000"],
  ["AUTH_PROVIDER", "cognito-pool"],
  ["NEXTAUTH_URL", "http://localhost:3000"],
  ["AUTH_URL", "http://localhost:3000/api/auth"],
  ["NODE_ENV", "development"],
  ["GITHUB_SHA", "9fceb02d0ae598e95dc970b74767f19372d61af8"],
])("%s=%s is no secret", (name, value) => {
  expect(shown({ [name]: value }, `${name}=${value}`)).toBe(`${name}=${value}`);
});

test.each(["hunter2", "postgres", "development"])("%s is hidden beside its name, and only there", (value) => {
  const forms = ["PGPASSWORD=@", 'export PGPASSWORD="@"', "{ PGPASSWORD: '@' }", '{"PGPASSWORD":"@"}', "use it"];
  const text = (secret) => `${forms.join("\n").replaceAll("@", secret)} with ${value}`;
  expect(shown({ PGPASSWORD: value }, text(value))).toBe(text("[redacted]"));
});

test("a password inside a URL or a connection string is hidden under any name, encoded or not", () => {
  const env = { CACHE: "redis://:sw%40rdfish@cache:6379", SQL: "Server=db;Pwd=tiger-lily;Database=shop" };
  expect(shown(env, "sw%40rdfish sw@rdfish tiger-lily shop")).toBe("[redacted] [redacted] [redacted] shop");
  expect(shown({}, "redis://:abc@cache")).toBe("redis://:[redacted]@cache");
});

test("a secret is hidden as JSON prints it, and base64 is not taken for a path", () => {
  const env = { DB_PASSWORD: 'say "when"\\', SIGNING_KEY: "/k9Xv2Lq/8ZtR4mW+e7YbN1cJ5uH" };
  expect(shown(env, JSON.stringify(env))).toBe('{"DB_PASSWORD":"[redacted]","SIGNING_KEY":"[redacted]"}');
});

test("npm's own variables are not taken for its tokens", () => {
  expect(shown({}, "npm_config_update_notifier_interval=1")).toBe("npm_config_update_notifier_interval=1");
});
