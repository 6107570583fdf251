import { isTestFile } from "../../goal/test-cases.ts";
import type { Commit, Listing } from "./commits.ts";

/** Commits that might make one case: each is the only child of the one before. */
export interface Candidate {
  readonly name: string;
  readonly commits: readonly [Commit, ...Commit[]];
  /** Why it makes none, where that is known without running anything. */
  readonly skipped?: string | undefined;
}

export const subjectOf = ({ message }: Commit): string => message.split("\n", 1)[0] ?? "";

const SLUG_CHARS = 36;

const nameOf = (commits: Candidate["commits"]): string => {
  const words =
    subjectOf(commits[0])
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const parts = [commits[0].id.slice(0, 8), ...(commits.length > 1 ? [`x${commits.length}`] : [])];
  return [...parts, words.join("-").slice(0, SLUG_CHARS)].join("-").replace(/-+$/, "");
};

const faultOf = ({ parents, message }: Commit): string | undefined => {
  if (parents.length !== 1) return parents.length === 0 ? "it has no parent here" : "it is a merge";
  return message === "" ? "it has no message to make a prompt of" : undefined;
};

/** Every commit, in groups of `size` neighbours. What is left over at a merge or at the end is skipped. */
export const candidatesOf = (commits: ReadonlyArray<Commit>, size: number): ReadonlyArray<Candidate> => {
  const groups: Array<[Commit, ...Commit[]]> = [];
  for (const commit of commits) {
    const open = groups.at(-1);
    const isNext = open?.at(-1)?.id === commit.parents[0] && !faultOf(commit);
    if (open && isNext && open.length < size && !faultOf(open[0])) open.push(commit);
    else groups.push([commit]);
  }
  return groups.map((group) => ({
    name: nameOf(group),
    commits: group,
    skipped: faultOf(group[0]) ?? (group.length < size ? `there are not ${size} neighbours to chain here` : undefined),
  }));
};

/** What commits did to a tree. A wrong guess at what is a test makes no wrong case: the check is run both ways. */
export interface Change {
  /** Every test of the new tree, so that an agent gains nothing by editing one that the commits left alone. */
  readonly tests: ReadonlyArray<string>;
  readonly deletedTests: ReadonlyArray<string>;
  readonly skipped: string | undefined;
}

export const changeOf = (before: Listing, after: Listing): Change => {
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter((it) => before.get(it) !== after.get(it));
  const hasTests = changed.some((path) => isTestFile(path) && after.has(path));
  return {
    tests: [...after.keys()].filter(isTestFile),
    deletedTests: changed.filter((path) => isTestFile(path) && !after.has(path)),
    skipped: hasTests ? (changed.every(isTestFile) ? "it changes tests alone" : undefined) : "it changes no test",
  };
};

/** Where projects name what they depend on. */
const MANIFESTS = [
  /(?:^|\/)(?:package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-[\w-]+\.yaml|\.npmrc)$/, // web/package.json
  /\.lockb?$|\.patch$/, // yarn.lock, Gemfile.lock, patches/left-pad.patch
  /(?:^|\/)(?:requirements[^/]*\.txt|pyproject\.toml|go\.mod|go\.sum|Cargo\.toml|Gemfile|composer\.json)$/, // go.mod
];

/** Equal for two trees that depend on the same things. */
export const dependenciesOf = (files: Listing): string =>
  [...files].filter(([path]) => MANIFESTS.some((pattern) => pattern.test(path))).join("\n");

/** One trial of a case: its check on the parent's code with the new tests, and on the whole change. */
export interface Trial {
  readonly failsBefore: boolean;
  /** How the whole change failed, if it did. */
  readonly failureAfter: string | undefined;
}

export const isProof = ({ failsBefore, failureAfter }: Trial): boolean => failsBefore && failureAfter === undefined;

/** Why these trials make no case. They stop at the first that is no proof, so a later one has contradicted the rest. */
export const faultIn = (trials: ReadonlyArray<Trial>): string | undefined => {
  const failed = trials.find((trial) => !isProof(trial));
  if (failed === undefined) return undefined;
  if (trials.length > 1) return "the check is flaky: it gave another result when it was run again";
  return failed.failureAfter === undefined
    ? "its tests pass without the rest of it"
    : `the check fails with all of it: ${failed.failureAfter}`;
};
