import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/temporary";
import { leadsThroughLink } from "./files";

test("a path from an agent's index or a worker may start with a slash", () => {
  const root = temporaryFolder("links");
  symlinkSync(root, join(root, "link"));
  const paths = ["a/b", "link/b", "/a/b", "/link/b", "//b"];
  expect(paths.filter((path) => leadsThroughLink(root, path))).toEqual(["link/b", "/link/b"]);
});
