import { type CardView, isQueue } from "./card";

/** The card is open again after a verdict that found no fault. A failed one still says what there is to mend. */
export function isSuperseded({ verdict, column }: CardView): boolean {
  return verdict !== null && verdict.outcome !== "failed" && (isQueue(column) || column === "running");
}
