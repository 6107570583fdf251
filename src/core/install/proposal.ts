import * as Predicate from "effect/Predicate";
import { jsonOfLine } from "../domain/json-line.ts";

/** The text of each of PROPOSAL_FILES that the project has. A lock file's may be left empty. */
export type ProjectFiles = Readonly<Record<string, string | undefined>>;

export interface Proposal {
  readonly checks: ReadonlyArray<string>;
  readonly setup?: string;
}

const MANAGERS = [
  ["pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile"],
  ["yarn.lock", "yarn", "yarn install --frozen-lockfile"],
  ["bun.lock", "bun", "bun install --frozen-lockfile"],
  ["bun.lockb", "bun", "bun install --frozen-lockfile"],
  ["package-lock.json", "npm", "npm ci"],
] as const;

const PYTHON_MANAGERS = [
  ["uv.lock", "uv run ", "uv sync"],
  ["poetry.lock", "poetry run ", "poetry install"],
] as const;

export const LOCK_FILES: ReadonlyArray<string> = [...MANAGERS, ...PYTHON_MANAGERS].map(([lock]) => lock);
export const PROPOSAL_FILES = ["package.json", "Makefile", "justfile", "Cargo.toml", "go.mod", "pyproject.toml"];

/** The quick ones first, since a goal stops at the first check that fails. */
const CHECK_NAMES = ["lint", "typecheck", "type-check", "check", "test"];

/** `echo "Error: no test specified" && exit 1`, `jest --watch`, `eslint --fix .`: it never passes, never ends or edits. */
const NO_CHECK = /no test specified|--(?:watch(?:All)?|fix|write)(?![\w=-])/;

const ofPackage = (files: ProjectFiles): Proposal => {
  const manifest = jsonOfLine((files["package.json"] ?? "").trim());
  if (!Predicate.isRecord(manifest)) return { checks: [] };
  const scripts = Predicate.isRecord(manifest.scripts) ? manifest.scripts : {};
  const [, manager = "npm", setup] = MANAGERS.find(([lock]) => files[lock] !== undefined) ?? [];
  const checks = CHECK_NAMES.filter((name) => Predicate.isString(scripts[name]) && !NO_CHECK.test(scripts[name])).map(
    // `bun test` and `yarn check` are those programs' own commands.
    (name) => (name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`),
  );
  return { checks, ...(setup && { setup }) };
};

const ofPython = (files: ProjectFiles): Proposal => {
  const [, prefix = "", setup] = PYTHON_MANAGERS.find(([lock]) => files[lock] !== undefined) ?? [];
  const tools = { ruff: "ruff check .", mypy: "mypy .", pytest: "pytest" };
  const used = Object.entries(tools).filter(([tool]) =>
    new RegExp(`\\b${tool}\\b`).test(files["pyproject.toml"] ?? ""),
  );
  return { checks: used.map(([, command]) => prefix + command), ...(setup && { setup }) };
};

const targetsOf = (tool: string, text = ""): ReadonlyArray<string> =>
  CHECK_NAMES.filter((name) => new RegExp(`^${name}[ \\t]*:(?!=)`, "m").test(text)).map((name) => `${tool} ${name}`);

/** A project's file as its scripts suggest it. A Makefile's or a justfile's targets stand for the tools that they call. */
export const proposalOf = (files: ProjectFiles): Proposal => {
  const [node, python] = [ofPackage(files), ofPython(files)];
  const tools = [
    ...node.checks,
    ...python.checks,
    ...(files["Cargo.toml"] === undefined ? [] : ["cargo test"]),
    ...(files["go.mod"] === undefined ? [] : ["go vet ./...", "go test ./..."]),
  ];
  const lists = [targetsOf("make", files.Makefile), targetsOf("just", files.justfile), tools];
  const setup = [node.setup, python.setup].filter(Boolean).join(" && ");
  return { checks: lists.find((list) => list.length > 0) ?? [], ...(setup && { setup }) };
};
