import type { Statement, Value } from "./database";
import type { Prisma } from "./generated/sqlite/client";
import type { Commit } from "./store";

export type Table = Prisma.ModelName;
type Row<Name extends Table> = Prisma.TypeMap["model"][Name]["payload"]["scalars"];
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

function remove<Name extends Table>(table: Name, row: Partial<Record<Column<Name>, Value>>): Statement {
  const key = keyOf(table);
  return {
    sql: `DELETE FROM "${table}" WHERE ${key.map((name) => `"${name}" = ?`).join(" AND ")}`,
    values: key.map((name) => row[name as Column<Name>] ?? null),
  };
}

function replace<Name extends Table>(table: Name, rows: Record<Column<Name>, Value>[] = []): Statement[] {
  return rows.flatMap((row) => [remove(table, row), ...insert(table, [row])]);
}

/** Writes do not go through Prisma, whose transaction takes ten times as long as the flush to disk. */
export function statementsOf(commit: Commit): Statement[] {
  const { documents = [], revokedTokenHashes = [] } = commit;
  return [
    ...insert("Event", commit.events),
    ...insert("Idempotency", commit.idempotency),
    ...insert("Token", commit.tokens),
    ...revokedTokenHashes.map((hash) => remove("Token", { hash })),
    ...replace("Agent", commit.agents),
    ...documents.flatMap((row) => (row.data === null ? remove("Document", row) : replace("Document", [row]))),
    ...replace("Snapshot", commit.snapshots),
  ];
}
