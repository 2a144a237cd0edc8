import type { z } from "zod";
import { type Rendered, say } from "@/lib/messages/message";
import { type Problem, refuse } from "@/lib/messages/refusal";
import { agentOperations } from "./agents";
import { attachmentOperations } from "./attachments";
import { cardOperations } from "./cards";
import type { Operation } from "./declare";
import { exchangeOperations } from "./exchange";
import { forgeOperations } from "./forge";
import { gateOperations } from "./gates";
import { goalOperations } from "./goals";
import { insightOperations } from "./insight";
import { keepingOperations } from "./keeping";
import { leaseOperations } from "./leases";
import { loopOperations } from "./loops";
import { peopleOperations } from "./people";
import { previewOperations } from "./previews";
import { queueOperations } from "./queue";
import { raceOperations } from "./race";
import { scheduleOperations } from "./schedules";
import { webhookOperations } from "./webhooks";

export const operations = {
  ...goalOperations,
  ...keepingOperations,
  ...cardOperations,
  ...attachmentOperations,
  ...leaseOperations,
  ...previewOperations,
  ...raceOperations,
  ...gateOperations,
  ...agentOperations,
  ...peopleOperations,

  ...insightOperations,
  ...queueOperations,
  ...scheduleOperations,
  ...webhookOperations,
  ...loopOperations,
  ...exchangeOperations,
  ...forgeOperations,
};

export type Operations = typeof operations;
export type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = z.input<Operations[Name]["input"]>;
export type ParsedInputOf<Name extends OperationName> = z.output<Operations[Name]["input"]>;
/** As a handler gives it. */
export type ReplyOf<Name extends OperationName> = z.output<Operations[Name]["output"]>;
/** As a caller gets it. */
export type OutputOf<Name extends OperationName> = Rendered<ReplyOf<Name>>;

/** A refusal as a value, for callers that an exception cannot reach whole. */
export type Result<Value> = { ok: true; value: Value } | { ok: false; problem: Rendered<Problem> };

export const operationNames = Object.keys(operations) as OperationName[];

export function operationNamed(name: string): Operation {
  if (!Object.hasOwn(operations, name)) refuse("not_found", say("input.noOperation", { name }));
  return operations[name as OperationName] as unknown as Operation;
}
