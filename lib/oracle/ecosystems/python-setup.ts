import { shellWord } from "@/lib/core/shell";
import { say } from "@/lib/messages/message";
import { commands, type Package, type Recipe, stringsIn, valueAt, workspaceRoot } from "./ecosystem";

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
  const pip = ".venv/bin/python -m pip install -q";
  if (pyproject && (files.includes("poetry.lock") || valueAt(pyproject, "tool", "poetry"))) {
    // Poetry would rather use an active environment, or one in its cache that all trees share.
    return `env -u VIRTUAL_ENV POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true poetry install -n --all-extras && ${pip} ${tools}`;
  }
  const isPackage = valueAt(pyproject, "project") || valueAt(pyproject, "build-system") || files.includes("setup.py");
  const extra = ["test", "tests", "dev"].find((name) => valueAt(pyproject, "project", "optional-dependencies", name));
  const wanted = [
    ...requirementFiles.filter((file) => files.includes(file)).map((file) => `-r ${file}`),
    ...(isPackage ? [extra ? `-e ".[${extra}]"` : "-e ."] : []),
  ];
  if (wanted.length === 0) return undefined;
  return `python3 -m venv --system-site-packages .venv && ${pip} ${wanted.join(" ")} ${tools}`;
}

const textOf = ({ manifests }: Package, path: string): string => String(manifests.get(path) ?? "");

/** Django's own runner writes no report, so pytest is told what that runner knows, unless the project has told it. */
function djangoFlags(project: Package, settings: string): string {
  const texts = ["pytest.ini", "setup.cfg", "tox.ini"].map((path) => textOf(project, path));
  const table = valueAt(project.manifests.get("pyproject.toml"), "tool", "pytest");
  const own = [...texts, ...Object.entries({ ...Object(table), ...Object(valueAt(table, "ini_options")) })].join();
  return [
    /DJANGO_SETTINGS_MODULE|--ds\b/.test(own) ? "" : ` --ds=${settings}`,
    own.includes("python_files") ? "" : " -o 'python_files=test*.py *_test.py'",
  ].join("");
}

/** The project's one program, if it is built on a library that answers --help. */
function programOf({ manifests }: Package): string | undefined {
  const pyproject = manifests.get("pyproject.toml");
  const [own, poetry] = [valueAt(pyproject, "project"), valueAt(pyproject, "tool", "poetry")];
  const [name, another] = Object.keys(Object(valueAt(own, "scripts") ?? valueAt(poetry, "scripts")));
  const needs = [...stringsIn(valueAt(own, "dependencies")), ...Object.keys(Object(valueAt(poetry, "dependencies")))];
  return !another && needs.some((need) => /^(click|typer)(?![\w.-])/i.test(need)) ? name : undefined;
}

export function suggestPython(project: Package): Recipe | null {
  const { files, manifests } = project;
  const settings = /DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)["']/.exec(textOf(project, "manage.py"))?.[1];
  const hasTests = files.some((path) => /(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/.test(path));
  if (!settings && !hasTests && !files.some((path) => /^(pyproject\.toml|setup\.py|pytest\.ini)$/.test(path)))
    return null;
  const usesRuff =
    files.some((path) => /^\.?ruff\.toml$/.test(path)) || valueAt(manifests.get("pyproject.toml"), "tool", "ruff");
  const root = uvRoot(project);
  const tools = ["pytest", settings && "pytest-django", usesRuff && "ruff"].filter(Boolean).join(" ");
  const installs = root ? `${UV_SYNC} --all-packages` : installer(project, tools);
  // A lockfile seldom has the plugin, where the project uses Django's runner.
  const setup = settings && installs?.startsWith(UV_SYNC) ? `${installs} && uv pip install -q ${tools}` : installs;
  const programs = `${root ? `${root}/` : ""}.venv/bin`;
  const python = setup ? `${programs}/python` : "python3";
  const lint = usesRuff
    ? `${python} -m ruff check --output-format=concise .`
    : `${python} -m compileall -q -x '/\\.' .`;
  const program = setup && programOf(project);
  // Settings that are read from a file which is not committed may not load.
  const loadsAlone = settings && !files.some((path) => path.startsWith(".env"));
  const entry = loadsAlone ? `${python} manage.py check` : program && `${shellWord(`${programs}/${program}`)} --help`;
  return {
    runner: "pytest",
    checks: {
      ...commands({ setup, lint, entry }),
      test: `${python} -m pytest -q --continue-on-collection-errors${settings ? djangoFlags(project, settings) : ""} --junitxml=loopboard-report.xml`,
      report: { format: "junit", path: "loopboard-report.xml" },
    },
    tests: ["**/{test,tests,__snapshots__}/**", "**/{test_*,*_test,tests,conftest}.py"],
    notes: setup ? [] : [say("setup.systemPytest")],
  };
}
