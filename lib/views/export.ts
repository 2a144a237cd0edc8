import Papa from "papaparse";
import { z } from "zod";
import { shareable } from "@/lib/decisions/cards/sharing";
import { costText, perDollarText, tokensText } from "@/lib/model/amounts";
import { type Cost, isCounted, type Report, type Spent } from "@/lib/model/figures";
import type { GoalState } from "@/lib/model/state";
import { type Dashboard, dashboardOf } from "./dashboard";

export const exportFormatSchema = z.enum(["markdown", "csv", "html"]);

export const fileSchema = z.object({ filename: z.string(), mediaType: z.string(), content: z.string() });

type Cell = string | number | null;
interface Table {
  title: string;
  head: string[];
  rows: Cell[][];
}

function table<Item>(title: string, items: Item[], columns: Record<string, (item: Item) => Cell>): Table {
  return {
    title,
    head: Object.keys(columns),
    rows: items.map((item) => Object.values(columns).map((cell) => cell(item))),
  };
}

/** An exact total stays a number, which a spreadsheet can add. */
const tokensOf = (of: Spent): Cell => (of.turnsOfUnknownTokens > 0 ? tokensText(of) : of.tokens);
const dollarsOf = (of: Cost): Cell => (of.turnsOfUnknownCost > 0 ? costText(of, String) : of.costUsd);

const spent = { Turns: ({ turns }: { turns: number }) => turns, Tokens: tokensOf, Dollars: dollarsOf };

/** A shared report holds figures and titles: no evidence, transcript or local path. */
function tablesOf(state: GoalState, figures: Dashboard): Table[] {
  return [
    table("Headlines", [figures], {
      Level: (all) => all.level,
      Rounds: (all) => all.rounds,
      Index: (all) => all.index,
      "Claimed level": (all) => all.claimedLevel,
      "Plain-loop level": (all) => all.plainLoopLevel,
      Solved: (all) => all.solved,
      All: (all) => all.total,
      "Turns each": (all) => all.perSolvedCard.turns,
      "Tokens each": (all) => tokensOf(all.perSolvedCard),
      "Dollars each": (all) => dollarsOf(all.perSolvedCard),
    }),
    table("Rounds", figures.reports, {
      Round: (report) => report.round,
      Level: (report) => report.level,
      "Claimed level": (report) => report.claimedLevel,
      "Plain-loop level": (report) => report.plainLoopLevel,
      Index: (report) => report.index,
      "False greens": (report) => report.falseGreens,
      "Findings discarded": (report) => report.findingsDiscarded,
      "Ladder steps": (report) => report.ladderSteps,
      ...spent,
    }),
    table("Agents", figures.agents, {
      Agent: ({ name }) => name,
      Passed: ({ passed }) => passed,
      Failed: ({ failed }) => failed,
      ...spent,
    }),
    table("Agents by kind of card", figures.byKind, {
      Agent: ({ agent }) => agent,
      Kind: ({ kind }) => kind,
      Races: ({ races }) => races,
      Wins: ({ wins }) => wins,
      Verified: ({ verified }) => verified,
      Dollars: (record) => dollarsOf(record),
      "Verified per dollar": (record) =>
        record.turnsOfUnknownCost > 0 ? perDollarText(record) : record.verifiedPerDollar,
    }),
    table("Cards", state.cards.all.filter(isCounted), {
      Card: ({ key }) => key,
      Title: ({ statement }) => shareable(statement.title, []),
      Column: ({ place }) => place.column,
      Grade: ({ proof }) => proof.grade ?? "",
      Stale: ({ proof }) => (proof.stale ? "yes" : "no"),
      Failures: ({ attempts }) => attempts.failures,
    }),
  ];
}

