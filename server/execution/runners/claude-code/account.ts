import { join } from "node:path";
import { z } from "zod";
import { tryJson } from "@/lib/core/json";
import { textOrEmpty } from "@/server/execution/files";
import type { Account, ClientFiles } from "@/server/execution/runners/common/runner";

const settingsSchema = z
  .object({ apiKeyHelper: z.string().optional(), env: z.record(z.string(), z.coerce.string()).optional() })
  .catch({});

/** Each of these outranks both the login and ANTHROPIC_API_KEY. */
const isOwnProvider = ([name, value]: [string, string]): boolean =>
  /^(ANTHROPIC_AUTH_TOKEN|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/.test(name) && !["", "0", "false"].includes(value);

const jsonIn = async (path: string): Promise<Record<string, unknown>> => Object(tryJson(await textOrEmpty(path)));

async function storedIn({ folder, copied: [stateFile = ""] = [] }: ClientFiles): Promise<Account["stored"]> {
  if ((await jsonIn(join(folder, ".credentials.json"))).claudeAiOauth) return "login";
  const { oauthAccount, primaryApiKey } = await jsonIn(stateFile);
  if (primaryApiKey) return "key";
  // On macOS the login itself is in the keychain, and this file says whose it is.
  return process.platform === "darwin" && oauthAccount ? "login" : null;
}

export async function accountOf(files: ClientFiles, env: Record<string, string>): Promise<Account> {
  const settingsFile = join(files.folder, "settings.json");
  const { apiKeyHelper, env: own = {} } = settingsSchema.parse(await jsonIn(settingsFile));
  const inSettings = apiKeyHelper || own.ANTHROPIC_API_KEY || Object.entries(own).some(isOwnProvider);
  return {
    keyVariable: "ANTHROPIC_API_KEY",
    stored: env.CLAUDE_CODE_OAUTH_TOKEN ? "login" : await storedIn(files),
    baseUrl: own.ANTHROPIC_BASE_URL || env.ANTHROPIC_BASE_URL,
    chosenIn: Object.entries(env).find(isOwnProvider)?.[0] ?? (inSettings ? settingsFile : undefined),
  };
}
