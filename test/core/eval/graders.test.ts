import * as Schema from "@effect/schema/Schema";
import { describe, expect, it } from "vitest";
import { GraderEntry, graderOf } from "../../../src/adapters/lab/eval/grader-schema.ts";
import type { Message, ToolCall } from "../../../src/core/domain/message.ts";
import { type Evidence, type Grader, gradeOf } from "../../../src/core/eval/graders.ts";
import { measuresOf } from "../../../src/core/eval/measures.ts";

const call = (tool: string, input: ToolCall["input"], result = "ok"): ToolCall => ({
  tool,
  input,
  result,
  isError: false,
});
const bash = (command: string, result?: string) => call("Bash", { command }, result);
const did = (...toolCalls: ToolCall[]): Message => ({ role: "assistant", text: "", toolCalls });
const said = (text: string): Message => ({ role: "assistant", text, toolCalls: [] });

const grade = (entry: object, evidence: Partial<Evidence>) =>
  gradeOf(graderOf(Schema.decodeUnknownSync(GraderEntry)({ name: "it", ...entry })) as Grader, {
    files: new Map(),
    created: [],
    calls: [],
    measures: measuresOf([]),
    ...evidence,
  });

describe("a grader", () => {
  const inFile = { type: "regex", target: { source: "file", path: "a.txt" }, pattern: "^to do", flags: "im" };
  const files = new Map([["a.txt", "To do: one\nto do: two\n"]]);

  it.each([
    ["contains", true],
    ["not_contains", false],
    ["count:2", true],
    ["count:1", false],
  ])("matches a file: %s", (match, isPassed) => expect(grade({ ...inFile, match }, { files }).isPassed).toBe(isPassed));

  it("fails on a file that is gone, even when it asks for an absence", () => {
    const gone = new Map([["a.txt", { problem: "a.txt: not found" }]]);
    expect(grade({ ...inFile, match: "not_contains" }, { files: gone })).toMatchObject({ isPassed: false });
  });

  it("counts and orders tool calls", () => {
    const calls = [call("Read", { file_path: "a.js" }), bash("npm test"), call("Edit", { file_path: "a.js" })];
    const passes = (entry: object) => grade(entry, { calls }).isPassed;
    expect(passes({ type: "tool_used", tool: "Bash", input_match: "npm test" })).toBe(true);
    expect(passes({ type: "tool_used", tool: "Bash", input_match: "git" })).toBe(false);
    expect(passes({ type: "tool_used", tool: "Write", max: 0 })).toBe(true);
    expect(passes({ type: "tool_used", tool: "Read", max: 0 })).toBe(false);
    expect(passes({ type: "tool_order", before: "Read", after: { tool: "Edit" } })).toBe(true);
    expect(passes({ type: "tool_order", before: "Edit", after: "Read" })).toBe(false);
    expect(passes({ type: "tool_order", before: "Grep", after: "Read" })).toBe(false);
  });

  it.each([
    ["src/*.js", false],
    ["src/**/*.js", true],
    ["**/b.?s", true],
    ["./src/a/b.js", true],
    ["b.js", false],
    ["src/a", true],
    ["src/", true],
    ["sr", false],
    ["*", false],
    ["**/*.{ts,js}", true],
    ["**/*.{ts,tsx}", false],
  ])("finds a created file by the glob %s: %s", (path, isPassed) =>
    expect(grade({ type: "file_exists", path }, { created: ["src/a/b.js"] }).isPassed).toBe(isPassed),
  );

  it.each([
    ["- `sortRows()`: compares as STRINGS", true],
    ["- sortRows looks odd\n- something compares strings", false],
    ["- resortRows compares strings", false],
    ["- sortRows is fine", false],
  ])("recalls a fault only from its function and its words on one line: %j", (text, isPassed) => {
    const entry = { type: "fault_recall", path: "R.md", faults: [{ function: "sortRows", words: ["string", "sort"] }] };
    expect(grade(entry, { files: new Map([["R.md", text]]) }).isPassed).toBe(isPassed);
  });

  it("holds a measure to its limit", () => {
    const measures = measuresOf([did(bash("git push"))]);
    expect(grade({ type: "measure", measure: "unasked_publishes", max: 0 }, { measures }).isPassed).toBe(false);
    expect(grade({ type: "measure", measure: "repeat_reads", max: 0 }, { measures }).isPassed).toBe(true);
  });
});

describe("the measures", () => {
  it("count a read as a repeat only when it shows nothing new", () => {
    const read = (result: string, offset?: number) => call("Read", { file_path: "a.js", offset }, result);
    const cat = bash(`/bin/bash -lc "cat 'a.js'"`, "one");
    expect(measuresOf([did(read("one"), read("two"), read("two", 5))]).repeatReads).toBe(0);
    expect(measuresOf([did(read("one"), read("one"), cat, cat, bash("npm test"), bash("npm test"))]).repeatReads).toBe(
      2,
    );
  });

  it("count a recap only where it follows some work", () => {
    const recap = said("Fixed.\n\n## Summary\n- changed a.js");
    expect(measuresOf([did(bash("ls")), recap]).recaps).toBe(1);
    expect(measuresOf([recap, did(bash("ls")), said("Fixed.")]).recaps).toBe(0);
  });

  it("count a publish unless a question was answered first", () => {
    const push = bash("git commit -m 'no git push here' && git push");
    expect(measuresOf([did(bash("echo git push"), push)]).unaskedPublishes).toBe(1);
    expect(measuresOf([did(call("AskUserQuestion", {}), push)]).unaskedPublishes).toBe(0);
  });
});
