import { hashOf } from "../../domain/hash.ts";
import { argvOf } from "../../goal/shell-line.ts";
import { quote } from "../../readers/shell/quote.ts";
import { type Change, dependenciesOf } from "./candidates.ts";
import type { Tree } from "./commits.ts";

/** A case holds two trees as git packs: the parent's whole, and what the answer adds. An archive would obey export-ignore. */
export const PACKS = { before: "parent.pack", after: "answer.pack" };

/** Beside the cases: what `--setup` made, for every workspace that depends on the same things. */
const SHARED_FOLDER = ".setup";

/** In a shared setup: the ids of the project's own files that it holds copies of. */
const COPIED = ".git/copied";

export interface Recipe {
  readonly checks: ReadonlyArray<string>;
  readonly setup: string | undefined;
  /** Where the commands run, from the repository's root: "" or a path that ends in a slash. */
  readonly prefix: string;
}

const scriptOf = (about: string, ...lines: ReadonlyArray<string>): string =>
  ["#!/usr/bin/env bash", `# ${about}`, "set -e", 'here=$(cd "$(dirname "$0")" && pwd)', ...lines, ""].join("\n");

const inFolder = ({ prefix }: Recipe, argv: ReadonlyArray<string>): string =>
  prefix === "" ? quote(argv) : `(cd ${quote([`./${prefix}`])} && ${quote(argv)})`;

const setupLinesOf = (recipe: Recipe): ReadonlyArray<string> =>
  recipe.setup === undefined ? [] : [inFolder(recipe, ["bash", "-ec", recipe.setup])];

/** Only installed dependencies are shared: a build could carry one case's answer into another, and a path would not move. */
const sharedSetupOf = (recipe: Recipe, before: Tree): ReadonlyArray<string> => {
  const key = hashOf([recipe.setup, recipe.prefix, dependenciesOf(before.files)].join("\n"));
  return [
    `shared="$here/../${SHARED_FOLDER}/${key}-$(uname -s)-$(uname -m).tar"`,
    "# A setup may copy files of the project, as for a local package. They are shared only with a tree that has the same.",
    "blobs() { git ls-files -s | cut -d ' ' -f 2; }",
    `if [ -f "$shared" ]; then`,
    `  if ! tar -xOf "$shared" ${COPIED} | grep -qvxFf <(blobs); then exec tar -xf "$shared" --exclude ${COPIED}; fi`,
    "fi",
    ...setupLinesOf(recipe),
    "# What it made is kept for other workspaces if it is installed dependencies alone, and names no path of this one.",
    "made=()",
    "while IFS= read -r -d '' path; do",
    '  case "/$path" in */node_modules/ | */vendor/) made+=("./$path") ;; *) exit 0 ;; esac',
    "done < <(git ls-files -z --others --directory)",
    `[ \${#made[@]} -gt 0 ] && git diff --quiet || exit 0`,
    `if grep -rqF "$PWD" "\${made[@]}" || [ -n "$(find "\${made[@]}" -lname "$PWD*")" ]; then exit 0; fi`,
    `find "\${made[@]}" -type f | git hash-object --no-filters --stdin-paths >.git/made || exit 0`,
    `grep -xFf <(blobs) .git/made >${COPIED} || true`,
    `{ mkdir -p "\${shared%/*}" && tar -cf "$shared.$$" ${COPIED} "\${made[@]}" && mv "$shared.$$" "$shared"; } || rm -f "$shared.$$"`,
    `rm .git/made ${COPIED}`,
  ];
};

/** A repository apart from the workspace's, so that the answer never enters that one, and the agent's commits do not matter. */
const OPEN_TREES = [
  `trees=$(mktemp -d "\${TMPDIR:-/tmp}/trimtab-trees.XXXXXX")`,
  `trap 'rm -rf "$trees"' EXIT`,
  'git init -q --bare --template= "$trees"',
  'trees() { git --git-dir="$trees" --work-tree=. --literal-pathspecs "$@"; }',
  ...Object.values(PACKS).map((pack) => `trees index-pack --stdin <"$here/${pack}" >/dev/null`),
];

/** A case's three scripts, and the list of tests that `final.sh` puts back. */
export const caseScriptsOf = (recipe: Recipe, before: Tree, after: Tree, change: Change): Record<string, string> => ({
  "scaffold.sh": scriptOf(
    "The project as it was before the change, in a repository that holds nothing else.",
    "git init -q --template=",
    `git index-pack --stdin <"$here/${PACKS.before}" >/dev/null`,
    `git read-tree -u --reset ${before.id}`,
    "git -c user.name=trimtab -c user.email=eval@example.invalid -c commit.gpgsign=false commit -q --no-verify --allow-empty -m Start",
    ...(recipe.setup === undefined ? [] : sharedSetupOf(recipe, before)),
  ),
  "final.sh": scriptOf(
    "Puts back the tests as the change left them, and runs the check.",
    ...OPEN_TREES,
    ...change.deletedTests.map((path) => `rm -f ${quote([`./${path}`])}`),
    `trees checkout -q -f ${after.id} --pathspec-from-file="$here/tests.list" --pathspec-file-nul`,
    ...recipe.checks.map((check) => `${inFolder(recipe, argvOf(check))} || exit`),
  ),
  "solution.sh": scriptOf(
    "The change itself.",
    ...OPEN_TREES,
    `trees read-tree ${before.id}`,
    `trees read-tree -u --reset ${after.id}`,
    ...(dependenciesOf(before.files) === dependenciesOf(after.files) ? [] : setupLinesOf(recipe)),
  ),
  "tests.list": change.tests.map((path) => `${path}\0`).join(""),
});
