import type { OperationName, OutputOf } from "@/lib/operations";
import { type ClientOptions, connect } from "./connection";
import { call } from "./request";
import { printable } from "./terminal";

export type Board = <Name extends OperationName>(name: Name, input: object) => Promise<OutputOf<Name>>;
export type Say = (text: string) => void;

/** It finds the server anew for each call, since one that restarts may take another port. */
export function boardOf(options: ClientOptions): Board {
  return async (name, input) => (await call(connect(options), name, input)) as never;
}

/** With --json, standard output holds the result alone. */
export function sayFor({ json }: ClientOptions): Say {
  return (text) => (json ? console.error : console.log)(printable(text));
}

export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** A command to suggest, aimed at the same server. */
export function commandFor({ server, data }: ClientOptions, ...words: string[]): string {
  const aim = server ? ["--server", server] : data ? ["--data", data] : [];
  return ["loopboard", ...words, ...aim].map(shellWord).join(" ");
}
