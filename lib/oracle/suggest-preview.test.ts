import { expect, test } from "vitest";
import { suggest } from "./suggest";

function commandFor(manifest: object | null, ...files: string[]) {
  const texts = new Map(manifest ? [["package.json", JSON.stringify(manifest)]] : []);
  return suggest({ files: [...texts.keys(), ...files], texts }).preview?.command;
}

test.each([
  [{ dev: "vite" }, "npm run dev -- --port $PORT --strictPort"],
  [{ dev: "prisma generate && next dev --turbopack" }, "npm run dev -- --port $PORT"],
  [{ start: "react-scripts start" }, "npm run start"],
  [{ dev: "vite build --watch", storybook: "storybook dev -p 6006" }, "npm run storybook -- --port $PORT --ci"],
  [{ dev: "vite-node src/cli.ts" }, undefined],
  [{ dev: 'concurrently "vite" "node api.js"' }, undefined],
  [{ dev: "tsc --watch", test: "vitest" }, undefined],
])("the scripts %j", (scripts, command) => {
  expect(commandFor({ scripts }, "index.html")).toBe(command);
});

test("a server, a Django project and plain pages", () => {
  expect(commandFor({ scripts: { start: "node app.js" }, dependencies: { express: "5" } })).toBe("npm run start");
  expect(commandFor(null, "manage.py")).toBe("python3 manage.py runserver 127.0.0.1:$PORT");
  expect(commandFor(null, "index.html")).toContain("http.server");
});
