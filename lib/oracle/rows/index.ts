import { causeRow } from "./cause";
import { entryRow } from "./entry";
import { exercisedRow } from "./exercised";
import { hiddenRow } from "./hidden";
import { keptRow } from "./kept";
import { lintRow } from "./lint";
import { metricRow } from "./metric";
import { redRow } from "./red";
import type { CardKind, RowDefinition } from "./row";
import { runRow } from "./run";
import { scopeRow } from "./scope";

/** In the order in which they are judged. One that fails, or cannot run, stops those after it. */
export const rows: RowDefinition[] = [
  scopeRow,
  causeRow,
  lintRow,
  runRow,
  entryRow,
  redRow,
  keptRow,
  hiddenRow,
  exercisedRow,
  metricRow,
];

export const rowsFor = (kind: CardKind): RowDefinition[] => rows.filter(({ appliesTo }) => appliesTo?.(kind) ?? true);

export const rowNames: string[] = rows.map(({ name }) => name);

/** The rows of a task's verdict. */
export const defaultRowNames: string[] = rowsFor("task").map(({ name }) => name);

/** Whether a stack runs it once for all of its cards. */
export const isSharedRow = (name: string): boolean =>
  name === keptRow.name || rows.some((row) => row.name === name && row.health);
