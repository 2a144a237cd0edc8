import { resolve } from "node:path";
import type { Command } from "commander";
import { shellWord } from "@/lib/core/shell";
import { pastedLink } from "@/lib/core/sign-in-link";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { defaultDataDir, runningServer } from "@/server/base/data-folder";

export interface Connection {
  url: string;
  token: string;
}

export interface ClientOptions {
  server?: string;
  data?: string;
  json?: boolean;
}

export const setting = (name: string): string | undefined => process.env[name]?.trim() || undefined;

export const dataDirOf = ({ data }: ClientOptions): string => resolve(data ?? defaultDataDir());

export function withServerOptions(command: Command): Command {
  return command
    .option("--server <url>", "Default: LOOPBOARD_URL, else the server that runs on this machine.")
    .option("--data <folder>", "The data folder of that server, if it is not the usual one.");
}

export const withClientOptions = (command: Command): Command =>
  withServerOptions(command.option("--json", "Print the reply, or the refusal, as JSON."));

export function serverUrl(options: ClientOptions): string {
  const named = options.server ?? (options.data ? undefined : setting("LOOPBOARD_URL"));
  const url = named ?? runningServer(dataDirOf(options))?.url;
  if (!url) {
    const advice = "Start one with `loopboard serve`, or set LOOPBOARD_URL.";
    refuse("unavailable", `No server is running on ${dataDirOf(options)}. ${advice}`);
  }
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    refuseField(options.server ? "--server" : "LOOPBOARD_URL", "Give an address such as http://127.0.0.1:4870.");
  }
  return new URL(url).origin;
}

export function checkedToken(given: string | undefined, advice: string): string {
  const token = pastedLink(given ?? "")?.token ?? given;
  if (!token) refuse("unauthenticated", `There is no token. ${advice}`);
  if (/[^ -~]/.test(token)) refuse("unauthenticated", `The token holds a character that no token has. ${advice}`);
  return token;
}

export const anyToken = (): string =>
  checkedToken(
    setting("LOOPBOARD_TOKEN") ?? setting("LOOPBOARD_OWNER_TOKEN"),
    "Set LOOPBOARD_TOKEN to an agent's, or to the sign-in link that the server printed.",
  );

export const connect = (options: ClientOptions): Connection => ({ url: serverUrl(options), token: anyToken() });

/** A command to suggest, aimed at the same server. */
export function commandFor({ server, data }: ClientOptions, ...words: string[]): string {
  const aim = server ? ["--server", server] : data ? ["--data", data] : [];
  return ["loopboard", ...words, ...aim].map(shellWord).join(" ");
}
