import { XMLParser, XMLValidator } from "fast-xml-parser";
import { emptyReport, isFileName, joinNames, type Report } from "@/lib/oracle/reports/report";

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
  if (message === "collection failure") report.broken.push({ name, how: "load" });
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
    const skipped = children.some(({ tag }) => tag === "skipped");
    report.tests.push({ group, name, status: skipped ? "skipped" : problem ? "failed" : "passed" });
  }
}

function readSuite(elements: Element[], suite: string, report: Report): void {
  for (const element of elements) {
    if (element.tag === "testcase") readCase(element, suite, report);
    if (element.tag === "testsuites") readSuite(element.children, suite, report);
    if (element.tag === "testsuite")
      readSuite(element.children, joinNames(suite, element.attributes.name ?? ""), report);
  }
}

/** Reads the report out of whatever else was printed around it. */
export function read(text: string): Report {
  const documents = text.split("<?xml").flatMap((part) => {
    // A root that is never closed takes the rest of the text, and so fails validation.
    return /<(testsuites?)\b(?:[^>]*\/>|[\s\S]*<\/\1>|[\s\S]*)/.exec(part)?.[0] ?? [];
  });
  const whole = documents.filter((xml) => XMLValidator.validate(xml) === true);
  const report = emptyReport(whole.length > 0 && whole.length === documents.length);
  for (const xml of whole) readSuite(elementsOf(parser.parse(xml)), "", report);
  return report;
}
