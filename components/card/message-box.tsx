"use client";

import { type FormEvent, type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useWrite } from "@/components/data/hooks";
import { type T, useT } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import type { CardView } from "@/lib/model/card";

function effectOf({ lease, column }: CardView, t: T): string {
  if (lease?.dispatched) return t("Message {name}. Its turn restarts with it.", { name: lease.holder });
  return column === "verifying"
    ? t("Send it back to its agent with a message")
    : t("Leave a message for its next turn");
}

export function MessageBox({ card }: { card: CardView }): ReactNode {
  const t = useT();
  const [text, setText] = useState("");
  const comment = useWrite("comment", {
    onSuccess() {
      setText("");
      toast(t("Your message is on {card}.", { card: card.key }), { duration: 2500 });
    },
  });
  function send(event: FormEvent): void {
    event.preventDefault();
    if (text.trim() && !comment.isPending) comment.mutate({ card: card.key, text });
  }
  return (
    <form onSubmit={send} className="flex shrink-0 items-end gap-2 border-t p-3">
      <Textarea
        rows={1}
        aria-label={t("Message the agent")}
        placeholder={effectOf(card, t)}
        className="field-sizing-content max-h-40 resize-none py-1.25"
        value={text}
        readOnly={comment.isPending}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && send(event)}
      />
      <Button type="submit" disabled={!text.trim()} busy={comment.isPending}>
        {t("Send")}
      </Button>
    </form>
  );
}
