import { randomBytes } from "node:crypto";
import { system } from "@/lib/core/actor";
import { isoTime } from "@/lib/core/text";
import { refuse } from "@/lib/messages/refusal";
import type { Memory } from "@/lib/model/documents";
import type { Batch } from "@/server/engine/batch";
import type { Handlers } from "./call";

function findMemory(batch: Batch, id: string): Memory {
  return (
    batch.contextFor(system).documents.memory.get(id) ??
    refuse("not_found", `There is no lesson ${id}. List the memories.`)
  );
}

function keep(batch: Batch, memory: Memory): Memory {
  batch.putDocument("memory", memory.id, memory);
  return memory;
}

export const memoryHandlers: Handlers<"addMemory" | "editMemory" | "removeMemory"> = {
  addMemory: ({ write, input, actor }) =>
    write((batch) =>
      keep(batch, {
        ...input,
        id: randomBytes(6).toString("hex"),
        goal: null,
        card: null,
        by: actor.name,
        at: isoTime(batch.now),
      }),
    ),

  editMemory: ({ write, input: { memory, ...changes } }) =>
    write((batch) => keep(batch, { ...findMemory(batch, memory), ...changes })),

  removeMemory: ({ write, input }) =>
    write((batch) => {
      const memory = findMemory(batch, input.memory);
      batch.putDocument("memory", memory.id, null);
      return memory;
    }),
};
