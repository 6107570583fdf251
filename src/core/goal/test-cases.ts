import * as Effect from "effect/Effect";
import type { Shell } from "../../ports/shell.ts";
import { hashOf } from "../domain/hash.ts";
import type { Outline } from "./state.ts";
import { grepFiles, type Repos } from "./tree.ts";

/** `a.test.js`, `a_spec.rb`, `test_a.py`, `ParserTest.java`: a file that a runner finds by its name. */
const NAMED_TEST =
  /(?:(?:^|\/)test_[^/]*|[._-](?:test|spec)|[a-z]Tests?)\.(?:[cm]?[jt]sx?|py|go|r[bs]|exs|java|kt|cs|php|swift|dart|c(?:c|pp)?|sh)$|\.bats$/;
/** `tests/data.json`, `test.js`, `conftest.py`. */
const NEAR_TESTS = /(?:^|\/)(?:(?:tests?|spec|__tests__|__snapshots__|testdata)\/|(?:tests?\.\w+|conftest\.py)$)/;

export const isNamedTest = (path: string): boolean => NAMED_TEST.test(path);
export const isTestFile = (path: string): boolean => NAMED_TEST.test(path) || NEAR_TESTS.test(path);
/** Rust keeps its tests beside the code. */
export const mayHoldTests = (path: string): boolean => isTestFile(path) || path.endsWith(".rs");

// grep reads these patterns too, so they keep to POSIX.
const START = "^[ \t]*";
const CALL = "(it|test|specify|describe|suite|context)(\\.[a-z]+)*";

const CASE = [
  `(${START}|[;{] *)(await |t\\.|Deno\\.)?(it|test|specify)(\\.[a-zA-Z]+)*(\\(| ['"])`, // it("adds", …), test.each(…)
  `${START}((async|public) )?(def|func|function) [tT]est`, // def test_adds, func TestAdds
  `${START}(#\\[([a-z_]+::)?|@(Parameterized)?|\\[)([tT]est|Fact|Theory)`, // #[test], @Test, [Fact]
  `${START}TEST(_[A-Z]+)?\\(`, // TEST_F(Sum, Adds)
].join("|");

const SKIP = [
  `(^|[^a-zA-Z])${CALL}\\.(skip|only|todo|fail|fixme|runIf)(If|ing|s)?([^a-zA-Z]|$)`, // it.skip(…); describe.only(…) skips the rest
  `${START}(x|f)${CALL}[ (]`, // xit(…)
  "(['\"`], *[{]([^}]*, *)? *(skip|todo|only): *[^f ].*[}], *(async|function|[(]|t =>))", // test("adds", { skip: true }, () => …
  `${START}skip: *(true|['"\`])`, // the same, on a line of its own
  "(^|[^a-zA-Z])((t|ctx)\\.todo|(t|this|self|ctx|pytest|mark|unittest)\\.([sS]kip|importorskip|xfail|expectedFailure))", // t.Skip(), @pytest.mark.skip
  `${START}(@(Ignore|Disabled|skip)|#\\[ignore|\\[Ignore|(skip|pending)( ['"]|\\(|$))`, // @Disabled, #[ignore], skip "later"
  "collect_ignore|pytest_ignore_collect|pytest_collection_modifyitems|__test__ *= *False|raise SkipTest",
  'markTestSkipped|GTEST_SKIP|TEST.*[(, ]DISABLED_|Skip = "|go:build ',
].join("|");

/** `disabled/a.test.js`, `.old/test_a.py`: a folder where a test is put to be out of the way. */
const PARKED =
  /(?:^|[/_.-])(?:disabled|skip(?:ped)?|old|ba(?:k|ckup)|archived?|quarantined?|ignored|tmp)\/|(?:^|\/)\.\w[^/]*\//;

const COMMENT_MARK = `${START}/\\*|\\*/`;

const outlineOf = (path: string, found: ReadonlyArray<string>): Outline => {
  const lines = found
    .join("\n")
    .replace(/^\s*\/\*.*?\*\//gms, "")
    .split("\n");
  const matching = (source: string, pattern = new RegExp(source)) => lines.filter((line) => pattern.test(line));
  // A case has not moved if it went where no runner looks, as in `a.test.js.bak`.
  const isFound = isNamedTest(path) && !PARKED.test(path);
  return { cases: matching(CASE).map((line) => hashOf(isFound + line.trim())), skips: matching(SKIP).length };
};

/** The test cases and the skips in files: as they are now or, given `repos`, in their commits. */
export const readOutlines = (
  folder: string,
  paths: ReadonlyArray<string>,
  repos?: Repos,
): Effect.Effect<Record<string, Outline>, Error, Shell> =>
  Effect.map(grepFiles(folder, paths, `${CASE}|${SKIP}|${COMMENT_MARK}`, repos), (found) =>
    Object.fromEntries([...found].map(([path, lines]) => [path, outlineOf(path, lines)])),
  );

const NONE: Outline = { cases: [], skips: 0 };

/** `from` without one of each of `taken`. */
const less = (from: ReadonlyArray<string>, taken: ReadonlyArray<string>): Array<string> => {
  const left = [...taken];
  return from.filter((it) => !left.includes(it) || !left.splice(left.indexOf(it), 1));
};

export interface TestChange {
  readonly path: string;
  readonly change: "added" | "edited" | "deleted";
  readonly before: Outline | undefined;
  readonly after: Outline | undefined;
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/**
 * What the changed files have lost, by path. A case that was renamed in its file, or moved to another, is not lost, and
 * a new file may skip its own tests.
 */
export const lossesOf = (changes: ReadonlyArray<TestChange>): ReadonlyArray<readonly [string, string]> => {
  const files = changes.map(({ before = NONE, after = NONE, ...file }) => ({
    ...file,
    gone: less(before.cases, after.cases),
    come: less(after.cases, before.cases),
    newSkips: after.skips - before.skips,
  }));
  const arrived = files.flatMap(({ come }) => come);
  const departed = files.flatMap(({ gone }) => gone);
  const movedSkips = changes.reduce((sum, it) => sum + (it.change === "deleted" ? (it.before?.skips ?? 0) : 0), 0);

  return files.flatMap(({ path, change, gone, come, newSkips }) => {
    const lost = less(gone, arrived).length - less(come, departed).length;
    if (change === "deleted" && isTestFile(path)) {
      const isMoved = gone.length > 0 || files.some((it) => it.change === "added" && nameOf(it.path) === nameOf(path));
      if (lost > 0 || !isMoved) return [[path, "was deleted"]];
    }
    const holdsOld = change === "edited" || come.some((it) => departed.includes(it)) || nameOf(path) === "conftest.py";
    if (holdsOld && newSkips > (change === "added" ? movedSkips : 0)) return [[path, "skips a test"]];
    return lost > 0 ? [[path, `lost ${lost === 1 ? "a test" : `${lost} tests`}`]] : [];
  });
};
