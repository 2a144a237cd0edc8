import { expect, test } from "vitest";
import { narrowTests } from "./narrow";

const js = { files: ["test/a b.js", "test/data.json"] };
const named = (group, name, ...files) => ({ tests: [{ group, name }], files });

test.each([
  ["node --test --test-reporter=tap test/", js, "node --test --test-reporter=tap 'test/a b.js'"],
  [
    "node -r ./a.js --test --import tsx t/*.js 2>&1",
    named("g", "a (b)", "t/a.js"),
    "node -r ./a.js --test '--test-name-pattern=^\\s*(g|a \\(b\\))\\s*$' --import tsx t/a.js 2>&1",
  ],
  ["npx vitest run src", named("a.test.ts", "g > it's"), "npx vitest run -t '(it'\\''s)\\s*$' a.test.ts"],
  ["npx jest --ci --coverage src", js, "npx jest --ci --runTestsByPath 'test/a b.js'"],
  ["c8 mocha -R tap --recursive test", js, "c8 mocha -R tap --recursive 'test/a b.js'"],
  ["mocha test", named("", "a.b"), "mocha test --grep '(a#*\\.#*b)'"],
  ["tape test/a.js > 'my; log'", js, "tape 'test/a b.js' > 'my; log'"],
  ["tape 'test/*.js' | tee log", js, "tape 'test/a b.js' | tee log"],
  [
    "python3 -m pytest -q tests",
    named("t.test_a.C", "test_b[1]", "t/test_a.py", "t/test_c.py"),
    "python3 -m pytest -q -k test_b t/test_a.py",
  ],
  ["uv run pytest tests", named("t.test_a", "test_b", "t/conftest.py"), "uv run pytest tests -k test_b"],
  ["go test -json -tags x ./...", { files: ["a_test.go", "p/b_test.go"] }, "go test -json -tags x . ./p"],
  ["go test -json ./...", named("x.org/p", "TestA/sub"), "go test -json -run '^(TestA)$' x.org/p"],
  ["cargo test", { files: ["tests/a.rs"] }, "cargo test --test a"],
  ["cargo test -- --nocapture", named("m::tests", "a"), "cargo test --tests -- --nocapture m::tests::a"],
  ["cargo test", named("t", "p - should panic"), "cargo test --tests -- t::p"],
  [
    "sh mvnw -B test",
    named("a.BTest$Inner", "adds(int)[1]"),
    "sh mvnw -B test '-Dtest=BTest*' -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false",
  ],
  ["./gradlew test -i", { files: ["src/test/java/a/BTest.java"] }, "./gradlew test --tests '*BTest*' -i --continue"],
  ["cargo test", named("src/lib.rs - m", "f"), "cargo test --doc -- m::f"],
])("%s is narrowed to %j", (command, wanted, narrowed) => {
  expect(narrowTests(command, wanted)).toBe(narrowed);
});

test("a script is opened, so that its own paths go. Its build stays, and its linter does not", () => {
  const scripts = { pretest: "tsc", test: "npm run lint && npm run unit --", unit: "mocha test/*.js", lint: "xo" };
  const narrowed = narrowTests("npm test --silent -- --reporter tap", js, JSON.stringify({ scripts }));
  expect(narrowed.replace(/export PATH=\S+ && /g, "")).toBe("(tsc && (mocha --reporter tap 'test/a b.js'))");
});

test.each([
  ["make test", js],
  ["npm test", js],
  ["npm run loop", js],
  ["npm run unit --workspaces", js],
  ["cd app && jest", js],
  ["jest && mocha", js],
  ["mocha $(find test)", js],
  ["jest", { files: ["a.snap"] }],
  ["jest", {}],
  ["tape test/*.js", named("a", "b")],
  ["cargo test", { files: ["src/lib.rs", "tests/a.rs"] }],
])("%s cannot be narrowed to %j", (command, wanted) => {
  expect(narrowTests(command, wanted, '{"scripts":{"loop":"npm run loop","unit":"jest"}}')).toBeNull();
});
