"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { FormDialog } from "@/components/ui/dialog";
import { type FormValues, valuesOf } from "@/components/ui/form-values";
import type { MoveDetails } from "@/lib/decisions/board/moves";
import type { CardView } from "@/lib/model/card";

export interface MoveProps {
  card: CardView;
  onSubmit: (details: MoveDetails) => Promise<void>;
  onClose: () => void;
}

interface Props extends MoveProps {
  title: string;
  submit: string;
  danger?: boolean;
  details: (values: FormValues) => MoveDetails;
  children: ReactNode;
}

/** Asks for what a move needs. A refusal is shown in the form, with all that was typed still there. */
export function MoveForm({ card, onSubmit, details, ...dialog }: Props): ReactNode {
  const move = useMutation({ mutationFn: (form: FormData) => onSubmit(details(valuesOf(form))) });
  return (
    <FormDialog {...dialog} description={card.title} busy={move.isPending} error={move.error} onSubmit={move.mutate} />
  );
}
