import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

/** They cost a model tokens and teach it nothing. The server still enforces them, and names what it refuses. */
const unhelpful = ["minLength", "maxLength", "maxItems", "pattern", "format", "additionalProperties"];

/** The plainest JSON Schema for an input: providers differ on `oneOf`, `const` and references. */
export function inputSchemaOf(input: z.ZodObject): Tool["inputSchema"] {
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    io: "input",
    target: "draft-7",
    override({ jsonSchema }) {
      for (const keyword of unhelpful) delete jsonSchema[keyword];
      // A string with several patterns holds them in `allOf`.
      if (jsonSchema.type === "string") delete jsonSchema.allOf;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.oneOf) jsonSchema.anyOf = jsonSchema.oneOf;
      if (jsonSchema.const !== undefined) jsonSchema.enum = [jsonSchema.const];
      delete jsonSchema.oneOf;
      delete jsonSchema.const;
    },
  });
  return schema as Tool["inputSchema"];
}
