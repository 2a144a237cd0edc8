import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import type { Json } from "../../support/client";
import type { Conform } from "../../support/github/server";

const samples = { uri: "https://github.example/", "date-time": "2026-01-01T00:00:00Z", email: "a@github.example" };

/** OpenAPI 3.0 lets `nullable` stand beside an enum or with no type. JSON Schema does not. */
function asJsonSchema(_: string, value: Json): Json {
  if (value?.nullable !== true) return value;
  const { nullable, ...rest } = value;
  return { anyOf: [rest, { type: "null" }] };
}

/** Holds calls and replies to GitHub's published description of its API. */
export function conformTo(file: string): Conform {
  const description = JSON.parse(readFileSync(file, "utf8"), asJsonSchema);
  const ajv = new Ajv({ strict: false, logger: false, validateSchema: false });
  addFormats(ajv);
  ajv.addSchema({ components: { schemas: description.components.schemas } }, "github");
  const resolved = (part: Json): Json =>
    part?.$ref
      ? resolved(
          part.$ref
            .split("/")
            .slice(1)
            .reduce((at: Json, name: string) => at[name], description),
        )
      : part;

  const validators = new Map<Json, Json>();
  function validate(schema: Json, value: Json, what: string): void {
    if (!validators.has(schema))
      validators.set(schema, ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"github#/'))));
    const fits = validators.get(schema);
    if (!fits(value)) throw new Error(`${what}: ${ajv.errorsText(fits.errors)}`);
  }

  /** Adds the required fields that the test does not care about. A field that GitHub lacks is an error. */
  function completed(reference: Json, given: Json): Json {
    const schema = resolved(reference);
    const variants = (schema.anyOf ?? schema.oneOf)?.map(resolved);
    if (given === null || (given === undefined && variants?.some(({ type }: Json) => type === "null"))) return null;
    if (variants && !schema.properties)
      return completed(variants.find(({ type }: Json) => type === typeof given) ?? variants[0], given);
    if (schema.type === "array") return (given ?? []).map((item: Json) => completed(schema.items, item));
    if (!schema.properties) {
      const blank = { string: samples[schema.format] ?? "text", boolean: false, object: {} }[schema.type] ?? 1;
      return given ?? schema.enum?.[0] ?? blank;
    }
    const named = Object.keys(given ?? {}).filter((name) => given[name] !== undefined);
    const unknown = named.find((name) => !schema.properties[name]);
    if (unknown) throw new Error(`${schema.title} has no field ${unknown}`);
    const names = [...new Set<string>([...(schema.required ?? []), ...named])];
    return Object.fromEntries(names.map((name) => [name, completed(schema.properties[name], given?.[name])]));
  }

  const jsonOf = (part: Json): Json => resolved(part)?.content?.["application/json"]?.schema;
  return (route, call, status, body) => {
    const [method = "", path = ""] = route.split(" ");
    const { parameters = [], requestBody, responses } = description.paths[path][method.toLowerCase()];
    for (const [name, value] of Object.entries(call.query)) {
      const { schema } = parameters.map(resolved).find((one: Json) => one.in === "query" && one.name === name) ?? {};
      if (!schema) throw new Error(`It takes no ${name}`);
      validate(schema, schema.type === "integer" ? Number(value) : value, name);
    }
    if (requestBody) validate(jsonOf(requestBody), call.body, "The request");
    // The description leaves out many an error that a route can give. Those have the shape of any other.
    const schema = jsonOf(responses[status] ?? (status >= 400 && description.components.responses.not_found));
    if (status < 400 && !responses[status]) throw new Error(`It never answers ${status}`);
    if (!schema) return body;
    const whole = completed(schema, body);
    validate(schema, whole, "The reply");
    return whole;
  };
}
