import { XMLParser, XMLValidator } from "fast-xml-parser";
import { emptyReport, isFileName, joinNames, markDamaged, type Report, testId } from "@/lib/oracle/reports/report";

interface Element {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
}

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  htmlEntities: true,
  stopNodes: ["*.failure", "*.error", "*.system-out", "*.system-err"],
});

function elementsOf(nodes: unknown): Element[] {
  if (!Array.isArray(nodes)) return [];
  return nodes.map(({ ":@": attributes = {}, ...content }) => {
    const [tag = "", children] = Object.entries(content)[0] ?? [];
    return { tag, attributes, children: elementsOf(children) };
  });
}

function readCase({ attributes, children }: Element, suite: string, report: Report): void {
  const { name = "", classname = "" } = attributes;
  const problem = children.find(({ tag }) => tag === "failure" || tag === "error");
  const message = problem?.attributes.message;
  // An interrupted pytest leaves a case with no name.
  if (!name && !classname) report.finished = false;
  else if (message === "collection failure") report.broken.push({ name, how: "load" });
  else if (name === classname ? /\.[cm]?[jt]sx?$/.test(name) : !suite && isFileName(name)) {
    // Node's JUnit reporter says only "test failed", whether the file crashed or never loaded.
    if (problem) report.broken.push({ name, how: message === "test failed" ? "unknown" : "load" });
    else report.silent.push(name);
  } else {
    // Node gives every test the class "test", and pytest gives every suite the name "pytest".
    const group = joinNames(
      suite === "pytest" || suite === classname ? "" : suite,
      classname === "test" ? "" : classname,
    );
    // Only a test that is marked as still to do may fail and count as skipped.
    const skipped = children.some((one) => one.tag === "skipped" && (!problem || one.attributes.type === "todo"));
    report.tests.push({ group, name, status: skipped ? "skipped" : problem ? "failed" : "passed" });
  }
}

/** Whether a suite holds as many failures as it claims. Suites of suites are counted in too many ways to tell. */
function addsUp({ attributes, children }: Element): boolean {
  const found = children.flatMap((one) => one.children).filter(({ tag }) => /(failure|error)$/i.test(tag));
  return children.some(({ tag }) => tag === "testsuite") || !(found.length < Number(attributes.failures));
}

function readSuite(elements: Element[], suite: string, report: Report): void {
  for (const element of elements) {
    if (element.tag === "testcase") readCase(element, suite, report);
    if (element.tag === "testsuites") readSuite(element.children, suite, report);
    if (element.tag !== "testsuite") continue;
    const start = report.tests.length;
    readSuite(element.children, joinNames(suite, element.attributes.name ?? ""), report);
    if (!addsUp(element)) markDamaged(report);
    if (element.attributes.name !== "pytest") continue;
    // Its names are unique, so a repeat is a rerun. The attempts before the last look like passes.
    const lastAttempts = new Map(report.tests.splice(start).map((test) => [testId(test), test]));
    report.tests = report.tests.concat([...lastAttempts.values()]);
  }
}

/** The parser refuses some XML that is valid, such as a tag named `__proto__`. */
function parsed(xml: string): Element[] | null {
  try {
    return XMLValidator.validate(xml) === true ? elementsOf(parser.parse(xml)) : null;
  } catch {
    return null;
  }
}

/** Reads the report out of whatever else was printed around it. */
export function read(text: string): Report {
  const documents = text.split("<?xml").flatMap((part) => {
    // A root that is never closed takes the rest of the text, and so fails validation.
    return /<(testsuites?)\b(?:[^>]*\/>|[\s\S]*<\/\1>|[\s\S]*)/.exec(part)?.[0] ?? [];
  });
  const whole = documents.map(parsed).filter((elements) => elements !== null);
  const report = emptyReport(whole.length > 0 && whole.length === documents.length);
  for (const elements of whole) readSuite(elements, "", report);
  return report;
}
