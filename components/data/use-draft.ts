import { hashKey } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { get, type UseFormReturn } from "react-hook-form";
import { traitsOf } from "@/components/ui/field";
import { type DraftFields, textOf, useDrafts, useHasDraft, useShowsDraft } from "./drafts";
import { byPath, saysTheSame } from "./form-values";

/** A field whose saved value someone changed after this person began to type over it. */
export interface Clash {
  name: string;
  label: string;
  theirs: string;
  keep: (whose: "mine" | "theirs") => void;
}

export interface FormDraft {
  clashes: Clash[];
  /** Drops the draft. */
  forget: () => void;
}

interface DraftOptions {
  name: string;
  title?: string;
  /** What is saved now. A field that was not typed in follows it. */
  saved?: object;
}

/** Keeps what is typed in a form, and puts it back when the form is shown again. */
export function useDraft(form: UseFormReturn, { name, title, saved = {} }: DraftOptions): FormDraft {
  const drafts = useDrafts();
  const [typed, setTyped] = useState<DraftFields>({});
  // Two fields can change before the next render.
  const latest = useRef(typed);
  const typedHere = useRef(false);
  useShowsDraft(name);

  const showSaved = (path: string): void => form.setValue(path, get(saved, path) ?? "");
  function hold(fields: DraftFields): void {
    latest.current = fields;
    setTyped(fields);
  }
  function keep(fields: DraftFields): void {
    const unsaved = Object.entries(fields).filter(([path, { value }]) => !saysTheSame(value, get(saved, path)));
    hold(Object.fromEntries(unsaved));
    // Once the person is known, this joins the draft that they already have.
    if (drafts.person) drafts.keep(name, title ?? document.title.replace(/ · Loopboard$/, ""), latest.current);
  }

  const restore = useEffectEvent(() => {
    const fields = { ...drafts.read(name), ...latest.current };
    for (const [path, { value }] of Object.entries(fields)) form.setValue(path, value);
    if (Object.keys(fields).length > 0) keep(fields);
  });
  const record = useEffectEvent((path: string, value: unknown) => {
    if (value instanceof Blob) return;
    typedHere.current = true;
    const { over } = latest.current[path] ?? { over: get(saved, path) };
    const { label, isChoice, isSecret } = traitsOf(form.control, path) ?? {};
    keep({ ...latest.current, [path]: { value, over, label, isChoice, isSecret } });
  });
  useLayoutEffect(() => {
    restore();
    return form.watch((values, { name: path, type }) => path && type === "change" && record(path, get(values, path)))
      .unsubscribe;
  }, [form, drafts, name]);

  const before = useRef(saved);
  const follow = useEffectEvent(() => {
    for (const [path] of [...byPath(before.current), ...byPath(saved)]) {
      if (!(path in latest.current) && !saysTheSame(get(before.current, path), get(saved, path))) showSaved(path);
    }
    before.current = saved;
  });
  useLayoutEffect(() => follow(), [hashKey([saved])]);

  // This form only showed the draft, and it was sent from elsewhere: another tab, or the form that this one replaced.
  const dropCopy = useEffectEvent(() => {
    if (typedHere.current || name in drafts.all()) return;
    Object.keys(latest.current).forEach(showSaved);
    hold({});
  });
  const exists = useHasDraft(name);
  useEffect(() => void (exists || dropCopy()), [exists]);

  const clashes = Object.entries(typed).flatMap(([path, field]): Clash[] => {
    const now = get(saved, path);
    if (saysTheSame(now, field.over) || saysTheSame(now, field.value)) return [];
    function settle(whose: "mine" | "theirs"): void {
      if (whose === "theirs") showSaved(path);
      keep({ ...latest.current, [path]: { ...field, over: now, ...(whose === "theirs" && { value: now }) } });
    }
    const theirs = traitsOf(form.control, path)?.print?.(now) ?? textOf(now);
    return [{ name: path, label: field.label ?? path, theirs, keep: settle }];
  });
  return { clashes, forget: () => keep({}) };
}
