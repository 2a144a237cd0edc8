import { strToU8, zipSync } from "fflate";

/** Text, a number, or the rest of a `<c>` element from its attributes on, as in `{ xml: 't="e"><v>#REF!</v>' }`. */
type Cell = string | number | null | { xml: string };

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

export const dateCell = (iso: string): Cell => ({ xml: `s="1"><v>${Date.parse(iso) / 86_400_000 + 25_569}</v>` });

/** An .xlsx file. A sheet is its rows or its own XML, "Chart" is a chart, and a name with "_" first is hidden. */
export function workbook(sheets: Record<string, Cell[][] | string>): Buffer {
  const strings: string[] = [];
  const rest = (cell: Cell): string => {
    if (typeof cell === "string") return `t="s"><v>${strings.push(cell) - 1}</v>`;
    return typeof cell === "number" ? `><v>${cell}</v>` : (cell?.xml ?? ">");
  };
  const row = (cells: Cell[], at: number): string =>
    `<row r="${at + 1}">${cells.map((cell, column) => `<c r="${String.fromCharCode(65 + column)}${at + 1}" ${rest(cell)}</c>`).join("")}</row>`;
  const parts: Record<string, string> = {};
  let [listed, related] = ["", ""];
  for (const [at, [name, rows]] of Object.entries(sheets).entries()) {
    const xml = typeof rows === "string" ? rows : `<sheetData>${rows.map(row).join("")}</sheetData>`;
    parts[`xl/worksheets/sheet${at}.xml`] = `<worksheet ${MAIN}>${xml}</worksheet>`;
    listed += `<sheet name="${name}" sheetId="${at + 1}" r:id="s${at}"${name.startsWith("_") ? ' state="hidden"' : ""}/>`;
    related += `<Relationship Id="s${at}" Type="${RELATIONS}/${name === "Chart" ? "chartsheet" : "worksheet"}" Target="worksheets/sheet${at}.xml"/>`;
  }
  const shared = strings.map((text) => `<si><t>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</t></si>`);
  parts["xl/workbook.xml"] = `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${listed}</sheets></workbook>`;
  parts["xl/_rels/workbook.xml.rels"] = `<Relationships>${related}</Relationships>`;
  parts["xl/sharedStrings.xml"] = `<sst ${MAIN}>${shared.join("")}</sst>`;
  parts["xl/styles.xml"] = `<styleSheet ${MAIN}><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>`;
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))));
}
