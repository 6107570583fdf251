import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import { compress } from "../../../src/core/readers/output/compress.ts";
import { MAX_CHARS, MAX_LINES } from "../../../src/core/readers/output/verbatim.ts";
import { overBudget, saveOutput } from "../../../src/core/thread/saved-output.ts";
import { fakeStore } from "../../support/fakes.ts";
import { caseOf } from "../../support/preservation.ts";

const log = caseOf("corpus/cargo-test");

it.each([
  "cat test.log",
  "cd logs && tail -n 500 test.log | sort",
  "LC_ALL=C sudo /usr/bin/sed -n 1,400p test.log 2>/dev/null",
  "git -C repo show HEAD:test.log",
  "git diff --color-words",
  "make -n test",
  "cargo publish --dry-run",
  "bash -c 'head -400 test.log'",
  "find . -name '*.log' -exec cat {} +",
  "ls *.log | xargs cat",
  "for f in *.log; do cat $f; done",
  "docker exec web cat /test.log",
  "echo start\ncat test.log",
  "python show.py /state/outputs/trimtab-0123456789.txt",
])("takes %j for a request to read exactly", (command) => {
  expect(compress({ ...log, command })).toMatchObject({ text: log.output, reason: "read" });
});

it.each([
  "cargo test 2>&1 | tail -n 400",
  "cargo test | cat",
  "cargo test | grep -v Compiling",
  "sed -i s/a/b/ src/lib.rs && cargo test",
  "cat > src/lib.rs <<'END'\ncat x\nEND\ncargo test",
  "cargo test $(cat flags)",
  "cargo test # cat",
  "cargo test ${",
])("compresses the output of %j", (command) => {
  expect(compress({ ...log, command }).outcome).toBe("compressed");
});

it.each([
  ["json", caseOf("corpus/verbatim-json").output],
  ["json", '{"level":"info","time":"10:00:00","msg":"served"}\n'.repeat(100)],
  ["source", "function check() {\n  console.log('test a ... ok');\n}\n\n".repeat(100)],
  ["binary", `${log.output}\0`],
  ["binary", `${log.output}\uFFFD`],
  ["too-large", "a".repeat(MAX_CHARS + 1)],
  ["too-large", "a\n".repeat(MAX_LINES + 1)],
])("knows %s by its content", (reason, output) => {
  const result = compress({ command: "./tool", exitCode: 0, output });
  expect(result.reason).toBe(reason);
  expect(result.text === output).toBe(true);
});

it("leaves a named command whole, by whole words", () => {
  const outcomeOf = (command: string) => compress({ ...log, command, wholeCommands: [" cargo  test "] }).outcome;
  expect(["cd a && CI=1 cargo test --lib", "cargo test-all"].map(outcomeOf)).toEqual(["unchanged", "compressed"]);
});

it("keeps the newest saved outputs within the budget, and always the last", () => {
  const files = [60, 50, 200].map((megabytes, modifiedMs) => ({ bytes: megabytes * 2 ** 20, modifiedMs }));
  expect(overBudget(files)).toEqual([files[1], files[0]]);
  expect(overBudget(files.slice(0, 2))).toEqual([files[0]]);
});

it.effect("removes the oldest saved output when there are too many", () =>
  Effect.gen(function* () {
    const files = new Map(Array.from({ length: 500 }, (_, at) => [`outputs/trimtab-${at}`, "old"]));
    const foreign = "outputs/0b9f6a52-3c1e-4d0a-9a57-6f1d2c8e7b43.png";
    const shared = new Map([[foreign, "a picture"], ...files]);
    for (const store of [files, shared]) yield* Effect.provide(saveOutput("trimtab-new", "text"), fakeStore(store));
    expect([shared.size, shared.has(foreign)]).toEqual([501, true]);
    expect([files.size, files.has("outputs/trimtab-0"), files.get("outputs/trimtab-new")]).toEqual([
      500,
      false,
      "text",
    ]);
  }),
);
