import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { type Made, makeCase } from "../../adapters/lab/eval/from-history.ts";
import { type Candidate, candidatesOf } from "../../core/eval/history/candidates.ts";
import { ask, DEFAULT_COMMITS, listCommits } from "../../core/eval/history/commits.ts";
import { planOf } from "../../core/goal/plan.ts";
import { badInput, EXIT_CODES } from "../failure.ts";
import { note, print, printJson } from "../output.ts";
import { type CliCommand, defineCommand, type FlagValues } from "../parsing/command.ts";
import { count, exactTexts, json, text } from "../parsing/flag.ts";
import { casesTextOf, madeLineOf, trialLineOf } from "../views/cases.ts";

const DEFAULT_TRIALS = 3;

const flags = {
  check: exactTexts("CMD", "The command that runs the tests. Repeat it for several."),
  out: text("DIR", "Where the cases go, a folder each."),
  setup: text("CMD", "Prepares a workspace, such as `npm ci`."),
  chain: count("N", [1, 100], "Join this many neighbouring commits into one long thread."),
  trials: count("N", [1, 20], `How often the check must fail before and pass after. ${DEFAULT_TRIALS} unless set.`),
  json,
};

const run = (given: FlagValues<typeof flags>, revisions: ReadonlyArray<string>) =>
  Effect.gen(function* () {
    const { check: checks, chain = 1, trials = DEFAULT_TRIALS } = given;
    if (checks.length === 0 || !given.out) return yield* badInput("give --check CMD and --out DIR");
    yield* Effect.mapError(planOf("", { commands: checks }), badInput);
    const [cwd, out] = [process.cwd(), resolve(given.out)];
    const prefix = (yield* ask(cwd, ["git", "rev-parse", "--show-prefix"])).replace(/\n$/, "");
    const candidates = candidatesOf(yield* listCommits(cwd, revisions), chain);

    const onTrial = (candidate: Candidate, trial: number) => note(trialLineOf(candidate, trial, trials));
    const harvest = { cwd, out, checks, setup: given.setup?.trim() || undefined, prefix, trials, onTrial };
    const results: Array<Made & { name: string; commits: ReadonlyArray<string> }> = [];
    for (const candidate of candidates) {
      const made = yield* makeCase(candidate, harvest);
      results.push({ name: candidate.name, commits: candidate.commits.map(({ id }) => id), ...made });
      yield* note(`[${results.length}/${candidates.length}] ${madeLineOf(candidate, made)}`);
    }

    const cases = results.filter(({ outcome }) => outcome !== "skipped");
    const skipped = results.filter(({ outcome }) => outcome === "skipped");
    const outcome = cases.length > 0 ? "done" : "failed";
    yield* given.json ? printJson(outcome, { folder: out, cases, skipped }) : print(casesTextOf(results, given.out));
    return EXIT_CODES[outcome];
  }).pipe(Effect.catchTags({ HistoryError: (it) => badInput(it.message), FileError: (it) => badInput(it.message) }));

export const command: CliCommand = defineCommand({
  name: "cases",
  summary: "Turn this repository's commits into cases for eval. It needs no model.",
  operands: "[REVISIONS]",
  details:
    `REVISIONS are as git log takes them: the last ${DEFAULT_COMMITS} commits unless given. A commit makes a case when its tests\n` +
    "fail on its parent's code and pass with all of it. The check runs as you, on each commit's code, outside the working tree.",
  examples: [
    'trimtab cases --check "npm test" --setup "npm ci" --out ../cases',
    'trimtab cases --check "go test ./..." --chain 5 --out ../chains v1.4..main',
  ],
  flags,
  run,
});