const shown = (cell: Cell): string => String(cell ?? "unknown");
const inMarkdown = (cell: Cell): string =>
  shown(cell)
    .replace(/[\\`*_[\]<>|#!&~]/g, "\\$&")
    .replace(/\s+/g, " ");
const inHtml = (cell: Cell): string => shown(cell).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const series = [
  { field: "claimedLevel", label: "Claimed", style: 'stroke="#b45309" stroke-dasharray="6 4"' },
  { field: "plainLoopLevel", label: "Plain loop", style: 'stroke="#6b7280" stroke-dasharray="2 4"' },
  { field: "level", label: "Verified", style: 'stroke="#4f46e5"' },
] as const;

function chart(reports: Report[]): string {
  const x = (round: number): number => Math.round(40 + (round / reports.length) * 580);
  const y = (level: number | null): number => 210 - (level ?? 0) * 1.8;
  const grid = [0, 50, 100].map(
    (level) => `<path d="M40 ${y(level)}H620" stroke="#8884"/><text x="8" y="${y(level) + 4}">${level}</text>`,
  );
  const ticks = reports.map(({ round }) => `<text x="${x(round) - 4}" y="230">${round}</text>`);
  const lines = series.map(({ field, label, style }, index) => {
    const points = reports.map((report) => `L${x(report.round)} ${y(report[field])}`).join("");
    const key = `M${60 + index * 130} 10h30`;
    return `<path d="${key}M40 210${points}" fill="none" stroke-width="2" ${style}/><text x="${96 + index * 130}" y="14">${label}</text>`;
  });
  return `<svg viewBox="0 0 640 240" role="img" aria-label="Level by round" fill="currentColor" font-size="12">${[...grid, ...ticks, ...lines].join("")}</svg>`;
}

const STYLE =
  ":root{color-scheme:light dark}body{font:14px/1.5 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem}" +
  "table{border-collapse:collapse;width:100%}td,th{border-bottom:1px solid #8884;padding:.3rem .6rem;text-align:left}";

type Renderer = {
  extension: string;
  mediaType: string;
  render(title: string, tables: Table[], figures: Dashboard): string;
};

const renderers: Record<z.output<typeof exportFormatSchema>, Renderer> = {
  markdown: {
    extension: "md",
    mediaType: "text/markdown",
    render(title, tables) {
      const row = (cells: Cell[]): string => `| ${cells.map(inMarkdown).join(" | ")} |\n`;
      const sections = tables.map(
        ({ title: heading, head, rows }) =>
          `## ${heading}\n\n${[head, head.map(() => "---"), ...rows].map(row).join("")}`,
      );
      return [`# ${inMarkdown(title)}\n`, ...sections].join("\n");
    },
  },
  csv: {
    extension: "csv",
    mediaType: "text/csv",
    // The mark makes Excel read it as UTF-8. Formulas are escaped, so that a title stays text.
    render: (_, tables) =>
      `\ufeff${Papa.unparse(
        tables.flatMap(({ title, head, rows }) => [[title], head, ...rows, []]),
        { escapeFormulae: /^[=+\-@\t\r]/ },
      )}`,
  },
  html: {
    extension: "html",
    mediaType: "text/html",
    render(title, tables, { reports }) {
      const row = (cells: Cell[], tag: string): string =>
        `<tr>${cells.map((cell) => `<${tag}>${inHtml(cell)}</${tag}>`).join("")}</tr>`;
      const sections = tables.map(
        ({ title: heading, head, rows }) =>
          `<h2>${heading}</h2><table>${row(head, "th")}${rows.map((cells) => row(cells, "td")).join("")}</table>`,
      );
      const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${inHtml(title)}</title><style>${STYLE}</style>`;
      return `<!doctype html><html lang="en"><head>${head}</head><body><h1>${inHtml(title)}</h1>${chart(reports)}${sections.join("")}</body></html>\n`;
    },
  },
};

export function exportEfficiency(state: GoalState, format: keyof typeof renderers): z.output<typeof fileSchema> {
  const { extension, mediaType, render } = renderers[format];
  const { key, objective } = state.goal;
  const figures = dashboardOf(state);
  const content = render(`${key}: ${shareable(objective, [])}`, tablesOf(state, figures), figures);
  return { filename: `${key.toLowerCase()}-efficiency.${extension}`, mediaType, content };
}
