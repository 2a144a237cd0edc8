export interface Place {
  path: string;
  line?: number;
}

function byPath(scheme: string): (place: Place) => string {
  return ({ path, line }) =>
    `${scheme}://file${path.split("/").map(encodeURIComponent).join("/")}${line ? `:${line}` : ""}`;
}

/** Each editor's own URL scheme, which the browser hands to it. */
export const editors = {
  vscode: { name: "VS Code", url: byPath("vscode") },
  cursor: { name: "Cursor", url: byPath("cursor") },
  zed: { name: "Zed", url: byPath("zed") },
  jetbrains: {
    name: "JetBrains",
    url: ({ path, line }: Place) => `idea://open?file=${encodeURIComponent(path)}${line ? `&line=${line}` : ""}`,
  },
};
export type Editor = keyof typeof editors;

export const isEditor = (value: string | null): value is Editor => Object.hasOwn(editors, value ?? "");
