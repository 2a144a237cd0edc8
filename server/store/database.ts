import type { Prisma } from "@/server/store/generated/sqlite/client";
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

export type Table = Prisma.ModelName;
type Scalars<Name extends Table> = Prisma.TypeMap["model"][Name]["payload"]["scalars"];
/** A row as `prisma/schema.prisma` defines it, with its times as numbers. */
export type Row<Name extends Table> = {
  [Key in keyof Scalars<Name>]: Scalars<Name>[Key] extends bigint ? number : Scalars<Name>[Key];
};
type Column<Name extends Table> = keyof Row<Name> & string;

/** Each table's columns; those of its primary key are true. The compiler holds this to the Prisma schema. */
const columns: { [Name in Table]: Record<Column<Name>, boolean> } = {
  Event: {
    goal: true,
    seq: true,
    type: false,
    version: false,
    at: false,
    actorKind: false,
    actorName: false,
    card: false,
    data: false,
  },
  Snapshot: { goal: true, part: true, seq: false, version: false, state: false },
  Idempotency: { caller: true, key: true, requestHash: false, reply: false, at: false },
  Agent: { name: true, profile: false, createdAt: false },
  Token: { hash: true, holderKind: false, holderName: false, createdAt: false },
  Document: { kind: true, id: true, data: false },
};

export const tables = Object.keys(columns) as Table[];

/** Also bounds how many different statements there are to prepare. */
const ROWS_AT_ONCE = 64;

const quoted = (name: string): string => `"${name}"`;
const keyOf = (table: Table): string[] => Object.entries(columns[table]).flatMap(([name, key]) => (key ? name : []));

const insertTexts = new Map<string, string>();

function insertText(table: Table, rows: number): string {
  const known = insertTexts.get(table + rows);
  if (known) return known;
  const names = Object.keys(columns[table]);
  const row = `(${names.map(() => "?")})`;
  const text = `INSERT INTO "${table}" (${names.map(quoted)}) VALUES ${Array(rows).fill(row)}`;
  insertTexts.set(table + rows, text);
  return text;
}

export function insert<Name extends Table>(table: Name, rows: Record<Column<Name>, Value>[] = []): Statement[] {
  const statements: Statement[] = [];
  for (let from = 0; from < rows.length; from += ROWS_AT_ONCE) {
    const part = rows.slice(from, from + ROWS_AT_ONCE);
    const names = Object.keys(columns[table]) as Column<Name>[];
    const values: Value[] = [];
    for (const row of part) for (const name of names) values.push(row[name]);
    statements.push({ sql: insertText(table, part.length), values });
  }
  return statements;
}

export function remove<Name extends Table>(table: Name, row: Partial<Record<Column<Name>, Value>>): Statement {
  const key = keyOf(table);
  return {
    sql: `DELETE FROM "${table}" WHERE ${key.map((name) => `"${name}" = ?`).join(" AND ")}`,
    values: key.map((name) => row[name as Column<Name>] ?? null),
  };
}

export function replace<Name extends Table>(table: Name, rows: Record<Column<Name>, Value>[] = []): Statement[] {
  return rows.flatMap((row) => [remove(table, row), ...insert(table, [row])]);
}
