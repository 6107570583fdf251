import { expect, it } from "vitest";
import { pullRequestNoteOf, reminderOf } from "../../../src/core/rules/attribution.ts";
import { pullRequestBodyIn } from "../../../src/core/rules/pull-request.ts";

const LINE = 'Assisted-by: "an agent"';
/** The note when no file can be read. */
const noteOf = (line: string) => pullRequestNoteOf([LINE], pullRequestBodyIn(line) ?? expect.fail());

it("adds the configured lines to the host's reminder, once", () => {
  expect(reminderOf("Host: x", [LINE, "Host: x"])).toBe(`Host: x\n${LINE}`);
  expect(reminderOf("", [LINE])).toBe(LINE);
});

it.each([
  `gh pr create -t x -b 'Fix\n\n${LINE}'`,
  'gh pr create --body="Fix\r\nAssisted-by: \\"an agent\\" \r\n"',
  `git push && gh pr create --body "$(cat <<'EOF'\nFix\n${LINE}\nEOF\n)"`,
  `BODY='${LINE}'; gh pr create --body "$BODY"`,
  `BODY=$(cat <<'EOF'\n${LINE}\nEOF\n)\ngh pr create --body "$BODY"`,
  `echo '${LINE}' | gh pr create -F -`,
  `gh pr create -F - <<'EOF'\n${LINE}\nEOF`,
  `cat > b.md <<EOF\n${LINE}\nEOF\ngh pr create -F b.md && rm b.md`,
  `f=$(mktemp); cat > "$f" <<EOF\n${LINE}\nEOF\ngh pr create -F "$f"`,
])("finds the line in %j", (line) => expect(noteOf(line)).toBeUndefined());

const COMMIT = `git commit -m '${LINE}'`;

it.each([
  `${COMMIT} && gh pr create --title '${LINE}' --body Fix`,
  `${COMMIT} && gh pr create --body "$(cat <<'EOF'\nFix\nEOF\n)"`,
  `gh pr create --body "$(cat <<'EOF'\nFix\nEOF\n)" && git commit -m 'Fix\n${LINE}\n'`,
  `${COMMIT} && gh pr create -F - <<'EOF'\nFix\nEOF`,
  `${COMMIT} && gh pr create --body 'Saves $5'`,
  `gh pr create --body '${LINE} or two'`,
  `gh pr create --body 'Not ${LINE}'`,
])("misses the line in %j", (line) => expect(noteOf(line)).toContain("were not found"));

it.each([
  `gh pr create -b "$(./body.sh)" && ${COMMIT}`,
  'gh pr create -F "$f"',
  'gh pr create -b "$BODY"',
  "gh pr create -F gone.md",
  "gh pr create -F <(./body.sh)",
  "gh pr create --fill",
  `echo -e 'Fix\\n${LINE}' | gh pr create -F -`,
])("says that %j could not be checked", (line) => expect(noteOf(line)).toContain("could not be checked"));

it.each([
  "gh pr create --body-file 'my notes.md'",
  'gh pr create --body "$(cat "my notes.md")"',
  `gh pr create --body "$(< 'my notes.md')"`,
  "gh pr create -F - < my\\ notes.md",
  `f='my notes.md'; gh pr create -F "$f"`,
])("names the body's file in %j", (line) => {
  expect(pullRequestBodyIn(line)?.flatMap(({ file }) => file ?? [])).toEqual(["my notes.md"]);
});

it("ignores other commands", () => {
  expect(pullRequestBodyIn("gh pr view 3; echo gh pr create; gh pr create --dry-run")).toBeUndefined();
});
