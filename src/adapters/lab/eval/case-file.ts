import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import type { Arm, Case } from "../../../core/eval/case.ts";
import { goalOf } from "../../../core/eval/conversation.ts";
import { NAME_PATTERN } from "../../../core/eval/plan.ts";
import { PACKAGE_ROOT } from "../../node/package-paths.ts";
import { loadArm } from "./arm-file.ts";
import { CaseFile } from "./case-schema.ts";
import { FileError, problemAt } from "./error.ts";
import { graderOf } from "./grader-schema.ts";
import { decodeIn, readYaml } from "./yaml-file.ts";

const SHIPPED = join(PACKAGE_ROOT, "evals", "cases");
const FILE = "case.yaml";
const DEFAULT_ARMS = ["stock", "lean"];
const DEFAULT_TIMEOUT_SECONDS = 600;

const casesIn = (folder: string): ReadonlyArray<string> =>
  readdirSync(folder)
    .filter((name) => existsSync(join(folder, name, FILE)))
    .sort();

export const shippedCases = (): ReadonlyArray<string> => casesIn(SHIPPED);

/** The files that an operand names: a case's file, its folder, a folder of cases, or a shipped case. */
const filesOf = (given: string): ReadonlyArray<string> => {
  const found = existsSync(given) ? statSync(given) : undefined;
  if (found?.isFile()) return [given];
  if (found && existsSync(join(given, FILE))) return [join(given, FILE)];
  const below = found?.isDirectory() ? casesIn(given).map((name) => join(given, name, FILE)) : [];
  if (below.length > 0) return below;
  // The docs' examples name shipped cases by their path in the package, and work from any folder.
  const name = given.replace(/^(?:\.\/)?evals\/cases(?:\/|$)/, "").replace(/\/$/, "");
  return shippedCases().flatMap((it) => (it === name || (name === "" && given !== "") ? join(SHIPPED, it, FILE) : []));
};

const twinIn = (named: ReadonlyArray<{ readonly name: string }>): string | undefined =>
  named.find(({ name }, at) => named.findIndex((it) => it.name.toLowerCase() === name.toLowerCase()) < at)?.name;

/** As in `claude plugin eval`, an unknown key at the top loads. It is named, since it may be a slip. */
const splitKnown = (value: unknown) => {
  if (!Predicate.isRecord(value)) return { known: value, unknown: [] };
  const isKnown = (key: string): boolean => Object.hasOwn(CaseFile.fields, key);
  return {
    known: Object.fromEntries(Object.entries(value).filter(([key]) => isKnown(key))),
    unknown: Object.keys(value).filter((key) => !isKnown(key)),
  };
};

const problemOf = (it: Case, file: typeof CaseFile.Type): string | undefined => {
  if (!NAME_PATTERN.test(it.name)) return "name: the folder's name will not do as one, so set it";
  if (file.context?.history_file) return "context.history_file: not supported; write a chain under trimtab.turns";
  if (file.context?.scaffold_script && !it.scaffoldScript) {
    return `context.scaffold_script: there is no ${file.context.scaffold_script}`;
  }
  const twin = twinIn(it.arms);
  if (twin !== undefined) return `trimtab.arms: two arms are named ${twin}`;
  const [badGoal] = it.arms.flatMap((arm) => Arr.getLefts(it.prompts.map((prompt) => goalOf(prompt, arm))));
  if (badGoal !== undefined) return `execution.prompt: ${badGoal}`;
  if (it.graders.length > 0 || it.finalScript) return undefined;
  return ["graders: nothing would grade a run, so add a grader or a final.sh.", ...it.notes].join(" ");
};

const readCase = (path: string, givenArms: ReadonlyArray<Arm>): Effect.Effect<Case, FileError> =>
  Effect.gen(function* () {
    const { known, unknown } = splitKnown(yield* readYaml(path));
    const file = yield* decodeIn(path, CaseFile, known);
    const { execution, context = {}, trimtab = {} } = file;
    const folder = resolve(dirname(path));
    const existing = (name: string) => (existsSync(resolve(folder, name)) ? resolve(folder, name) : undefined);
    const entries = [...(file.graders ?? []), ...(trimtab.graders ?? [])];
    const graders = entries.map(graderOf);
    const ownArms = Effect.forEach(trimtab.arms ?? DEFAULT_ARMS, (arm) =>
      loadArm(arm, folder, `${path}: trimtab.arms`),
    );
    const it: Case = {
      name: file.name ?? basename(folder),
      description: file.description ?? "",
      folder,
      notes: [
        ...unknown.map((key) => `The key "${key}" is unknown, and ignored.`),
        ...graders.flatMap((why, at) =>
          typeof why === "string" ? `The grader "${entries[at]?.name}" is not scored: ${why}.` : [],
        ),
      ],
      runs: file.runs,
      prompts: [execution.prompt, ...(trimtab.turns ?? [])].map((prompt) => prompt.trim()),
      model: execution.model,
      maxTurns: execution.max_turns,
      timeoutMs: (execution.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
      allowedTools: execution.allowed_tools ?? [],
      disallowedTools: trimtab.disallowed_tools ?? [],
      addedFolders: (context.add_dirs ?? []).map((added) => resolve(folder, added)),
      appendedSystemPrompt: execution.append_system_prompt,
      env: execution.env ?? {},
      scaffoldScript: existing(context.scaffold_script ?? "scaffold.sh"),
      finalScript: existing("final.sh"),
      graders: graders.filter((grader) => typeof grader !== "string"),
      arms: givenArms.length > 0 ? givenArms : yield* ownArms,
    };
    const problem = problemOf(it, file);
    return problem === undefined ? it : yield* problemAt(path, problem);
  });

/** The cases that the operands name. `armNames`, when there are any, replace every case's own arms. */
export const loadCases = (
  operands: ReadonlyArray<string>,
  armNames: ReadonlyArray<string> = [],
): Effect.Effect<ReadonlyArray<Case>, FileError> =>
  Effect.gen(function* () {
    const missing = operands.find((given) => filesOf(given).length === 0);
    if (missing !== undefined) {
      const message = `there is no case at ${missing}. Give a folder with a ${FILE}, or one of: ${shippedCases().join(", ")}`;
      return yield* new FileError({ message });
    }
    const arms = yield* Effect.forEach(armNames, (name) => loadArm(name, ".", "--arm"));
    if (twinIn(arms) !== undefined) return yield* problemAt("--arm", `two arms are named ${twinIn(arms)}`);
    const cases = yield* Effect.forEach(operands.flatMap(filesOf), (path) => readCase(path, arms));
    const twin = twinIn(cases);
    return twin === undefined ? cases : yield* new FileError({ message: `two cases are named ${twin}` });
  });
