import { expect, test } from "vitest";
import { z } from "zod";
import { runnerSchema } from "@/lib/model/runners";
import { runnerFormsOf } from "./runner-form";

test("a runner that the pages have never heard of gets a form from its schema alone", () => {
  const schema = z.strictObject({
    kind: z.literal("aider"),
    editFormat: z.enum(["diff", "whole"]),
    model: z.string().optional().meta({ title: "Main model", description: "As aider names it." }),
    mapTokens: z.number().int().optional().describe("The size of its map."),
    watch: z.strictObject({ files: z.array(z.string()), on: z.boolean() }).optional(),
  });
  const { aider } = runnerFormsOf(
    z.discriminatedUnion("kind", [...runnerSchema.options, schema.meta({ title: "Aider" })]),
  );
  expect(aider).toMatchObject({
    label: "Aider",
    fields: [
      { name: "runner.editFormat", label: "Edit format", first: true, options: { diff: "diff", whole: "whole" } },
      { name: "runner.model", label: "Main model", hint: "As aider names it.", first: false },
      { name: "runner.mapTokens", label: "Map tokens", hint: "The size of its map.", type: "number" },
      { name: "runner.watch.files", label: "Watch files", list: "lines" },
      { name: "runner.watch.on", type: "switch" },
    ],
  });
});
