import pg from "pg";
import type { Left } from "@/lib/events/turn";
import type { Workspace } from "@/lib/model/settings";
import { digest } from "@/server/base/digest";
import { log } from "@/server/base/log";
import { keyedQueue } from "@/server/execution/async";
import {
  beyond,
  bytesIn,
  type Contents,
  gapIn,
  isPartial,
  lfsFilesBeyond,
  Parcel,
  packParcel,
  saveBytes,
  sharedRef,
  submodulesMovedBy,
  withParcelFile,
} from "@/server/execution/git/packs";
import { keptRef, type Refs, readRefs, writeRefs } from "@/server/execution/git/refs";
import { submoduleRef } from "@/server/execution/git/submodules";
import { userRef } from "@/server/execution/git/user-repository";

/** Apart from the queue's schema, so that a worker's role cannot read it. A null `branch` is the user's own history. */
const CREATE_TABLES = `CREATE SCHEMA IF NOT EXISTS loopboard_code;
  CREATE TABLE IF NOT EXISTS loopboard_code.parcel (
    id bigserial PRIMARY KEY, source text NOT NULL, branch text, refs json NOT NULL);
  CREATE INDEX IF NOT EXISTS parcel_branch ON loopboard_code.parcel (branch, source);
  CREATE TABLE IF NOT EXISTS loopboard_code.part (
    parcel bigint REFERENCES loopboard_code.parcel ON DELETE CASCADE, number int, bytes bytea NOT NULL,
    PRIMARY KEY (parcel, number));
  CREATE TABLE IF NOT EXISTS loopboard_code.hand_in (job uuid PRIMARY KEY, "left" text)`;

const PART_BYTES = 2_000_000;
/** More of the user's history than this is left to their repository. */
const HISTORY_BYTES = 200_000_000;
/** An older one would only spare a few objects from being stored twice. */
const HAVES = 50;

interface Row {
  id: string;
  refs: [string, string][];
}

const sourceOf = ({ userRepo, repo }: Workspace): string => digest(userRepo ?? repo);
const latest = (refs: Refs): string[] => [...new Set([...refs.values()].reverse())].slice(0, HAVES);

async function* inParts(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of bytes) {
    pieces.push(piece);
    size += piece.length;
    if (size < PART_BYTES) continue;
    yield Buffer.concat(pieces.splice(0));
    size = 0;
  }
  if (size > 0) yield Buffer.concat(pieces);
}

/**
 * The goals' commits in PostgreSQL, where a server on another machine finds them. Each parcel holds what the ones
 * before it lack. The user's history is kept once for all the goals on it, since they may rewrite theirs.
 */
export class CommitStore {
  /** The refs that are stored, oldest first: by a goal's branch, and for the user's history by its source. */
  private readonly stored = new Map<string, Refs>();
  private readonly oneAtATime = keyedQueue();

  private constructor(private readonly pool: pg.Pool) {}

  static async open(connectionString: string): Promise<CommitStore> {
    const pool = new pg.Pool({ connectionString, max: 3, query_timeout: 60_000 });
    pool.on("error", (error) => log.info(error, "a connection to the stored commits ended"));
    // One that ends while it is lent out fails its next query.
    pool.on("connect", (client) => client.on("error", () => {}));
    await pool.query(CREATE_TABLES);
    return new CommitStore(pool);
  }

  /** Stores each of the goal's commits that is not stored yet. Call it before the log names one. */
  keep(workspace: Workspace): Promise<void> {
    const { gitDir, branch } = workspace;
    return this.oneAtATime(branch, async () => {
      const [ours, theirs] = [`refs/heads/${branch}`, userRef(workspace)];
      const refs = await readRefs(gitDir, [keptRef(workspace, ""), ours, theirs]);
      const [tip, head] = [refs.get(ours), refs.get(theirs)];
      // These two move, and a stored ref is to stay as it is.
      for (const ref of [ours, theirs]) refs.delete(ref);
      if (tip) refs.set(sharedRef(tip), tip);

      const history = await this.keepHistory(workspace, head);
      const stored = await this.refsOf(sourceOf(workspace), branch);
      const fresh = new Map([...refs].filter(([ref, commit]) => stored.get(ref) !== commit));
      if (fresh.size === 0) return;
      const late = [...fresh].flatMap(([ref, commit]) =>
        ref.startsWith(keptRef(workspace, "late", "")) ? commit : [],
      );
      for (const commit of await submodulesMovedBy(gitDir, late)) fresh.set(submoduleRef(commit), commit);
      const [wants, haves] = [[...new Set(fresh.values())], [...latest(stored), ...history]];
      await this.store(workspace, branch, fresh, { wants, haves, lfs: await lfsFilesBeyond(gitDir, wants, haves) });
    });
  }

