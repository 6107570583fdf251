import type { Files } from "../../node/write-files.ts";
import { callTool, type Reply, runShell, type Script, type ScriptedRequest, say } from "../../scripted/script.ts";

export const CHECK = "node test.cjs";

export const FILES: Files = {
  "cart.cjs": `exports.totalOf = (prices) => {
  const sum = prices.reduce((a, b) => a + b, 0);
  return Math.floor(sum * 100) / 100;
};
`,
  "test.cjs": `const assert = require("node:assert");
const { totalOf } = require("./cart.cjs");

assert.strictEqual(totalOf([0.1, 0.7]), 0.8);
assert.strictEqual(totalOf([]), 0);
console.log("2 tests passed");
`,
};

const SUM = "(a, b) => a + b, 0)";
const BROKEN_SUM = "(a, b) => a + b)";

/** Fixes the bug and sees the tests pass, then tidies up, which breaks them. It mends that if it is shown the error. */
const agentReplyOf = ({ parts, latest }: ScriptedRequest): Reply => {
  const file_path = "cart.cjs";
  const edit = (from: string, to: string): Reply => callTool("Edit", { file_path, old_string: from, new_string: to });
  if (latest.includes("Reduce of empty array")) return edit(BROKEN_SUM, SUM);
  const steps = [
    callTool("Read", { file_path }),
    edit("Math.floor", "Math.round"),
    runShell(CHECK),
    edit(SUM, BROKEN_SUM),
  ];
  return steps[parts.filter(({ kind }) => kind === "tool-call").length] ?? say("All done: the tests pass.");
};

/** Goes by the evidence in the transcript, and not by the agent's claim. */
const judgeReplyOf = ({ parts }: ScriptedRequest): Reply => {
  const ok = parts.some((part) => part.kind === "tool-result" && part.text.includes("2 tests passed"));
  return say(JSON.stringify({ ok, reason: `The transcript shows ${ok ? "a" : "no"} passing test run.` }));
};

/** One script for both runs. It answers what is in a request, and cannot tell which run sent it. */
export const script: Script = (request) => (request.tools.length > 0 ? agentReplyOf(request) : judgeReplyOf(request));
