import type { PrismaClient } from "./generated/sqlite/client";

export type Provider = "sqlite" | "postgresql";

export type Value = string | number | bigint | null;

/** SQL that both providers accept, with a `?` for each value. */
export interface Statement {
  sql: string;
  values: Value[];
}

/** The one connection that writes. */
export interface Writer {
  provider: Provider;
  /** All of them are stored, durably, or none. */
  write(statements: Statement[]): Promise<void>;
  /** Several statements as one text, also all or none. */
  script(sql: string): Promise<void>;
  rows(sql: string): Promise<Record<string, unknown>[]>;
  /** Keeps a copy of all the data under this name. */
  keepCopy(name: string): Promise<void>;
  close(): Promise<void>;
}

export interface Database {
  writer: Writer;
  /** Both providers' clients come from one schema, so they have one type. */
  prisma: PrismaClient;
}
