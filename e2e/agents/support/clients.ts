import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import which from "which";
import { type ClientName, installClient } from "./install";
import { DUMMY_KEY } from "./model";

/**
 * Signs the clients in to the scripted model as a user would, with files in an empty `home` and variables,
 * and switches off all that would call another host. Returns the variables.
 */
export function signIn(home: string, modelUrl: string): Record<string, string> {
  const save = (path: string, text: string): void => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  };
  save(
    ".codex/config.toml",
    `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, remote_plugin = false, apps = false, api_key_model_discovery = false }

[model_providers.scripted]
name = "Scripted"
base_url = "${modelUrl}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`,
  );
  const scripted = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${modelUrl}/v1`, apiKey: "{env:OPENAI_API_KEY}" },
    models: {
      model: {
        modalities: { input: ["text", "image"], output: ["text"] },
        cost: { input: 2, output: 10 },
        limit: { context: 200_000, output: 8000 },
      },
    },
  };
  save(
    ".config/opencode/opencode.json",
    JSON.stringify({
      model: "scripted/model",
      enabled_providers: ["scripted"],
      provider: { scripted },
      autoupdate: false,
      share: "disabled",
      snapshot: false,
      lsp: false,
      formatter: false,
    }),
  );
  // OpenCode installs its plugin library into its settings folder, unless it finds it there.
  mkdirSync(join(home, ".config/opencode/node_modules"));
  const dependencies = { "@opencode-ai/plugin": "*" };
  save(".config/opencode/package.json", JSON.stringify({ dependencies }));
  save(".config/opencode/package-lock.json", JSON.stringify({ packages: { "": { dependencies } } }));
  save(
    ".gemini/settings.json",
    JSON.stringify({
      model: { name: "gemini-2.5-pro" },
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
      tools: { useRipgrep: false },
    }),
  );
  mkdirSync(join(home, "tmp"));
  save(".npmrc", "offline=true\n");
  return {
    HOME: home,
    TMPDIR: join(home, "tmp"),
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: modelUrl,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    GEMINI_API_KEY: DUMMY_KEY,
    GOOGLE_GEMINI_BASE_URL: modelUrl,
    OPENAI_API_KEY: DUMMY_KEY,
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  };
}

export const DUMMY_LOGIN = "dummy-login-of-a-subscription";

/** Gives Claude Code and Codex a subscription's login in `home`. Codex takes it to the scripted model. */
export function subscribe(home: string, modelUrl: string): void {
  mkdirSync(join(home, ".claude"), { recursive: true });
  const claudeAiOauth = {
    accessToken: DUMMY_LOGIN,
    refreshToken: "dummy",
    expiresAt: Date.now() + 86_400_000,
    scopes: ["user:inference"],
    subscriptionType: "max",
  };
  writeFileSync(join(home, ".claude/.credentials.json"), JSON.stringify({ claudeAiOauth }));

  const claims = { "https://api.openai.com/auth": { chatgpt_plan_type: "plus", chatgpt_account_id: "dummy" } };
  const unsigned = [{ alg: "none" }, claims, {}].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"));
  const tokens = {
    id_token: unsigned.join("."),
    access_token: DUMMY_LOGIN,
    refresh_token: "dummy",
    account_id: "dummy",
  };
  writeFileSync(
    join(home, ".codex/auth.json"),
    JSON.stringify({ auth_mode: "chatgpt", tokens, last_refresh: new Date() }),
  );
  const config = join(home, ".codex/config.toml");
  const settings = readFileSync(config, "utf8").replace(/^env_key.*/m, "requires_openai_auth = true");
  writeFileSync(config, `chatgpt_base_url = "${modelUrl}/backend-api"\n${settings}`);
}

const systemTools = "git sh bash env cat cp ls sed grep head sleep dirname uname ps".split(" ");

/** Fills a folder for PATH with these clients and a few system tools, so that no client of this machine is found. */
export async function stockPath(bin: string, names: ClientName[]): Promise<string> {
  mkdirSync(bin, { recursive: true });
  symlinkSync(process.execPath, join(bin, "node"));
  for (const tool of systemTools) symlinkSync(await which(tool), join(bin, tool));
  await Promise.all(names.map(async (name) => symlinkSync(await installClient(name), join(bin, name))));
  return bin;
}
