import { hash as hashText, randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { type Actor, owner, system } from "@/lib/core/actor";
import { isoTime } from "@/lib/core/text";
import { say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import type { Documents } from "@/lib/model/documents";
import { hasExpired, type Invitation, type PersonalToken, personNamed, surplusStartTokens } from "@/lib/model/people";
import { DAY_MS } from "@/lib/views/retention";
import { log } from "@/server/base/log";
import type { Batch } from "@/server/engine/batch";
import type { Engine } from "@/server/engine/engine";
import type { TokenRow } from "@/server/store/store";

const hashOf = (token: string): string => hashText("sha256", token);
const idOfHash = (hash: string): string => hash.slice(0, 16);
export const idOf = (token: string): string => idOfHash(hashOf(token));

/** The prefix says whose it is, and lets the redactor know one on sight. */
export const mintToken = (prefix: "lbo" | "lba" | "lbt" | "lbi"): string =>
  `${prefix}_${randomBytes(24).toString("base64url")}`;

export const bearerOf = (authorization = ""): string | undefined => /^Bearer +(.+)$/i.exec(authorization)?.[1];

export function mintInvitation(): { token: string; hash: string; id: string } {
  const token = mintToken("lbi");
  return { token, hash: hashOf(token), id: idOf(token) };
}

type Label = Pick<PersonalToken, "origin" | "name">;
const ofStart: Label = { origin: "start", name: null };

function describe(batch: Batch, { hash, holderName, createdAt }: TokenRow, label: Label, used: boolean): void {
  const [id, at] = [idOfHash(hash), isoTime(createdAt)];
  batch.putDocument("token", id, { id, hash, person: holderName, ...label, createdAt: at, usedAt: used ? at : null });
}

/**
 * Who each token belongs to. Only hashes are kept, and a turn's only in memory. Each token has one `Actor`, whose
 * role is changed in place, so that a call under way sees it. `changed` follows a revocation or a change of people.
 */
export class Tokens extends EventEmitter<{ changed: [] }> {
  private readonly holders = new Map<string, Actor>();
  private readonly revoked = new WeakSet<Actor>();
  private readonly useNotedAt = new WeakMap<Actor, number>();
  private invitations = new Map<string, Invitation>();

  private constructor(private readonly engine: Engine) {
    super();
    this.setMaxListeners(0);
  }

  /** With `ownerToken`, the tokens that earlier starts printed are revoked. */
  static async open(engine: Engine, ownerToken: string | undefined): Promise<Tokens> {
    const tokens = new Tokens(engine);
    const stored = await engine.store.tokens();
    tokens.learn(stored);
    engine.on("committed", (batch) => tokens.follow(batch));
    await engine.write((batch) => {
      for (const row of stored.filter(({ holderKind }) => holderKind === "person")) {
        const known = batch.documents.token.get(idOfHash(row.hash));
        // A token from before there were people has only its row.
        if (!known) describe(batch, row, ofStart, true);
        if (ownerToken && (known ?? ofStart).origin === "start") tokens.revokeOne(batch, row);
      }
    });
    await engine.read(system, (_, { documents }) => tokens.learnPeople(documents));
    if (ownerToken) tokens.holders.set(hashOf(ownerToken), { ...owner });
    return tokens;
  }

  holderOf(token: string | undefined): Actor | undefined {
    if (!token) return undefined;
    const hash = hashOf(token);
    return this.holders.get(hash) ?? this.inviteeOf(hash);
  }

  /** For a call that has waited since its token was read. */
  confirm(actor: Actor, batch?: Batch): void {
    if (this.revoked.has(actor) || batch?.revokedTokenHashes.some((hash) => this.holders.get(hash) === actor)) {
      refuse("unauthenticated", say("access.tokenRevoked"));
    }
  }

  /** Stored once after a start and then daily, so that reading costs no write. */
  noteUse(actor: Actor, now: number): void {
    const { tokenId, role } = actor;
    if (!tokenId || !role || now - (this.useNotedAt.get(actor) ?? 0) < DAY_MS) return;
    this.useNotedAt.set(actor, now);
    const note = (batch: Batch): void => {
      const token = batch.documents.token.get(tokenId);
      if (token) batch.putDocument("token", tokenId, { ...token, usedAt: isoTime(now) });
    };
    this.engine.write(note).catch((error) => log.warn(error, "a token's use was not noted"));
  }

  /** A person's token with no label is the one that a start prints. */
  issue(batch: Batch, { kind, name }: Actor, label = ofStart): string {
    const token = mintToken(kind === "person" ? "lbo" : "lba");
    const row = { hash: hashOf(token), holderKind: kind, holderName: name, createdAt: batch.now };
    batch.tokens.push(row);
    if (kind !== "person") return token;
    if (label === ofStart) for (const old of surplusStartTokens(batch.documents)) this.revokeOne(batch, old);
    describe(batch, row, label, false);
    return token;
  }

  /** A new token in place of one that came from an invitation. Null for any other, which a program may hold too. */
  replaceIfInvited(actor: Actor): Promise<string | null> {
    return this.engine.write((batch) => {
      this.confirm(actor, batch);
      const old = batch.documents.token.get(actor.tokenId ?? "");
      if (old?.origin !== "invitation") return null;
      this.revokeOne(batch, old);
      return this.issue(batch, actor, { origin: old.origin, name: old.name });
    });
  }

  revokeOne(batch: Batch, { hash }: { hash: string }): void {
    batch.revokedTokenHashes.push(hash);
    if (batch.documents.token.has(idOfHash(hash))) batch.putDocument("token", idOfHash(hash), null);
  }

  /** All of a holder's tokens, those that this batch has just issued too. */
  revoke(batch: Batch, { kind, name }: Actor): void {
    for (const [hash, holder] of this.holders) {
      if (holder.kind === kind && holder.name === name && !holder.turn) this.revokeOne(batch, { hash });
    }
    for (const row of batch.tokens) if (row.holderKind === kind && row.holderName === name) this.revokeOne(batch, row);
  }

  lend(turn: Actor): { token: string; takeBack(): void } {
    const token = mintToken("lbt");
    this.holders.set(hashOf(token), turn);
    return { token, takeBack: () => this.holders.delete(hashOf(token)) };
  }

  private inviteeOf(hash: string): Actor | undefined {
    const invitation = this.invitations.get(hash);
    if (!invitation || hasExpired(invitation, this.engine.now())) return undefined;
    return { kind: "person", name: invitation.name, tokenId: invitation.id };
  }

  private follow(batch: Batch): void {
    const { tokens, revokedTokenHashes, changedDocuments } = batch;
    const ofPeople = changedDocuments.some(({ kind }) => kind === "person" || kind === "invitation");
    if (tokens.length + revokedTokenHashes.length === 0 && !ofPeople) return;
    this.learn(tokens);
    for (const hash of revokedTokenHashes) this.forget(hash);
    this.learnPeople(batch.documents);
    this.emit("changed");
  }

  private learn(rows: TokenRow[]): void {
    for (const { hash, holderKind, holderName: name } of rows) {
      const kind = holderKind as Actor["kind"];
      this.holders.set(hash, kind === "person" ? { kind, name, tokenId: idOfHash(hash) } : { kind, name });
    }
  }

  private forget(hash: string): void {
    const holder = this.holders.get(hash);
    if (holder) this.revoked.add(holder);
    this.holders.delete(hash);
  }

  private learnPeople(documents: Documents): void {
    this.invitations = new Map([...documents.invitation.values()].map((invitation) => [invitation.hash, invitation]));
    for (const [hash, holder] of this.holders) {
      if (holder.kind !== "person" || holder.turn) continue;
      holder.role = personNamed(documents, holder.name)?.role;
      if (!holder.role) this.forget(hash);
    }
  }
}
