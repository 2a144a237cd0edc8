import type { Template } from "./template";

const EDGE = 4;

/** Finds the few templates that could have written a text, by how it starts or ends. */
export function indexTemplates(templates: readonly Template[]): (text: string) => Template[] {
  const byStart = new Map<string, Template[]>();
  const byEnd = new Map<string, Template[]>();
  const others: Template[] = [];
  const add = (index: Map<string, Template[]>, edge: string, template: Template): unknown =>
    index.get(edge)?.push(template) ?? index.set(edge, [template]);

  // The most specific come first, so that they are tried even if a long text uses up its steps.
  const size = ({ literals }: Template): number => literals.join("").length;
  for (const template of templates.toSorted((a, b) => size(b) - size(a))) {
    const [first = "", last = ""] = [template.literals[0], template.literals.at(-1)];
    if (first.length >= EDGE) add(byStart, first.slice(0, EDGE), template);
    else if (last.length >= EDGE) add(byEnd, last.slice(-EDGE), template);
    else others.push(template);
  }

  return (text) =>
    [...(byStart.get(text.slice(0, EDGE)) ?? []), ...(byEnd.get(text.slice(-EDGE)) ?? []), ...others].filter(
      ({ literals }) =>
        text.startsWith(literals[0] ?? "") &&
        text.endsWith(literals.at(-1) ?? "") &&
        literals.every((literal) => text.includes(literal)),
    );
}
