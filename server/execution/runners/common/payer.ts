import { say } from "@/lib/messages/message";
import type { Payer } from "@/lib/model/agent";
import type { Account } from "./runner";

/** A key beside any other address, also on this machine, is that gateway's. Without it the login would be sent there. */
const TAKES_LOGINS = /^https:\/\/(api\.anthropic\.com|api\.openai\.com|chatgpt\.com)(:443)?(\/|$)/;

/** A login comes before a key that merely lies in the environment. `withheld` is the variable to keep from the client. */
export function choosePayer(
  { keyVariable: name, hasLogin, baseUrl, chosenIn }: Account,
  env: Record<string, string>,
  passEnv: string[] = [],
): { payer: Payer; withheld?: string } {
  if (chosenIn) return { payer: { kind: "settings", detail: say("payer.settings", { chosenIn }) } };
  if (!env[name]?.trim()) {
    return {
      payer: hasLogin ? { kind: "login", detail: say("payer.login") } : { kind: "none", detail: say("payer.none") },
    };
  }
  const isMeant = passEnv.includes(name) || (baseUrl && !TAKES_LOGINS.test(baseUrl));
  if (isMeant || !hasLogin) return { payer: { kind: "key", detail: say("payer.key", { name }) } };
  return { payer: { kind: "login", detail: say("payer.loginNotKey", { name }) }, withheld: name };
}
