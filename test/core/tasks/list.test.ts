import * as Either from "effect/Either";
import { describe, expect, it } from "vitest";
import { tasksOf } from "../../../src/core/tasks/list.ts";
import { freeNameOf, promptOf, slugOf } from "../../../src/core/tasks/wording.ts";

const read = (markdown: string) => Either.getOrThrowWith(tasksOf(markdown, "TODO.md"), (why) => new Error(why));
const titlesOf = (markdown: string) => read(markdown).map(({ title, isTicked }) => (isTicked ? `x ${title}` : title));
const faultOf = (markdown: string) => Either.getOrThrow(Either.flip(tasksOf(markdown, "TODO.md")));

describe("a list's tasks", () => {
  it.each([
    "- [ ] A\n- [x] B\n- [ ] C",
    "* [ ] A\r\n\r\n* [X] B\r\n\r\n* [ ] C\r\n",
    "1. [ ] A\n2. [x] B\n3) [ ] C",
    "- [] A\n+ [x]B\n- [\u00a0] C\n- [ ]\n",
    "-\t[ ] A\n\tdetails\n-\t[x] B\n-\t[ ] C",
    "# Task list\n\n## Now\n- [ ] A\n- [x] B\n## Later\n- [ ] C\n## Notes\n- plain",
    "- Parser\n  - [ ] A\n  - [x] B\n- [ ] C\n  - [ ] a step",
    "---\ntitle: Plan\n---\n- [ ] A\n- [x] B\n\n<!--\n- [ ] no\n-->\n```\n- [ ] no\n```\n- [ ] C",
    "<details>\n\n- [ ] A\n- [x] B\n\n</details>\n\n- [ ] C",
    "# Task: Port it\n-\u00a0[ ] A\n\u00a0\u00a0- [ ] a step\n- [x] B\n- [ ] C",
    "### [ ] A\n### [x] B\n### [ ] C\n- [ ] a step",
  ])("are read from %j", (markdown) => expect(titlesOf(markdown)).toEqual(["A", "x B", "C"]));

  it("may be sections, whose boxes are steps", () => {
    const plan =
      "# Plan\n### Task 1: A\n- [x] one\n### Task 2: B\n- [x] one\n- [ ] two\n#### More\nText\n### Task 3\nC";
    expect(titlesOf(plan)).toEqual(["x Task 1: A", "Task 2: B", "Task 3: C"]);
    expect(read(plan)[1].text).toMatch(/- \[ \] two\s+#### More\s+Text$/);
    expect(titlesOf("## Plan\n### Add A\nText\n### Add B")).toEqual(["Add A", "Add B"]);
    expect(titlesOf("## Task: All\n###\u00a0Task 1: Show [x]\n### Task 2: [x] B")).toEqual([
      "Task 1: Show [x]",
      "x Task 2: [x] B",
    ]);
    expect(titlesOf("## Backend\n### Task queue\n- [ ] A\n- [ ] B")).toEqual(["A", "B"]);
  });

  it("keep their details, and get the text around them but no other task", () => {
    const [a, b] = read(
      "Use pnpm.\n\n## Web\nNo jQuery.\n- [ ] A\n\n  ```js\n  a()\n  ```\n## API\n- [ ] B\n## Notes\nBe brief.",
    );
    expect(a.text).toBe("A\n\n```js\na()\n```");
    expect(promptOf(a)).toMatch(/Use pnpm.*Be brief.*No jQuery/s);
    expect(promptOf(b)).not.toMatch(/jQuery|a\(\)/);
    expect(promptOf(read("- [ ] /health returns 200")[0])).toMatch(/^Task: \/health/);
  });

  it("keep their ids when the list around them changes", () => {
    const idsOf = (markdown: string) => read(markdown).map(({ id }) => id);
    const [a, b] = idsOf("- [ ] A\n  more\n- [ ] B");
    expect(idsOf("# New\r\n* [x] B\r\n* [ ] A  more\r\n")).toEqual([b, a]);
    expect(idsOf("### Task 1: A")).toEqual(idsOf("### Task 7: A"));
    expect(new Set([a, ...idsOf("- [ ] A\n- [ ] A")]).size).toBe(3);
  });

  it.each([
    ["- [ ] A\n-[ ] B", "line 2: this looks like a task"],
    ["- [ ] A\n\n• [ ] B", "line 3: this looks like a task"],
    ["- [ ] A\n\n> - [ ] B", "line 3: this looks like a task"],
    ["- [ ] A\n\n## More\n\n    - [ ] B", "line 5: this task is inside a block of code"],
    ["- [ ] A\n\n```\ncode\n- [ ] B", "line 5: this task is inside a block of code"],
    ["- [ ] A\n- B", "line 2: this item stands among tasks"],
    ["- [ ] A\n- [-] B", "line 2: this item stands among tasks"],
    ["- [ ] A\n  Check: npm test", "line 2: a check is a command in backticks"],
    ["- [ ] A\n  Check: `f()` returns 3", "line 2: a check is a command in backticks"],
    ["- [ ] A\n\nCheck: `a`\n\n- [ ] B", "line 3: whose check"],
    ["### Task 1\nA\n\n###Task 2", "line 4: this looks like a task"],
    ["- A\n- B", "no task"],
    ["", "no task"],
  ])("are refused in %j", (markdown, why) => expect(faultOf(markdown)).toContain(why));
});

describe("a task's checks", () => {
  it.each([
    "- [ ] A\n  Check: `a`\n  check: `b`",
    "- [ ] A\n  - **Check:** `a` and `b` pass.",
    "- [ ] A (checks: `a`, `b`)",
    "- [ ] A\n  Checks:\n  - `a`\n  - `b`",
    "Check: `a`\n\n- [ ] A\n\n  Check:\n  ```sh\n  b\n  ```",
    "### Task 1: A\nCheck: `a`\n#### Checks\n- `b`",
    "## Checks\n- `a`\n### Task 1: A\nCheck: `b`",
  ])("are read from %j", (markdown) => expect(read(markdown)[0].checks).toEqual(["a", "b"]));

  it("are only what is labelled so", () => {
    expect(
      read("- [ ] Fix `rm -r x` and the type check: it is slow. Print `check: a`\n  ```\n  Check: `b`\n  ```")[0]
        .checks,
    ).toEqual([]);
    expect(read("- [ ] A\n  Check:\n  ```\n  a\n  b\n  ```")[0].checks).toEqual(["set -e\na\nb"]);
  });
});

it("names a branch from any title", () => {
  expect(["Fix ../a.lock ~^:", "日本語 OK", "!!!"].map(slugOf)).toEqual(["fix-a-lock", "日本語-ok", "list"]);
  expect(freeNameOf("t/a", ["t/a", "t/a-2/x"])).toBe("t/a-3");
});
