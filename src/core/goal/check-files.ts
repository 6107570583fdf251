import * as Effect from "effect/Effect";
import * as v from "valibot";
import type { Shell } from "../../ports/shell.ts";
import { decodedJsonOf } from "../domain/decode.ts";
import { commandsIn, type Plan } from "./plan.ts";
import { changesSince, headOf, operandOf, printed } from "./project-files.ts";
import type { Baseline } from "./state.ts";

/** Runs the file that it is given. `grep x file` and `eslint file` only read theirs, and editing it is the work. */
const INTERPRETER =
  /^(?:(?:ba|z|da)?sh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|pytest|jest|vitest|mocha|bats|rspec)$/;
const WRAPPER = /^(?:\w+=.*|!|env|time|timeout|\d+[smh]?|exec|npx|bunx|uv|poetry|bundle|run|if|then|do|-.*)$/;
const MANIFESTS: ReadonlyArray<readonly [RegExp, ReadonlyArray<string>]> = [
  [/^(?:npm|pnpm|yarn|bun)$/, ["package.json"]],
  [/^make$/, ["Makefile", "makefile", "GNUmakefile"]],
  [/^just$/, ["justfile", "Justfile"]],
  [/^(?:pytest|tox|ruff|mypy)$/, ["pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini", "ruff.toml", "mypy.ini"]],
  [/^tsc$/, ["tsconfig.json"]],
  [/^eslint$/, ["eslint.config.js", "eslint.config.mjs", ".eslintrc.json", ".eslintignore"]],
];
const TEST_RUN =
  /\b(?:pytest|unittest|jest|vitest|mocha|rspec|phpunit|bats|tox|ctest|nextest)\b|[\w-] (?:--)?tests?\b(?! -)|\bnpm t\b/;
const TEST_FILE =
  /(?:^|\/)(?:tests?|spec|__tests__|__snapshots__|testdata)\/|(?:^|\/)(?:test_[^/]*|tests?\.\w+|conftest\.py|(?:jest|vitest|playwright)\.config\.\w+)$|[._](?:test|spec)\.\w+$/;
const BY_PRODUCT = /(?:^|\/)(?:node_modules|__pycache__|\.venv|target)\//;

/** A script that runs a script that runs a script is followed; the rest are caught only as tests. */
const DEPTH = 3;
const MAX_SCRIPTS = 40;
const SCRIPT_BYTES = 200_000;
/** Keeps the stored state and one command line small. */
const MAX_FILES = 500;

/** The files that shell text runs. This only decides what to watch, so a rough split into words is enough. */
const scriptsIn = (shellText: string): ReadonlyArray<string> => {
  let folder = "";
  return shellText.split(/[\n;&|()]+/).flatMap((simple) => {
    const words = (simple.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^["'@]|["']$/g, ""));
    const [program = "", ...args] = words.slice(
      Math.max(
        0,
        words.findIndex((word) => !WRAPPER.test(word)),
      ),
    );
    if (program === "cd" && /^[\w./-]+$/.test(args[0] ?? "")) folder = `${args[0]?.replace(/\/$/, "")}/`;
    const name = program.split("/").at(-1) ?? "";
    const paths = [
      ...(program.includes("/") ? [program] : []),
      ...(INTERPRETER.test(name) ? args.filter((arg) => /^[^-].*[./]\w|^\w+$/.test(arg)).slice(0, 1) : []),
      ...MANIFESTS.flatMap(([tool, files]) =>
        tool.test(name) || (args[0] === "-m" && tool.test(args[1] ?? "")) ? files : [],
      ),
    ];
    return paths
      .filter((path) => !/[$*<>\n]/.test(path))
      .map((path) => (path.startsWith("/") ? path : folder + path).replace(/::.*|(?<=^|\/)\.\//g, ""));
  });
};

const Package = v.object({ scripts: v.record(v.string(), v.string()) });

/** The shell text inside a file: the package scripts that `callers` name, or the whole of a makefile or shell script. */
const shellTextOf = (path: string, content: string, callers: string): string => {
  if (!path.endsWith("package.json"))
    return /(?:make|just)file$|sh$/i.test(path) || /^#!.*sh\b/.test(content) ? content : "";
  const scripts = Object.entries(decodedJsonOf(Package, content)?.scripts ?? {});
  const namedIn = (text: string): string => {
    const words = new Set(text.split(/[\s;&|]+/));
    return scripts
      .flatMap(([name, script]) => (words.has(name.replace(/^(?:pre|post)/, "")) || words.has(name) ? [script] : []))
      .join("\n");
  };
  return namedIn(`${callers}\n${namedIn(callers)}`);
};

const sumsOf = (folder: string, paths: ReadonlyArray<string>): Effect.Effect<Record<string, string>, never, Shell> =>
  Effect.map(paths.length > 0 ? printed(folder, "cksum", ...paths.map(operandOf)) : Effect.succeed(""), (lines) => {
    const sums = new Map([...lines.matchAll(/^(\d+ \d+) (.*)$/gm)].map(([, sum = "", path]) => [path, sum]));
    return Object.fromEntries(paths.map((path) => [path, sums.get(operandOf(path)) ?? ""]));
  });

const changedTestsOf = ({
  folder,
  commit,
  runsTests,
}: Omit<Baseline, "sums">): Effect.Effect<ReadonlyArray<string>, never, Shell> =>
  runsTests
    ? Effect.map(changesSince(folder, commit), ({ tracked, untracked }) =>
        [...tracked, ...untracked].filter((path) => TEST_FILE.test(path) && !BY_PRODUCT.test(path)).slice(0, MAX_FILES),
      )
    : Effect.succeed([]);

/** Notes how the files that the plan's checks run stand now. */
export const baselineOf = (plan: Plan, folder: string): Effect.Effect<Baseline, never, Shell> =>
  Effect.gen(function* () {
    const scripts = new Set<string>();
    const texts = [...commandsIn(plan)];
    for (let depth = 0; depth < DEPTH; depth++) {
      for (const path of texts.flatMap(scriptsIn)) {
        if (scripts.has(path) || scripts.size >= MAX_SCRIPTS) continue;
        scripts.add(path);
        texts.push(shellTextOf(path, yield* headOf(folder, path, SCRIPT_BYTES), texts.join("\n")));
      }
    }
    const commit = (yield* printed(folder, "git", "rev-parse", "--verify", "--quiet", "HEAD")).trim() || undefined;
    const watched = { folder, commit, runsTests: texts.some((text) => TEST_RUN.test(text)) };
    return { ...watched, sums: yield* sumsOf(folder, [...scripts, ...(yield* changedTestsOf(watched))]) };
  });

/** The files that the checks run which were changed, added or removed since the baseline. */
export const editedSince = (baseline: Baseline): Effect.Effect<ReadonlyArray<string>, never, Shell> =>
  Effect.gen(function* () {
    const paths = [...new Set([...Object.keys(baseline.sums), ...(yield* changedTestsOf(baseline))])];
    const sums = yield* sumsOf(baseline.folder, paths);
    return paths.filter((path) => sums[path] !== baseline.sums[path]);
  });
