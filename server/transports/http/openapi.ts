import { z } from "zod";
import { refusalStatus } from "@/lib/messages/refusal";
import { rowNameSchema } from "@/lib/model/verdict";
import { operations } from "@/lib/operations";
import { API_ROOT, type Operation, routeOf } from "@/lib/operations/declare";
import { fileOperations } from "@/lib/operations/exchange";
import { rowNames } from "@/lib/oracle/rows";
import { agentSchema } from "@/lib/views/agent";
import { cardSchema } from "@/lib/views/card";
import { gateSchema } from "@/lib/views/gate";
import { goalSchema } from "@/lib/views/goal";
import { version } from "@/server/base/package";

const problemSchema = z.object({
  title: z.string(),
  status: z.number(),
  code: z.enum(Object.keys(refusalStatus)),
  detail: z.string().describe("Why, and what to do next."),
  field: z.string().optional(),
});

const { metrics: _, ...transfers } = fileOperations;
const { exportGoal, loadGoal, getPicture, downloadAttachment } = transfers;
const downloads = new Map<Operation, string>([
  [exportGoal, "application/gzip"],
  [getPicture, "image/png"],
  [downloadAttachment, "application/octet-stream"],
]);

const shared = {
  LoadedGoal: loadGoal.output,
  Card: cardSchema,
  Gate: gateSchema,
  Goal: goalSchema,
  Agent: agentSchema,
  Problem: problemSchema,
};
const reference = (name: string): string => `#/components/schemas/${name}`;

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Names each reply's schema, and once each resource that many replies hold. */
const registry = z.registry<{ id: string }>();
for (const [id, schema] of Object.entries(shared)) registry.add(schema, { id });

function replySchemas(): Record<string, JsonSchema> {
  const { schemas } = z.toJSONSchema(registry, {
    uri: reference,
    io: "input",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (zodSchema === rowNameSchema) jsonSchema.enum = [...rowNames, "examined", "pictures"];
    },
  });
  return Object.fromEntries(Object.entries(schemas).map(([id, { $id: _, $schema: __, ...schema }]) => [id, schema]));
}

function replyName(name: string, { output }: Operation): string {
  if (!registry.has(output)) registry.add(output, { id: `${name}Reply` });
  return registry.get(output)?.id ?? "";
}

function describe(name: string, operation: Operation): object {
  const { method, parameters: inPath } = routeOf(operation);
  const { properties = {}, required = [] } = z.toJSONSchema(operation.input, { io: "input" });
  const parameter = (field: string, place: string): object => ({
    name: field,
    in: place,
    required: required.includes(field),
    schema: properties[field],
  });
  const rest = Object.keys(properties).filter((field) => !inPath.includes(field));
  const inQuery = (field: string): boolean => method === "GET" || (!!operation.upload && field !== "content");
  const body = {
    type: "object",
    properties: Object.fromEntries(rest.map((field) => [field, properties[field]])),
    required: required.filter((field) => rest.includes(field)),
    additionalProperties: false,
  };
  const download = downloads.get(operation);
  const reply = (type: string, schema: string): object => ({ [type]: { schema: { $ref: reference(schema) } } });
  return {
    operationId: name,
    summary: operation.summary,
    description: `Callers: ${operation.callers.join(", ")}.`,
    parameters: [
      ...inPath.map((field) => parameter(field, "path")),
      ...rest.filter(inQuery).map((field) => parameter(field, "query")),
      ...(method === "GET" ? [] : [{ name: "Idempotency-Key", in: "header", schema: { type: "string" } }]),
    ],
    ...(method !== "GET" &&
      rest.length > 0 && {
        requestBody: {
          content: operation.upload ? { "application/octet-stream": {} } : { "application/json": { schema: body } },
        },
      }),
    responses: {
      [operation.creates ? 201 : 200]: {
        description: "Done.",
        content: download ? { [download]: {} } : reply("application/json", replyName(name, operation)),
      },
      default: { description: "Refused.", content: reply("application/problem+json", "Problem") },
    },
  };
}

export function openApiDocument(): object {
  const open = (summary: string): object => ({
    get: { summary, security: [], responses: { 200: { description: "Done." } } },
  });
  const paths: Record<string, object> = {
    "/health": open("Say that the server is up."),
    "/openapi.json": open("This document."),
  };
  for (const [name, operation] of Object.entries({ ...operations, ...transfers }) as [string, Operation][]) {
    const { method, path } = routeOf(operation);
    const template = path.replace(/:(\w+)/g, "{$1}");
    paths[template] = { ...paths[template], [method.toLowerCase()]: describe(name, operation) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Loopboard", version },
    servers: [{ url: API_ROOT }],
    security: [{ bearer: [] }],
    paths,
    components: { securitySchemes: { bearer: { type: "http", scheme: "bearer" } }, schemas: replySchemas() },
  };
}
