import { expect, it } from "vitest";
import { missingLinesOf, pullRequestIn, reminderOf } from "../../../src/core/rules/attribution.ts";

const LINE = 'Assisted-by: "an agent"';
const lacks = (line: string) => missingLinesOf([LINE], pullRequestIn(line)?.text ?? "").length > 0;

it("adds the configured lines to the host's reminder, once", () => {
  expect(reminderOf("Host: x", [LINE, "Host: x"])).toBe(`Host: x\n${LINE}`);
  expect(reminderOf("", [LINE])).toBe(LINE);
});

it("finds the line in a body, however the body is given", () => {
  expect(lacks(`gh pr create -t x -b 'Fix\n\n${LINE}'`)).toBe(false);
  expect(lacks('gh pr create --body="Fix Assisted-by: \\"an agent\\""')).toBe(false);
  expect(lacks(`git push && gh pr create --body "$(cat <<'EOF'\nFix\n${LINE}\nEOF\n)"`)).toBe(false);
  expect(lacks(`BODY='${LINE}'; gh pr create --body "$BODY"`)).toBe(false);
  expect(lacks(`echo '${LINE}' | gh pr create -F -`)).toBe(false);
  expect(lacks(`gh pr create -F - <<'EOF'\n${LINE}\nEOF`)).toBe(false);
});

it("does not count a line that stands in the title or in a commit", () => {
  expect(lacks(`git commit -m '${LINE}' && gh pr create --title '${LINE}' --body Fix`)).toBe(true);
  const commit = `git commit -m '${LINE}' && gh pr create`;
  expect(lacks(`${commit} --body "$(cat <<'EOF'\nFix\nEOF\n)"`)).toBe(true);
  expect(lacks(`${commit} -F - <<'EOF'\nFix\nEOF`)).toBe(true);
  expect(lacks(`${commit} --body 'Saves $5'`)).toBe(true);
});

it("names a body file, and ignores other commands", () => {
  expect(pullRequestIn("gh pr create --body-file 'my notes.md'")?.bodyFile).toBe("my notes.md");
  expect(pullRequestIn('gh pr create --body "$(cat notes.md)"')?.bodyFile).toBe("notes.md");
  expect(pullRequestIn("gh pr view 3; echo gh pr create")).toBeUndefined();
});
