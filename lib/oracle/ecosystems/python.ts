import { shellWord } from "@/lib/core/shell";
import { asOperand, hasFlag, type Narrower, unique, withoutOperands } from "./call";
import { type Ecosystem, tomlParts, valueAt } from "./ecosystem";
import { suggestPython } from "./python-setup";

const pytest: Narrower = {
  call: /py\.?test(-3)?/,
  narrow(args, { files, tests }) {
    const modules = files.filter((path) => /(?<!(^|\/)(conftest|__init__))\.py$/.test(path));
    const holds = (path: string, group: string): boolean =>
      `${group}.`.startsWith(path.replaceAll("/", ".").slice(0, -2));
    const areFound = tests.every(({ group }) => modules.some((path) => holds(path, group)));
    const paths = modules.filter((path) => tests.length === 0 || tests.some(({ group }) => holds(path, group)));
    // By keyword, since an id that a tree lacks would stop the whole run.
    const names = unique(tests.map(({ name }) => name.replace(/\[.*/s, "")));
    const filters = names.length > 0 && names.every((name) => /^\w+$/.test(name)) && !hasFlag(args, /^-k/);
    const filter = filters ? ["-k", shellWord(names.join(" or "))] : [];
    if (!areFound || paths.length === 0) return filters ? [...args, ...filter] : null;
    const switches =
      /^(-[qvxsl]+|-r\w+|--(continue-on-collection-errors|strict.*|doctest-modules|verbose|quiet|no-.*))$/;
    return [...withoutOperands(args, switches), ...filter, ...paths.map(asOperand).map(shellWord)];
  },
};

const TOOLS = ["pytest", "ruff", "mypy", "flake8", "pylint", "pyright", "coverage", "black", "tox"];

function toolSections(ini: string): string {
  const heading = new RegExp(`^\\s*\\[(tool[.:])?(${TOOLS.join("|")})`);
  const sections = ini.split(/^(?=\s*\[)/m).filter((section) => heading.test(section));
  return sections.join("").replace(/\s+/g, "");
}

const toolTables = (manifest: unknown): unknown[] =>
  Object.entries(Object(valueAt(manifest, "tool"))).filter(([name]) => TOOLS.some((tool) => name.startsWith(tool)));

export const python: Ecosystem = {
  manifests: ["pyproject.toml", "manage.py", "pytest.ini", "setup.cfg", "tox.ini"],
  suggest: suggestPython,
  narrowers: [pytest],
  dependencyFolder: /^\.venv$/,
  cache: /^\.(coverage|hypothesis|nox|tox)$|\.(egg-info|pyc)$/,
  installInput:
    /(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|poetry\.toml|\.python-version)$|\.whl$|(requirements|constraints).*\.(txt|in)$/,
  installed: /(^|\/)\.?venv$|\.egg-info$/,
  module: /\.py$/,
  testTimeout: /Failed: Timeout [(>]|errors\.DeadlineExceeded/,
  loadError: /SyntaxError|ImportError|ModuleNotFoundError|while loading conftest/,
  missingProgram: /^\S*python[\d.]*: No module named/,
  configuration: [
    "**/{pytest.ini,.pytest.ini,pytest.toml,tox.ini,noxfile.py,.flake8,ruff.toml,.ruff.toml,mypy.ini,.pylintrc,.coveragerc}",
    // These are loaded in place of the runner, or before it.
    "{pytest,_pytest,unittest}{,.py}",
    "**/{sitecustomize,usercustomize}.py",
    ".venv/**",
  ],
  protectedParts: {
    "pyproject.toml": tomlParts(toolTables),
    "setup.cfg": toolSections,
  },
  tests: ["**/{test_*.py,conftest.py,tests.py}"],
  litter: ["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"],
  folderMarks: ["pyvenv.cfg", "conda-meta"],
  // Without -e, pip copies it.
  copiesSource: (words) =>
    words.includes("install") &&
    words.some((word, at) => /^\.(\/?$|\[)/.test(word) && !/^(-e|--editable)$/.test(words[at - 1] ?? "")),
};
