import { useEffect, useMemo } from "react";
import { announceStored, useStored } from "@/components/ui/browser";
import { redactDeep, redactor } from "@/lib/core/redact";
import { installKey } from "./api";
import { useMyName } from "./me";

export interface DraftField {
  value: unknown;
  /** The saved value that it was typed over. */
  over?: unknown;
  label?: string;
  /** It was chosen and not typed, so alone it is not worth listing. */
  isChoice?: boolean;
  /** It stays in this page's memory. */
  isSecret?: boolean;
}

export type DraftFields = Record<string, DraftField>;

/** What was typed in one form and not sent. */
export interface Draft {
  title: string;
  /** The page on which it was typed. */
  href: string;
  at: number;
  fields: DraftFields;
}

type ByName = Record<string, Draft>;

/** Drafts of which the storage holds less than was typed: they have a secret, or it was full. */
const inMemory = new Map<string, { draft: Draft; isStored: boolean }>();
/** The name of each form that is on the page. */
const onShow: string[] = [];

const hideKeys = redactor([]);

function withoutSecrets(draft: Draft): Draft {
  const fields = Object.entries(draft.fields).filter(([, { isSecret }]) => !isSecret);
  return redactDeep({ ...draft, fields: Object.fromEntries(fields) }, hideKeys);
}

const askBeforeLeaving = (event: Event): void => event.preventDefault();

/** One person's drafts on one install. They outlast a closed dialog, a reload and a closed tab. */
export class Drafts {
  constructor(readonly person: string | undefined) {}

  private stored(): ByName {
    return JSON.parse((this.person && localStorage.getItem(this.key())) || "{}");
  }

  private key(): string {
    return `${installKey()}:drafts:${this.person}`;
  }

  private store(drafts: ByName): boolean {
    try {
      if (this.person) localStorage.setItem(this.key(), JSON.stringify(drafts));
      return !!this.person;
    } catch {
      return false;
    }
  }

  private announce(): void {
    window[inMemory.size > 0 ? "addEventListener" : "removeEventListener"]("beforeunload", askBeforeLeaving);
    announceStored();
  }

  all(): ByName {
    const drafts = this.stored();
    for (const [name, { draft, isStored }] of inMemory) {
      // Another tab may have changed or sent it since.
      if (!isStored || drafts[name]?.at === draft.at) drafts[name] = draft;
    }
    return drafts;
  }

  read(name: string): DraftFields {
    return this.all()[name]?.fields ?? {};
  }

  keep(name: string, title: string, fields: DraftFields): void {
    if (Object.keys(fields).length === 0) {
      this.forget(name);
      return;
    }
    const draft = { title, href: location.pathname + location.search, at: Date.now(), fields };
    const safe = withoutSecrets(draft);
    const isStored = this.store({ ...this.stored(), [name]: safe });
    if (isStored && JSON.stringify(safe) === JSON.stringify(draft)) inMemory.delete(name);
    else inMemory.set(name, { draft, isStored });
    this.announce();
  }

  forget(...names: string[]): void {
    this.store(Object.fromEntries(Object.entries(this.stored()).filter(([name]) => !names.includes(name))));
    for (const name of names) inMemory.delete(name);
    this.announce();
  }

  forgetAll(): void {
    this.forget(...Object.keys(this.all()));
  }
}

/** Until it is known who is signed in, they are kept only in memory. */
export function useDrafts(): Drafts {
  const person = useMyName();
  return useMemo(() => new Drafts(person), [person]);
}

/** Something of the drafts, which is read again whenever any tab changes one. */
export function useFromDrafts<Value>(pick: (drafts: ByName) => Value): Value {
  const drafts = useDrafts();
  const json = useStored(() => JSON.stringify([pick(drafts.all())]), JSON.stringify([pick({})]));
  return useMemo(() => JSON.parse(json)[0], [json]);
}

export const useHasDraft = (name: string): boolean => useFromDrafts((drafts) => name in drafts);

/** Says that the caller shows this draft, so that it is not listed elsewhere. */
export function useShowsDraft(name: string): void {
  useEffect(() => {
    onShow.push(name);
    announceStored();
    return () => {
      onShow.splice(onShow.indexOf(name), 1);
      announceStored();
    };
  }, [name]);
}

/** A value as a person would type it. */
export function textOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  const parts = Object.entries(value).flatMap(([name, part]) => (name !== "id" && textOf(part)) || []);
  return parts.join("\n");
}

export const typedIn = (fields: DraftFields): DraftField[] =>
  Object.values(fields).filter(({ value, isChoice }) => !isChoice && textOf(value).trim());

/** The drafts with text in them that no form on the page shows, newest first. */
export function useStrayDrafts(): [name: string, draft: Draft][] {
  return useFromDrafts((drafts) =>
    Object.entries(drafts)
      .filter(([name, { fields }]) => !onShow.includes(name) && typedIn(fields).length > 0)
      .sort(([, a], [, b]) => b.at - a.at),
  );
}
