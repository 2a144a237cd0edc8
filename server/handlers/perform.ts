import { redactDeep } from "@/lib/core/redact";
import { renderFor } from "@/lib/messages/reader";
import { rendered } from "@/lib/messages/render";
import { goalKeyIn, goalOf } from "@/lib/model/state";
import { type OperationName, type Operations, operationNamed } from "@/lib/operations";
import { admit, redactInput } from "@/lib/operations/admit";
import type { Operation } from "@/lib/operations/declare";
import { confirmCaller, whileAllowed } from "@/server/auth/sessions";
import type { Batch } from "@/server/engine/batch";
import type { Perform, Runtime } from "@/server/jobs/runtime";
import { agentHandlers } from "./agents";
import { attachmentHandlers } from "./attachments";
import { type Attempt, type Call, type Handlers, Idempotency, unkeyed } from "./call";
import { cardDiffHandlers } from "./card-diff";
import { deletionHandlers } from "./deletion";
import { deliveryHandlers } from "./delivery";
import { documentHandlers } from "./documents";
import { forgeHandlers } from "./forge";
import { goalHandlers } from "./goals";
import { historyHandlers, replayHandlers } from "./history";
import { leaseHandlers } from "./leases";
import { peopleHandlers } from "./people";
import { previewHandlers } from "./previews";
import { queueHandlers } from "./queue";

type ServiceName = {
  [Name in OperationName]: Operations[Name]["type"] extends "service" ? Name : never;
}[OperationName];

/** Every service has a handler. A command or query has one where it needs git or waiting around it. */
const handlers: Handlers<ServiceName> & Partial<Handlers<OperationName>> = {
  ...agentHandlers,
  ...attachmentHandlers,
  ...goalHandlers,
  ...historyHandlers,
  ...cardDiffHandlers,
  ...leaseHandlers,
  ...replayHandlers,
  ...documentHandlers,
  ...deletionHandlers,
  ...peopleHandlers,
  ...previewHandlers,
  ...queueHandlers,
  ...deliveryHandlers,
  ...forgeHandlers,
};

type UntypedCall = Omit<Call, "input" | "write" | "replayed" | "asDeclared"> & {
  input: Record<string, unknown>;
  replayed: unknown;
  write(work: (batch: Batch) => unknown): Promise<unknown>;
};

function asDeclared(operation: Operation, { runtime, actor, input, write }: UntypedCall): Promise<unknown> {
  if (operation.type === "query")
    return runtime.engine.read(actor, (goals, context) => operation.read(goals, input, context));
  if (operation.type === "service") throw new Error("A service has only its handler.");
  return write((batch) => {
    const state = goalOf(batch.goals, input);
    return batch.decide(state, actor, (context) => operation.decide(state, input, context))();
  });
}

export function performer(runtime: Runtime): Perform {
  const idempotency = new Idempotency(runtime.engine.store);
  return async (actor, name, raw, { idempotencyKey, reader, signal = runtime.stopping } = {}) => {
    const operation = operationNamed(name);
    // The caller is confirmed again wherever time has passed: after its body was read, and before it writes.
    const confirm = (batch?: Batch): void => confirmCaller(runtime.tokens, operation, actor, batch);
    runtime.tokens.confirm(actor);
    const admitted = admit(operation, raw, actor);
    const render = renderFor(reader);
    const reads = operation.route.startsWith("GET");
    const input = reads ? admitted : redactInput(admitted, actor, runtime.host.redact);

    const run = ({ replayed, remember }: Attempt): Promise<unknown> => {
      const write: UntypedCall["write"] = async (work) =>
        replayed ??
        runtime.engine.write((batch) => {
          confirm(batch);
          const reply = work(batch);
          remember(batch, reply, goalKeyIn(input));
          return reply;
        });
      const declared = (): Promise<unknown> => asDeclared(operation, call);
      const call = { runtime, actor, input, signal, render, replayed, write, asDeclared: declared };
      const handler = handlers[name as OperationName] as ((call: UntypedCall) => Promise<unknown>) | undefined;
      if (handler && operation.waits)
        return whileAllowed(confirm, runtime.tokens, signal, (watched) => handler({ ...call, signal: watched }));
      return handler ? handler(call) : call.asDeclared();
    };
    const keyed = idempotencyKey && !reads;
    const given = await (keyed ? idempotency.run(actor, idempotencyKey, [name, input], run) : run(unkeyed));
    const reply = rendered(given, render);
    // A person's commands and addresses are stored as written, with any key or password in them.
    return reads && actor.role === "viewer" ? redactDeep(reply, runtime.host.redact) : reply;
  };
}
