import { expect, test } from "vitest";
import { numberLines, splitDiff } from "./diff-files";

test("a diff is split by file, and no line of a hunk is taken for a header", () => {
  const diff = `diff --git a/my notes.sql b/my notes.sql
index 1111111..2222222 100644
--- a/my notes.sql
+++ b/my notes.sql
@@ -1 +1,2 @@
--- a comment
+++ more
+diff --git a/x b/x
diff --git a/old.js b/new.js
similarity index 100%
rename from old.js
rename to new.js
`;
  expect(splitDiff(diff)).toMatchObject([
    {
      path: "my notes.sql",
      added: 2,
      removed: 1,
      lines: ["@@ -1 +1,2 @@", "--- a comment", "+++ more", "+diff --git a/x b/x"],
    },
    { path: "old.js → new.js", added: 0, removed: 0 },
  ]);
  expect(splitDiff("")).toEqual([]);
});

test("a line has its number in the new file, or in the old one if it was removed", () => {
  const lines = [
    "@@ -7,2 +9,3 @@ f()",
    " a",
    "-b",
    "\\ No newline at end of file",
    "+c",
    "+d",
    "@@ -30 +33 @@",
    "-e",
    "+f",
  ];
  expect(numberLines(lines).map(({ number }) => number)).toEqual([null, 9, 8, null, 10, 11, null, 30, 33]);
});
