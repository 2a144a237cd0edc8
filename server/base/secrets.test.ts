import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder, writeFiles } from "@/server/execution/git/testing";
import { copiedFilesOf, knownSecrets } from "./secrets";

async function learned(files) {
  const checkout = temporaryFolder();
  writeFiles(checkout, files);
  const known = knownSecrets([]);
  await known.learnFiles(await copiedFilesOf({ checkout, copy: ["**"] }));
  return { ...known, checkout };
}

const dotenv = (hide = (secret) => secret) =>
  [
    `\uFEFFPGPASSWORD=${hide("hunter2")}`,
    "# The user's own settings",
    "NODE_ENV=development",
    "HOST=localhost # or a container",
    "MODEL=gpt-4o-mini-2024-07-18",
    `export SECRET_KEY_BASE="${hide("correct horse battery")}" # rotated in May`,
    `API_TOKEN_PROD = '${hide("tiger-lily")}'`,
    `# API_TOKEN_PROD=${hide("older-token")}`,
    `SMTP_PASS=${hide("abc#defghij")}`,
    `MAILER=${hide("8f14e45fceea167a5a36dedd4bea2543")}`,
    `HOOK=https://chat.shop.io/hooks/${hide("q7Zk2LpX9vB4nRt6Yw1M")}`,
    `SIGNING="${hide("H8sJd3FgA5eq7Zk2LpX9")}`,
    `${hide("Rt6Yw1McH8sJd3FgA5e0")}"`,
    "NEXT_PUBLIC_SITE_KEY=6LcX9vB4nRt6Yw1McH8s",
    "",
  ].join("\r\n");

test.each([".env", ".env.local", ".envrc", "deploy/prod.env"])("%s is read as people write it", async (name) => {
  const { redact, secrets } = await learned({ [name]: dotenv() });
  expect(redact(dotenv())).toBe(dotenv(() => "[redacted]"));
  expect(redact("tiger-lily in development")).toBe("[redacted] in development");
  expect(secrets()).toContain("correct horse battery");
});

test.each([
  ["service.json", '\uFEFF{"project":"shop-front","db":{"clientSecret":"@"},"key":"created_at"}'],
  ["settings.json", '{\n  // Mine\n  "apiKey": "@",\n}'],
  [".npmrc", "save-exact=true\n//registry.shop.io/:_authToken=@\n"],
  ["database.yml", "development:\n  adapter: postgresql\n  password: @\n"],
  ["secrets.toml", '[db]\npassword = "@"\n'],
])("the secret in %s is hidden, and nothing else", async (name, text) => {
  const { redact } = await learned({ [name]: text.replace("@", "tiger-lily") });
  expect(redact(`${text} tiger-lily`)).toBe(`${text} [redacted]`);
});

test("a file that is only a key is hidden", async () => {
  const { redact } = await learned({ "master.key": "8f14e45fceea167a5a36dedd4bea2543\n" });
  expect(redact("8f14e45fceea167a5a36dedd4bea2543")).toBe("[redacted]");
});

test("a changed file is read again, and its old secret stays hidden", async () => {
  const { redact, learnFiles, checkout } = await learned({ ".env": "TOKEN=first-value" });
  writeFiles(checkout, { ".env": "TOKEN=second-value" });
  await learnFiles([join(checkout, ".env")]);
  expect(redact("first-value second-value")).toBe("[redacted] [redacted]");
});

test("what is missing, huge or binary is passed over", async () => {
  const { secrets, learnFiles, checkout } = await learned({
    "big.env": "TOKEN=first-value\n".repeat(20_000),
    "binary.env": "\0\nTOKEN=first-value",
  });
  await learnFiles([checkout, join(checkout, "gone")]);
  expect(secrets()).toEqual([]);
  expect(await copiedFilesOf({ checkout: join(checkout, "gone"), copy: [".env"] })).toEqual([]);
});
