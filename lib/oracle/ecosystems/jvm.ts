import { shellWord } from "@/lib/core/shell";
import { hasFlag, type Narrower, type Selection, unique } from "./call";
import type { Ecosystem, Package, Recipe } from "./ecosystem";

const tests = ["**/src/{test,testFixtures}/**"];

/** Whole classes, by their simple names: a report may give a method's display name, which no filter knows. */
function classesOf({ files, tests: named }: Selection): string[] | null {
  const classes =
    named.length > 0
      ? named.map(({ group }) => /(?:^|\.)(\w+)(\$[\w$]*)?$/.exec(group.split(" > ").at(-1) ?? "")?.[1] ?? "")
      : files.flatMap((path) => /(\w+)\.(java|kt|groovy|scala)$/.exec(path)?.[1] ?? []);
  return classes.length > 0 && !classes.includes("") ? unique(classes) : null;
}

const mavenTest: Narrower = {
  call: /mvnw?/,
  narrow(args, wanted) {
    const classes = classesOf(wanted);
    if (!classes || hasFlag(args, /^-Dtest$/) || !args.includes("test")) return null;
    // The star takes in nested classes. Most modules have none of these tests.
    const filter = `-Dtest=${classes.map((name) => `${name}*`).join(",")}`;
    return [...args, shellWord(filter), "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
  },
};

function suggestMaven({ files, outside }: Package): Recipe | null {
  if (!files.includes("pom.xml")) return null;
  const wrapper = files.includes("mvnw") ? "sh mvnw" : outside.has("../mvnw") ? "sh ../mvnw" : "mvn";
  return {
    runner: "Maven",
    checks: {
      lint: `${wrapper} -B -q test-compile`,
      test: `${wrapper} -B --fail-at-end test`,
      report: { format: "junit", path: "**/target/surefire-reports/TEST-*.xml" },
    },
    tests,
    notes: [],
  };
}

/** Dependencies, versions and prose are free to change. The rest of a POM says how to build and test. */
const buildSettings = (pom: string): string =>
  pom
    .replace(/<!--[\s\S]*?-->|<(dependencies|([\w.-]*\.)?version|description|developers|scm|url)>[\s\S]*?<\/\1>/g, "")
    .replace(/\s+/g, "");

export const maven: Ecosystem = {
  suggest: suggestMaven,
  narrowers: [mavenTest],
  installInput: /(^|\/)pom\.xml$/,
  testTimeout: /timed out after \d|execution exceeded timeout of|TestTimedOutException/,
  loadError: /COMPILATION ERROR|Compilation failure/,
  missingProgram: /^\[ERROR\] .*(Could not transfer artifact|Cannot access .* in offline mode)/,
  chatter: /^\[INFO\]|^\[ERROR\]( *$| (-> \[Help|\[Help|To see|Re-run|For more|After correcting| +mvn ))/,
  configuration: ["**/.mvn/**", "**/mvnw", "**/junit-platform.properties"],
  protectedParts: { "pom.xml": buildSettings },
  tests,
};

const gradleTest: Narrower = {
  call: /gradlew?/,
  narrow(args, wanted) {
    const classes = classesOf(wanted);
    if (!classes || hasFlag(args, /^--tests$/) || !args.includes("test")) return null;
    const filters = classes.flatMap((name) => ["--tests", shellWord(`*${name}*`)]);
    // A subproject with none of these tests fails, and the others have to run all the same.
    const goOn = args.includes("--continue") ? [] : ["--continue"];
    return [...args.flatMap((word) => (word === "test" ? [word, ...filters] : word)), ...goOn];
  },
};

function suggestGradle({ files, outside }: Package): Recipe | null {
  if (!files.some((path) => /^(build|settings)\.gradle(\.kts)?$/.test(path))) return null;
  const above = [...outside].find((path) => /^(\.\.\/)+gradlew$/.test(path));
  const wrapper = files.includes("gradlew") ? "sh gradlew" : above ? `sh ${above}` : "gradle";
  // With its build cache, Gradle would give an earlier run's results.
  const start = `${wrapper} --no-daemon --no-build-cache --console=plain`;
  return {
    runner: "Gradle",
    checks: {
      lint: `${start} -q testClasses`,
      test: `${start} --continue test`,
      report: { format: "junit", path: "**/build/test-results/**/TEST-*.xml" },
    },
    tests,
    notes: [],
  };
}

/** A build script is a program, so only its version and its lines that declare a dependency are free to change. */
const withoutDependencies = (script: string): string =>
  script
    .replace(/^\s*(version\s*=?|(api|\w*([iI]mplementation|Only))[ (])\s*(["'][\w.:+-]+["']|libs[\w.]+)\)?\s*$/gm, "")
    .replace(/\s+/g, "");

export const gradle: Ecosystem = {
  suggest: suggestGradle,
  narrowers: [gradleTest],
  cache: /^\.gradle$/,
  installInput: /\.gradle(\.kts)?$|\.versions\.toml$/,
  loadError: /Compilation (failed|error)/,
  missingProgram: /^ *> Could not (GET|HEAD) '/,
  configuration: [
    "**/{gradlew,gradle.properties,settings.gradle,settings.gradle.kts}",
    "**/{gradle/wrapper,buildSrc}/**",
  ],
  protectedParts: { "build.gradle": withoutDependencies, "build.gradle.kts": withoutDependencies },
};