  /** Gives the goal's repository whatever it lacks of that. */
  async restore(workspace: Workspace): Promise<void> {
    const { gitDir, branch } = workspace;
    const { rows } = await this.pool.query<Row>(
      `SELECT id, refs FROM loopboard_code.parcel WHERE branch = $1
        OR branch IS NULL AND source IN (SELECT source FROM loopboard_code.parcel WHERE branch = $1) ORDER BY id`,
      [branch],
    );
    const here = await readRefs(gitDir, [keptRef(workspace, ""), sharedRef(""), submoduleRef("")]);
    const lacking = new Map([...new Map(rows.flatMap(({ refs }) => refs))].filter(([ref, id]) => here.get(ref) !== id));
    if (lacking.size === 0) return;
    for (const { id } of rows.filter(({ refs }) => refs.some(([ref]) => lacking.has(ref)))) {
      await withParcelFile(gitDir, async (file) => {
        await saveBytes(this.partsOf(id), file);
        await (await Parcel.open(file)).unpack(gitDir, "server");
      });
    }
    const partial = await isPartial(gitDir);
    if ((await gapIn(gitDir, [...lacking.values()], partial)) === null) return writeRefs(gitDir, lacking);
    for (const [ref, commit] of lacking) {
      const detail = await gapIn(gitDir, [commit], partial);
      if (detail === null) await writeRefs(gitDir, [[ref, commit]]);
      else log.warn({ ref, detail }, "a commit rests on history that the user's repository no longer has");
    }
  }

  /** Null until that job's worker has handed in its commits. */
  async handInOf(job: string): Promise<{ left: Left | undefined } | null> {
    const [row] = (await this.pool.query(`SELECT "left" FROM loopboard_code.hand_in WHERE job = $1`, [job])).rows;
    return row ? { left: row.left ? JSON.parse(row.left) : undefined } : null;
  }

  async noteHandIn(job: string, left: Left | null): Promise<void> {
    const values = [job, left && JSON.stringify(left)];
    await this.pool.query("INSERT INTO loopboard_code.hand_in VALUES ($1, $2) ON CONFLICT DO NOTHING", values);
  }

  async forgetHandIns(jobs: string[]): Promise<void> {
    await this.pool.query("DELETE FROM loopboard_code.hand_in WHERE job = ANY($1)", [jobs]);
  }

  /** Removes a deleted goal's commits, and the user's history once no other goal rests on it. */
  forget(workspace: Workspace): Promise<void> {
    const [{ branch }, source] = [workspace, sourceOf(workspace)];
    const remove = async (): Promise<void> => {
      await this.pool.query(
        `DELETE FROM loopboard_code.parcel WHERE branch = $1 OR branch IS NULL AND source = $2
          AND NOT EXISTS (SELECT FROM loopboard_code.parcel WHERE source = $2 AND branch <> $1)`,
        [branch, source],
      );
      for (const key of [branch, source]) this.stored.delete(key);
    };
    return this.oneAtATime(branch, () => this.oneAtATime(source, remove));
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  /** Returns commits of the user's that a goal's parcel may rest on. */
  private keepHistory(workspace: Workspace, head: string | undefined): Promise<string[]> {
    const source = sourceOf(workspace);
    return this.oneAtATime(source, async () => {
      const stored = await this.refsOf(source, null);
      const haves = latest(stored);
      if (!head) return haves;
      if (!stored.has(sharedRef(head))) {
        const wants = (await bytesIn(workspace.gitDir, beyond([head], haves))) > HISTORY_BYTES ? [] : [head];
        await this.store(workspace, null, new Map([[sharedRef(head), head]]), { wants, haves, lfs: [] });
      }
      return [head, ...haves];
    });
  }

  private async refsOf(source: string, branch: string | null): Promise<Refs> {
    const key = branch ?? source;
    const known = this.stored.get(key);
    if (known) return known;
    const whose = branch ? "branch = $1" : "branch IS NULL AND source = $1";
    const sql = `SELECT refs FROM loopboard_code.parcel WHERE ${whose} ORDER BY id`;
    const refs = new Map((await this.pool.query<Row>(sql, [key])).rows.flatMap((row) => row.refs));
    this.stored.set(key, refs);
    return refs;
  }

  private async store(workspace: Workspace, branch: string | null, refs: Refs, contents: Contents): Promise<void> {
    const source = sourceOf(workspace);
    const client = await this.pool.connect();
    try {
      await client.query("BEGIN; SET LOCAL synchronous_commit = on");
      const { rows } = await client.query<Row>(
        "INSERT INTO loopboard_code.parcel (source, branch, refs) VALUES ($1, $2, $3) RETURNING id",
        [source, branch, JSON.stringify([...refs])],
      );
      let number = 0;
      for await (const part of inParts(packParcel(workspace.gitDir, contents)))
        await client.query("INSERT INTO loopboard_code.part VALUES ($1, $2, $3)", [rows[0]?.id, number++, part]);
      await client.query("COMMIT");
      client.release();
    } catch (error) {
      // Ending the connection rolls it back.
      client.release(true);
      throw error;
    }
    const stored = await this.refsOf(source, branch);
    for (const [ref, commit] of refs) stored.set(ref, commit);
    // By these, `restore` knows that this repository has the parcel.
    const marks = [...refs].filter(([ref, commit]) => ref === sharedRef(commit));
    if (marks.length > 0) await writeRefs(workspace.gitDir, marks);
  }

  private async *partsOf(parcel: string): AsyncGenerator<Buffer> {
    for (let number = 0; ; number++) {
      const sql = "SELECT bytes FROM loopboard_code.part WHERE parcel = $1 AND number = $2";
      const [row] = (await this.pool.query(sql, [parcel, number])).rows;
      if (!row) return;
      yield row.bytes;
    }
  }
}
