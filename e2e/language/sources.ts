import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "@babel/parser";
import type { Json } from "../support/client";
import { COMMAND, SILENT_CALLS, SILENT_FILES } from "./english-only";

const root = join(import.meta.dirname, "../..");

export interface Literal {
  /** As the catalog's key. */
  template: string;
  /** The source of each slot. */
  slots: string[];
  file: string;
  /** Whether it needs an entry. Any other literal may have one. */
  spoken: boolean;
}

function looksLikeWords(template: string): boolean {
  const words = template.replace(/\{\d+\}/g, "0");
  return /(^|[\s("])[A-Za-z][a-z']+[,.:;]? |\s[a-z]{2,}[.?:)]?($|\s)|^[A-Z][a-z]+\.?$/.test(words);
}

function literalsOf(file: string): Literal[] {
  const source = readFileSync(join(root, file), "utf8");
  const found: Literal[] = [];
  const add = (template: string, slots: Json[], silent: boolean): unknown =>
    found.push({
      template,
      slots: slots.map(({ start, end }) => source.slice(start, end)),
      file,
      spoken: !silent && !COMMAND.test(template) && (template.endsWith("(s)") || looksLikeWords(template)),
    });
  const nameOf = (node: Json): string => node?.name ?? node?.property?.name ?? "";
  const isText = (node: Json): boolean =>
    /^(String|Template)Literal$/.test(node.type) || (node.operator === "+" && isText(node.left) && isText(node.right));
  const partsOf = (node: Json): Json[] => {
    if (node.type === "StringLiteral") return [node.value];
    if (node.operator === "+") return [...partsOf(node.left), ...partsOf(node.right)];
    return node.quasis.flatMap((quasi, index) => [quasi.value.cooked, ...node.expressions.slice(index, index + 1)]);
  };

  function visit(node: Json, silent: boolean): unknown {
    if (Array.isArray(node)) for (const child of node) visit(child, silent);
    if (typeof node?.type !== "string" || /^(Import|TSLiteralType|TaggedTemplate)/.test(node.type)) return;
    if (isText(node)) {
      const parts = partsOf(node);
      const slots = parts.filter((part) => typeof part !== "string");
      add(parts.map((part) => (typeof part === "string" ? part : `{${slots.indexOf(part)}}`)).join(""), slots, silent);
      return visit(slots, silent);
    }
    if (node.callee) {
      const [count, noun] = node.arguments;
      if (nameOf(node.callee) === "plural" && noun?.type === "StringLiteral") {
        return add(`{0} ${noun.value}(s)`, [count], silent);
      }
      visit(node.callee, silent);
      return visit(node.arguments, silent || SILENT_CALLS.test(nameOf(node.callee)));
    }
    if (node.type === "ObjectProperty" && node.key.name) add(node.key.name, [], true);
    const documents = file.startsWith("lib/operations/") && /^(summary|description)$/.test(nameOf(node.key));
    for (const child of Object.values(node)) if (typeof child === "object") visit(child, silent || documents);
  }

  const { program } = parse(source, { sourceType: "module", plugins: ["typescript"], attachComment: false });
  visit(
    program.body,
    SILENT_FILES.some((pattern) => pattern.test(file)),
  );
  return found;
}

/** Every string and template literal in lib/ and server/, the command line and MCP apart. */
export function serverLiterals(): Literal[] {
  return ["lib", "server"]
    .flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((name) => `${top}/${name}`))
    .filter(
      (file) => file.endsWith(".ts") && !/\.test\.ts$|\/generated\/|^lib\/language\/|^server\/(cli|mcp)\//.test(file),
    )
    .sort()
    .flatMap(literalsOf);
}
