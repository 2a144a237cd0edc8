export const axis = { tickLine: false, axisLine: false, tick: { fill: "var(--color-faint)", fontSize: 12 } } as const;

export const grid = { vertical: false, stroke: "var(--color-line)" } as const;

export const tooltip = {
  isAnimationActive: false,
  cursor: { stroke: "var(--color-line-strong)" },
  itemStyle: { color: "var(--color-ink)", padding: 0 },
  labelStyle: { fontWeight: 600, whiteSpace: "normal" },
  contentStyle: {
    background: "var(--color-raised)",
    border: "1px solid var(--color-line-strong)",
    borderRadius: 6,
    fontSize: 12,
    maxWidth: 260,
  },
} as const;
