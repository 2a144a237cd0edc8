import { say } from "@/lib/messages/message";
import type { Payer } from "@/lib/model/agent";
import type { Account } from "./runner";

/** A key beside any other address, also on this machine, is that gateway's. Without it the login would be sent there. */
const TAKES_LOGINS = /^https:\/\/(api\.anthropic\.com|api\.openai\.com|chatgpt\.com)(:443)?(\/|$)/;

/** A login comes before a key that merely lies in the environment. `withheld` is the variable to keep from the client. */
export function choosePayer(
  { keyVariable: name, stored, baseUrl, chosenIn }: Account,
  env: Record<string, string>,
  passEnv: string[] = [],
): { payer: Payer; withheld?: string } {
  if (chosenIn) return { payer: { kind: "settings", detail: say("payer.settings", { chosenIn }) } };
  if (!env[name]?.trim()) {
    if (!stored) return { payer: { kind: "none", detail: say("payer.none") } };
    return { payer: { kind: stored, detail: say(stored === "key" ? "payer.storedKey" : "payer.login") } };
  }
  const isMeant = passEnv.includes(name) || (baseUrl && !TAKES_LOGINS.test(baseUrl));
  if (isMeant || !stored) return { payer: { kind: "key", detail: say("payer.key", { name }) } };
  const detail = stored === "key" ? say("payer.storedKey") : say("payer.loginNotKey", { name });
  return { payer: { kind: stored, detail }, withheld: name };
}
