import { parse } from "@babel/parser";
import { type Node, traverse } from "@babel/types";

interface Texts {
  /** What is given to `t`, `msg` or `titled`. */
  marked: string[];
  /** English that would reach the page as it is, each with its line. */
  bare: string[];
}

const markers = new Set(["t", "t.rich", "msg", "titled"]);
const labelAttributes =
  /^(aria-(label|valuetext|description)|alt|description|hint|label|legend|placeholder|submit|summary|title)$/;

/** Names, keys and sample commands, which read the same in every language. */
const untranslated = new Set([
  ...["Loopboard", "Markdown", "Slack", "JUnit XML", "Jest JSON", "Claude Code", "Gemini CLI"],
  ...["Enter", "Escape", "Esc", "Space", "Tab", "Ctrl K", "Ctrl Enter", "Control+K Meta+K"],
  ...["frontend, gpu", "git ls-remote origin main", "python train.py", "npm ci && npm publish"],
]);

const hasWords = (text: string): boolean => /[a-z]{2}/.test(text) && !/^\S*[/@_]\S*$/.test(text);
const isSentence = (text: string): boolean => /^[A-Z][a-z]* [a-z]/.test(text);

function textOf(node: Node): string | undefined {
  if (node.type === "StringLiteral" || node.type === "JSXText") return node.value;
  return node.type === "TemplateLiteral" ? node.quasis.map(({ value }) => value.raw).join("0") : undefined;
}

/** Whether the value of an expression with these ancestors, nearest first, is put on the page. */
function isShown(ancestors: Node[]): boolean {
  const passesOn = /^(ConditionalExpression|LogicalExpression|TemplateLiteral|JSXExpressionContainer)$/;
  const user = ancestors.find(({ type }) => !passesOn.test(type));
  if (user?.type === "JSXAttribute") return labelAttributes.test(String(user.name.name));
  return user?.type === "JSXElement" || user?.type === "JSXFragment";
}

export function textsOf(source: string): Texts {
  const texts: Texts = { marked: [], bare: [] };
  const lines = source.split("\n");
  traverse(parse(source, { sourceType: "module", plugins: ["typescript", "jsx"] }), (node, path) => {
    const text = textOf(node);
    if (text === undefined) return;
    const ancestors = path.map((step) => step.node).reverse();
    const [parent] = ancestors;
    const isFirst =
      (parent?.type === "CallExpression" || parent?.type === "NewExpression") && parent.arguments[0] === node;
    const callee = isFirst ? source.slice(parent.callee.start ?? 0, parent.callee.end ?? 0) : "";
    if (markers.has(callee) && node.type === "StringLiteral") return void texts.marked.push(text);
    const words = text.replace(/\s+/g, " ").trim();
    const line = node.loc?.start.line ?? 0;
    const exempt = untranslated.has(words) || lines[line - 2]?.includes("// Stays English");
    // An error that is thrown for a programmer, and not set as a form's message.
    if (exempt || !hasWords(words) || (callee === "Error" && ancestors[1]?.type === "ThrowStatement")) return;
    if (markers.has(callee) || isShown(ancestors) || isSentence(words)) texts.bare.push(`${line}: ${words}`);
  });
  return texts;
}
