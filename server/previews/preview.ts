import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { stripVTControlCharacters } from "node:util";
import type { Actor } from "@/lib/core/actor";
import { redactDeep } from "@/lib/core/redact";
import { clipStart } from "@/lib/core/text";
import { lines, type Phrase } from "@/lib/messages/message";
import { phraseOf, refuse } from "@/lib/messages/refusal";
import type { PreviewView } from "@/lib/views/preview";
import { bearerOf, type Tokens } from "@/server/auth/tokens";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { type AppAddress, withApp } from "@/server/execution/app/app";
import { cardHome, changingFolders } from "@/server/execution/folders/records";
import { tailWith } from "@/server/execution/process/run";
import { type FolderTerms, inCardFolder } from "./folder";

const LOG_CHARS = 50_000;

export interface PreviewTerms extends FolderTerms {
  command: string;
}

/** One card's app, from its start to its end. Its address stays the same when its command is run anew. */
export class Preview extends EventEmitter<{ changed: [] }> {
  status: PreviewView["status"] = "starting";
  detail: Phrase | null = null;
  address: AppAddress | null = null;
  usedAt = Date.now();
  /** The same for a card each time, so that its app keeps what it stored in the browser. */
  readonly name: string;
  readonly http = createServer();
  /** Its own port, once that is open. */
  readonly port: Promise<number>;
  private output = "";
  private isStandIn = false;
  private readonly keys = new Map<Actor, string>();
  private run = new AbortController();

  /** `gone` resolves once none of the card's earlier apps has a process left. */
  constructor(
    private readonly server: { host: Host; tokens: Tokens },
    private terms: PreviewTerms,
    listenOn: string,
    public gone: Promise<void> = Promise.resolve(),
  ) {
    super();
    this.setMaxListeners(0);
    const { card } = terms.folder;
    this.name = `${card.toLowerCase()}-${digest(server.host.dataDir, card).slice(0, 8)}`;
    this.port = once(this.http.listen(0, listenOn), "listening").then(() => (this.http.address() as AddressInfo).port);
    this.port.catch((error) => this.stop(phraseOf(error), "failed"));
    this.launch();
  }

  get isLive(): boolean {
    return this.status === "starting" || this.status === "running";
  }

  get log(): string {
    // Half a secret would not be recognised, so the cut falls between words.
    const whole = this.output.length < LOG_CHARS ? this.output : this.output.replace(/^\S*/, "");
    return this.server.host.redact(stripVTControlCharacters(whole).replaceAll("\0", ""));
  }

  noteUse(): void {
    this.usedAt = Date.now();
  }

  keyFor(actor: Actor): string {
    const key = this.keys.get(actor) ?? randomBytes(24).toString("base64url");
    this.keys.set(actor, key);
    return key;
  }

  /** A key is good for as long as the token that it was given to. */
  admits(key: string): boolean {
    const [actor] = [...this.keys].find(([, own]) => digest(own) === digest(key)) ?? [];
    try {
      if (actor) this.server.tokens.confirm(actor);
      return actor !== undefined;
    } catch {
      return false;
    }
  }

  isBoardToken(authorization: string | undefined): boolean {
    return this.server.tokens.holderOf(bearerOf(authorization)) !== undefined;
  }

  /** Refuses, with the end of the log, if it ends first. */
  async untilRunning(signal: AbortSignal): Promise<void> {
    while (this.status === "starting" && !signal.aborted) await once(this, "changed", { signal }).catch(() => {});
    if (!this.isLive) refuse("workspace_unavailable", lines(this.detail, clipStart(this.log.trim(), 2000)));
  }

  /** Runs it anew where the card's folder, or the command, is no longer the one that it has. */
  follow(terms: PreviewTerms): void {
    const [was, now] = [this.terms.folder, terms.folder];
    const isSame =
      terms.command === this.terms.command && now.fence === was.fence && (!this.isStandIn || now.work === was.work);
    if (isSame) return;
    this.terms = terms;
    this.endRun();
    this.launch();
  }

  stop(why: Phrase, status: "stopped" | "failed" = "stopped"): Promise<void> {
    if (!this.isLive) return this.gone;
    this.endRun();
    this.keys.clear();
    this.http.close().closeAllConnections();
    this.detail = redactDeep(why, this.server.host.redact);
    this.become(status);
    return this.gone;
  }

  private become(status: Preview["status"], address: AppAddress | null = null): void {
    Object.assign(this, { status, address });
    this.emit("changed");
  }

  /** The card's folder is not changed or removed while an app still follows it. */
  private endRun(): void {
    const { gone, terms } = this;
    this.run.abort();
    void changingFolders(cardHome(this.server.host, terms.folder.workspace, terms.folder.card), () => gone);
  }

  private launch(): void {
    this.run = new AbortController();
    const { signal } = this.run;
    const { terms } = this;
    this.become("starting");
    this.gone = this.gone
      .then(() => this.serve(terms, signal))
      .catch(phraseOf)
      .then((why) => void (signal.aborted || this.stop(why, "failed")));
  }

  /** Returns why the app ended. */
  private serve(terms: PreviewTerms, signal: AbortSignal): Promise<Phrase> {
    const { host } = this.server;
    const { command, policy, folder } = terms;
    const onOutput = (text: string): void => {
      this.output = tailWith(this.output, text, LOG_CHARS);
    };
    return inCardFolder(host, terms, signal, ({ root, path: cwd, setupFailure, copy }) => {
      this.isStandIn = !copy;
      if (setupFailure) onOutput(`$ ${folder.setup?.command}\n${setupFailure}\n`);
      onOutput(`$ ${command}\n`);
      // A venv's scripts, for one, name the folder that they were installed in.
      const read = copy ? [copy.of] : [];
      const confinement = { purpose: "turn", root, workspace: folder.workspace, policy, read } as const;
      return withApp(host, { command, cwd, confinement, signal, onOutput }, ({ address, ended }) => {
        signal.throwIfAborted();
        this.noteUse();
        this.become("running", address);
        return copy ? Promise.race([ended, copy.ended]) : ended;
      });
    });
  }
}
