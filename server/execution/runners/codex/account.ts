import { join } from "node:path";
import { parse } from "smol-toml";
import { z } from "zod";
import { tryJson } from "@/lib/core/json";
import { textOrEmpty } from "@/server/execution/files";
import type { Account, ClientFiles } from "@/server/execution/runners/common/runner";

const settingsSchema = z.object({
  model_provider: z.string().default("openai"),
  openai_base_url: z.string().optional(),
  cli_auth_credentials_store: z.string().optional(),
  model_providers: z
    .record(z.string(), z.object({ base_url: z.string().optional(), requires_openai_auth: z.boolean().optional() }))
    .default({}),
});

const THIS_MACHINE = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$)/;

function settingsIn(text: string): z.output<typeof settingsSchema> {
  try {
    return settingsSchema.parse(parse(text));
  } catch {
    // Codex itself says what is wrong with them.
    return settingsSchema.parse({});
  }
}

/** OPENAI_API_KEY does not replace a login. Only a provider in the user's settings reads it. */
export async function accountOf({ folder }: ClientFiles, env: Record<string, string>): Promise<Account> {
  const settingsFile = join(folder, "config.toml");
  const settings = settingsIn(await textOrEmpty(settingsFile));
  const provider = settings.model_providers[settings.model_provider];
  const { tokens, OPENAI_API_KEY, auth_mode } = Object(tryJson(await textOrEmpty(join(folder, "auth.json"))));
  // Where the file names no mode, Codex takes its key over its tokens.
  const usesKey = OPENAI_API_KEY && (auth_mode ?? "apikey") === "apikey";
  const hasLogin = tokens || settings.cli_auth_credentials_store === "keyring";
  // The user's own relay, of which the settings say that it takes OpenAI's login, is no gateway with a key of its own.
  const isRelay = provider?.requires_openai_auth && THIS_MACHINE.test(provider.base_url ?? "");
  return {
    keyVariable: "CODEX_API_KEY",
    stored: usesKey ? "key" : hasLogin ? "login" : null,
    baseUrl: isRelay ? undefined : (provider?.base_url ?? settings.openai_base_url ?? env.OPENAI_BASE_URL),
    chosenIn: settings.model_provider === "openai" || provider?.requires_openai_auth ? undefined : settingsFile,
  };
}
