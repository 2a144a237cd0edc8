import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { payerOf, runnerTurn } from "../registry";

const key = { ANTHROPIC_API_KEY: "dummy" };
const login = { ".claude/.credentials.json": '{"claudeAiOauth":{}}' };
const gateway = { ANTHROPIC_BASE_URL: "https://gateway.example" };
const settings = (value) => ({ ".claude/settings.json": JSON.stringify(value) });

function useHome(context, env, files) {
  const HOME = mkdtempSync(join(tmpdir(), "loopboard-payer-"));
  context.onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(HOME, { recursive: true });
  });
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ HOME, ...env })) vi.stubEnv(name, value);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(HOME, path)), { recursive: true });
    writeFileSync(join(HOME, path), text);
  }
}

test.for([
  ["nothing", "none", {}, {}],
  ["only a key", "key", key, {}],
  ["a key and a login", "login", key, login],
  ["a key and a login's token", "login", { ...key, CLAUDE_CODE_OAUTH_TOKEN: "dummy" }, {}],
  ["a key, and logins of MCP servers alone", "key", key, { ".claude/.credentials.json": '{"mcpOAuth":{}}' }],
  ["a key for a gateway, which must not get the login", "key", { ...key, ...gateway }, login],
  ["a key for a gateway on this machine", "key", { ...key, ANTHROPIC_BASE_URL: "http://localhost:4000" }, login],
  ["a key and the provider's own address", "login", { ...key, ANTHROPIC_BASE_URL: "https://api.anthropic.com" }, login],
  ["a key for a gateway in its settings", "key", key, { ...login, ...settings({ env: gateway }) }],
  ["a key helper", "settings", key, { ...login, ...settings({ apiKeyHelper: "vault" }) }],
  ["damaged files", "key", key, { ".claude/.credentials.json": "{", ".claude/settings.json": "null" }],
])("Claude Code with %s: %s", async ([, kind, env, files], context) => {
  useHome(context, env, files);
  const config = { kind: "claude-code" };
  expect((await payerOf(config)).kind).toBe(kind);
  const { inherited } = await runnerTurn(config, { secrets: [] });
  expect(inherited.ANTHROPIC_API_KEY).toBe(kind === "login" ? undefined : env.ANTHROPIC_API_KEY);
});

const claudeKey = { ".claude.json": '{"primaryApiKey":"dummy","oauthAccount":{}}' };
const codexAuth = (value) => ({ ".codex/auth.json": JSON.stringify({ OPENAI_API_KEY: "dummy", ...value }) });

test.for([
  ["claude-code", "alone", "key", {}, claudeKey],
  ["claude-code", "and a stray one", "key", key, claudeKey],
  ["claude-code", "and a subscription", "login", {}, { ...claudeKey, ...login }],
  ["codex", "alone", "key", {}, codexAuth({ auth_mode: "apikey" })],
  ["codex", "and a stray one", "key", { CODEX_API_KEY: "dummy" }, codexAuth({})],
  ["codex", "and tokens, with no mode", "key", {}, codexAuth({ tokens: {} })],
  ["codex", "and a ChatGPT login in use", "login", {}, codexAuth({ auth_mode: "chatgpt", tokens: {} })],
])("%s with a key that it has stored, %s: %s", async ([client, , kind, env, files], context) => {
  useHome(context, env, files);
  const id = kind === "key" ? "payer.storedKey" : "payer.login";
  expect(await payerOf({ kind: client })).toMatchObject({ kind, detail: { id } });
  const { inherited } = await runnerTurn({ kind: client }, { secrets: [] });
  expect(inherited.ANTHROPIC_API_KEY ?? inherited.CODEX_API_KEY).toBeUndefined();
});
