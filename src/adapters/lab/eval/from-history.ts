import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type * as FileSystem from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { stringify } from "yaml";
import { type Candidate, changeOf, faultIn, isProof, type Trial } from "../../../core/eval/history/candidates.ts";
import { caseRecordOf, scriptRecordOf } from "../../../core/eval/history/case-records.ts";
import { caseScriptsOf, PACKS, type Recipe } from "../../../core/eval/history/case-scripts.ts";
import { ask, type HistoryError, readTree } from "../../../core/eval/history/commits.ts";
import type { Shell } from "../../../ports/shell.ts";
import { writeFiles } from "../../node/write-files.ts";
import { loadCases } from "./case-file.ts";
import { type FileError, onFile } from "./error.ts";
import { tryBothWays } from "./validate.ts";

export interface Harvest extends Recipe {
  readonly cwd: string;
  readonly out: string;
  /** How often the check must give the same two results. */
  readonly trials: number;
  readonly onTrial: (candidate: Candidate, trial: number) => Effect.Effect<void>;
}

export type Made = { readonly outcome: "written" | "kept" } | { readonly outcome: "skipped"; readonly reason: string };

type Making<A> = Effect.Effect<A, HistoryError | FileError, Shell | FileSystem.FileSystem>;

/** It becomes case.yaml once the case is proven, so `eval` never finds what a killed run left. */
const DRAFT_FILE = "draft.yaml";

const writePack = (cwd: string, path: string, trees: ReadonlyArray<string>): Making<unknown> =>
  ask(cwd, ["sh", "-c", 'git pack-objects -q --revs --stdout >"$0"', path], `${trees.join("\n")}\n`);

/** Writes the case's files, or says why the commits make none. */
const writeCase = (candidate: Candidate, harvest: Harvest, folder: string): Making<string | undefined> =>
  Effect.gen(function* () {
    const { cwd } = harvest;
    const { commits } = candidate;
    const before = yield* readTree(cwd, `${commits[0].id}^`);
    const after = yield* readTree(cwd, (commits.at(-1) ?? commits[0]).id);
    const change = changeOf(before.files, after.files);
    if (change.skipped) return change.skipped;

    const patches = yield* Effect.forEach(commits, ({ id }) =>
      ask(cwd, ["git", "diff-tree", "-p", "--binary", `${id}^`, id]),
    );
    const script = scriptRecordOf(candidate, patches);
    yield* onFile(folder, () =>
      writeFiles(folder, {
        ...caseScriptsOf(harvest, before, after, change),
        [DRAFT_FILE]: stringify(caseRecordOf(candidate), { lineWidth: 0 }),
        ...(script && { "script.yaml": stringify(script, { lineWidth: 0 }) }),
      }),
    );
    yield* writePack(cwd, join(folder, PACKS.before), [before.id]);
    yield* writePack(cwd, join(folder, PACKS.after), [after.id, `^${before.id}`]);
    return undefined;
  });

/** Runs the very scripts that `eval` will, until they fail to tell the parent from the answer or have done so often enough. */
const tryCase = (candidate: Candidate, harvest: Harvest, folder: string): Making<string | undefined> =>
  Effect.gen(function* () {
    const trials: Array<Trial> = [];
    for (const it of yield* loadCases([join(folder, DRAFT_FILE)])) {
      while (trials.length < harvest.trials && trials.every(isProof)) {
        yield* harvest.onTrial(candidate, trials.length + 1);
        const { untouched, solved } = yield* tryBothWays(it, process.env);
        trials.push({ failsBefore: untouched.length > 0, failureAfter: solved[0]?.detail });
      }
    }
    return faultIn(trials);
  }).pipe(
    Effect.catchTag("FileError", ({ message }) =>
      Effect.succeed(`its workspace was not set up: ${message.replace(`${folder}/`, "")}`),
    ),
  );

/** Makes one case under `out`. It appears whole and proven, or not at all, and one that is there is never written over. */
export const makeCase = (candidate: Candidate, harvest: Harvest): Making<Made> =>
  Effect.gen(function* () {
    if (candidate.skipped) return { outcome: "skipped", reason: candidate.skipped } as const;
    const folder = join(harvest.out, candidate.name);
    if (existsSync(folder)) return { outcome: "kept" } as const;
    const draft = join(harvest.out, `draft-${process.pid}`);
    yield* Effect.acquireRelease(
      onFile(draft, () => mkdir(draft, { recursive: true })),
      () => Effect.ignore(onFile(draft, () => rm(draft, { recursive: true, force: true }))),
    );
    const reason = (yield* writeCase(candidate, harvest, draft)) ?? (yield* tryCase(candidate, harvest, draft));
    if (reason !== undefined) return { outcome: "skipped", reason } as const;
    yield* onFile(folder, async () => {
      await rename(join(draft, DRAFT_FILE), join(draft, "case.yaml"));
      await rename(draft, folder);
    });
    return { outcome: "written" } as const;
  }).pipe(Effect.scoped);
