import { stringsIn, valueAt } from "./manifests";
import { commands, type Package, type Recipe } from "./project";
import { workspaceRoot } from "./workspace";

const UV_SYNC = "uv sync --frozen --all-extras";
const requirementFiles = ["requirements.txt", "requirements-dev.txt", "requirements-test.txt", "dev-requirements.txt"];

/** The root of the locked uv workspace that the project belongs to. Its members share the root's environment. */
function uvRoot(project: Package): string | null {
  const root = workspaceRoot(project, (above) => {
    const workspace = valueAt(project.manifests.get(`${above}/pyproject.toml`), "tool", "uv", "workspace");
    const excluded = stringsIn(valueAt(workspace, "exclude")).map((glob) => `!${glob}`);
    return [...stringsIn(valueAt(workspace, "members")), ...excluded];
  });
  return project.manifests.has("pyproject.toml") && project.outside.has(`${root}/uv.lock`) ? root : null;
}

function installer({ files, manifests }: Package, tools: string): string | undefined {
  if (files.includes("uv.lock")) return UV_SYNC;
  const pyproject = manifests.get("pyproject.toml");
  const isPackage = valueAt(pyproject, "project") || valueAt(pyproject, "build-system") || files.includes("setup.py");
  const extra = ["test", "tests", "dev"].find((name) => valueAt(pyproject, "project", "optional-dependencies", name));
  const wanted = [
    ...requirementFiles.filter((file) => files.includes(file)).map((file) => `-r ${file}`),
    ...(isPackage ? [extra ? `-e ".[${extra}]"` : "-e ."] : []),
  ];
  if (wanted.length === 0) return undefined;
  return `python3 -m venv --system-site-packages .venv && .venv/bin/python -m pip install -q ${wanted.join(" ")} ${tools}`;
}

export function pythonRecipe(project: Package): Recipe | null {
  const hasTests = project.files.some((path) => /(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/.test(path));
  if (!hasTests && !project.files.some((path) => /^(pyproject\.toml|setup\.py|pytest\.ini)$/.test(path))) return null;
  const usesRuff =
    project.files.some((path) => /^\.?ruff\.toml$/.test(path)) ||
    valueAt(project.manifests.get("pyproject.toml"), "tool", "ruff");
  const root = uvRoot(project);
  const setup = root ? `${UV_SYNC} --all-packages` : installer(project, usesRuff ? "pytest ruff" : "pytest");
  const python = setup ? `${root ? `${root}/` : ""}.venv/bin/python` : "python3";
  const lint = usesRuff
    ? `${python} -m ruff check --output-format=concise .`
    : `${python} -m compileall -q -x '/\\.' .`;
  return {
    runner: "pytest",
    checks: {
      ...commands({ setup, lint }),
      test: `${python} -m pytest -q --continue-on-collection-errors --junitxml=loopboard-report.xml`,
      report: { format: "junit", path: "loopboard-report.xml" },
    },
    tests: ["**/{test,tests,__snapshots__}/**", "**/{test_*,*_test,tests,conftest}.py"],
    notes: setup ? [] : ["The project lists no dependencies, so the tests use the pytest that python3 already has."],
  };
}
