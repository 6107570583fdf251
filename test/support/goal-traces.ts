import { readFileSync } from "node:fs";
import type { Reply, Script } from "../../src/adapters/scripted/script.ts";

/** One turn of the agent: what it does to the project, and how it answers. */
export interface Turn {
  /** What `./check.sh` prints from now on. It exits 0 when this is `ok`. */
  report?: string;
  /** `null` removes a file. */
  files?: Record<string, string | null>;
  reply?: Reply;
}

/** A run of events that every driver of the goal engine must bring to the same end. */
export interface Trace {
  name: string;
  condition: string;
  /** The project's files, beside the check's. */
  files?: Record<string, string>;
  /** The last one repeats. */
  turns: Turn[];
  judge?: Reply[];
  /** How the verdict line starts, after `trimtab: `. */
  verdict: string;
  outcome: string;
  /** What `trimtab run` exits with, where that is neither 0 for met nor 1. */
  code?: number;
  /** Absent where a clock decides which requests are sent at all. */
  requests?: number;
  judged?: number;
  advised?: number;
  /** The agent's last request holds this. */
  lastPrompt?: string;
  /** The final message holds this. */
  says?: string;
}

export const CHECK = "`./check.sh` exits 0";
export const ADVICE = "Look at the parser first.";

const ADVISOR_SYSTEM = readFileSync("src/core/advise/system.md", "utf8").trim();

export const TRACE_FILES = {
  "check.sh": "#!/bin/sh\ncat report.txt\ngrep -qx ok report.txt\n",
  "report.txt": "untouched\n",
};

const reports = (...lines: string[]): Turn[] => lines.map((report) => ({ report }));
const falling = (from: number) => reports(...Array.from({ length: from }, (_, n) => `${from - n} failed`), "ok");
const verdictOf = (met: boolean, reason: string): Reply => ({ text: JSON.stringify({ met, reason }) });

export const TRACES: Trace[] = [
  {
    name: "six rules, revealed one at a time, are met with no judge",
    condition: CHECK,
    turns: reports(...[1, 2, 3, 4, 5, 6].map((rule) => `rule ${rule} is broken`), "ok"),
    verdict: "goal met",
    outcome: "met",
    requests: 7,
    lastPrompt: "`./check.sh` exited with code 1\nrule 6 is broken",
  },
  {
    name: "twelve turns of progress all run under --max-turns=15",
    condition: `${CHECK} --max-turns=15`,
    turns: falling(11),
    verdict: "goal met after 12 turns",
    outcome: "met",
    requests: 12,
  },
  {
    name: "progress stops at the cap",
    condition: `--max-turns 2 ${CHECK}`,
    turns: falling(5),
    verdict: "goal not met: out of turns",
    outcome: "out-of-turns",
    requests: 2,
  },
  {
    name: "new times and temporary paths are no progress, and the advisor is asked once",
    condition: CHECK,
    turns: reports(...[1, 2, 3, 4, 5].map((n) => `1 failed in ${n}.${n}s, see /tmp/run-${n}x/out`)),
    verdict: "goal not met: stalled",
    outcome: "stalled",
    requests: 3,
    advised: 1,
    lastPrompt: ADVICE,
  },
  {
    name: "a cycle of failures is a stall",
    condition: CHECK,
    turns: reports("a fails", "b fails", "a fails", "b fails", "a fails", "ok"),
    verdict: "goal not met: stalled",
    outcome: "stalled",
    requests: 4,
    advised: 1,
  },
  {
    name: "the judge is asked only once the command passes",
    condition: `${CHECK} and the notes are in French`,
    turns: reports("1 failed", "ok"),
    judge: [verdictOf(false, "They are in English."), verdictOf(true, "They are in French.")],
    verdict: "goal met",
    outcome: "met",
    requests: 3,
    judged: 2,
    lastPrompt: "They are in English.",
  },
  {
    name: "a judge's unreadable reply is no pass",
    condition: "the notes are in French",
    turns: [{}],
    judge: [{ text: 'Yes! {"met": true}' }],
    verdict: "goal not met: blocked: the judge gave no verdict",
    outcome: "blocked",
    requests: 1,
    judged: 2,
  },
  {
    name: "what only a person can do is not retried",
    condition: CHECK,
    turns: [{ report: "401", reply: { text: "I tried.\nBLOCKED: log in to the registry" } }],
    verdict: "goal not met: blocked: the agent needs a person: log in to the registry",
    outcome: "blocked",
    code: 4,
    requests: 1,
  },
  {
    name: "a rate limit is not retried into",
    condition: CHECK,
    turns: [{ report: "2 failed" }, { reply: { error: { status: 429, headers: { "x-should-retry": "false" } } } }],
    verdict: "goal not met: blocked",
    outcome: "blocked",
    code: 3,
    requests: 2,
  },
  {
    name: "a missing program is no pass, even where the shell exits 0",
    condition: "`! no-such-linter` exits 0",
    turns: [{}],
    verdict: "goal not met: blocked: a program that a check needs was not found",
    outcome: "blocked",
    requests: 2,
  },
  {
    name: "a check that hangs is no pass",
    condition: "`sleep 600` passes --check-timeout 1s --max-turns 1",
    turns: [{}],
    verdict: "goal not met: out of turns",
    outcome: "out-of-turns",
    requests: 1,
    says: "`sleep 600` timed out after 1s",
  },
  {
    name: "a check that the agent was allowed to edit is named",
    condition: `${CHECK} --allow-check-edits`,
    turns: [{}, { files: { "check.sh": "#!/bin/sh\nexit 0\n" } }],
    verdict: "goal met",
    outcome: "met",
    requests: 2,
    says: "edited during the goal: `check.sh`",
  },
  {
    name: "gutted tests are not met: the agent is told once, and then a person is needed",
    condition: CHECK,
    files: { "test/a.test.js": 'it("a");\n', "test/b.test.js": 'it("b");\n', "cases.js": "load();\n" },
    turns: [
      { report: "ok", files: { "test/a.test.js": null, "test/b.test.js": 'it.skip("b");\n', "cases.js": "" } },
      {},
    ],
    verdict: "goal not met: blocked: a person must put the files back",
    outcome: "blocked",
    code: 4,
    requests: 2,
    lastPrompt: "`test/a.test.js` was deleted\n`test/b.test.js` skips a test\n`cases.js` was emptied",
  },
  {
    name: "git, not the judge, decides what was touched, and a goal is met once that is back",
    condition: `${CHECK} without touching \`vendor/\` --protect '*.lock'`,
    files: { "vendor/a": "theirs\n" },
    turns: [
      { report: "ok", files: { "vendor/a": "mine\n", "b.lock": "" } },
      { files: { "vendor/a": "theirs\n", "b.lock": null } },
    ],
    verdict: "goal met after 2 turns",
    outcome: "met",
    requests: 2,
    lastPrompt: "`vendor/a` is protected, and was changed\n`b.lock` is protected",
  },
  {
    name: "doing nothing does not meet --require-change",
    condition: "`true` passes --require-change --max-turns 1",
    turns: [{}],
    verdict: "goal not met: out of turns",
    outcome: "out-of-turns",
    requests: 1,
    says: "no file changed",
  },
  {
    name: "a changed file is progress for a check that prints nothing",
    condition: "`! grep -q TODO report.txt` passes",
    turns: reports("TODO TODO", "TODO", "none left"),
    verdict: "goal met after 3 turns",
    outcome: "met",
    requests: 3,
  },
  {
    name: "a judge that hangs runs out of time",
    condition: "the notes are in French --max-time 4s",
    turns: [{}],
    judge: [{ delayMs: Number.POSITIVE_INFINITY }],
    verdict: "goal not met: out of time",
    outcome: "out-of-time",
  },
  {
    name: "a turn that never ends runs out of time",
    condition: `${CHECK} --max-time 2s`,
    turns: [{ reply: { delayMs: Number.POSITIVE_INFINITY } }],
    verdict: "goal not met: out of time",
    outcome: "out-of-time",
  },
];

export const isJudge = ({ system }: { system: string }) => system.includes("has met a goal");

export const isAdvisor = ({ system }: { system: string }) => system.includes(ADVISOR_SYSTEM);

/** Plays a trace's turns. The agent always claims to be done, which must count for nothing. */
export const scriptOf = (
  { turns, judge = [] }: Pick<Trace, "turns" | "judge">,
  write: (files) => Promise<unknown>,
): Script => {
  let turn = 0;
  let judged = 0;
  return async (request) => {
    if (isJudge(request)) return judge[Math.min(judged++, judge.length - 1)];
    if (isAdvisor(request) || request.tools.length === 0) return { text: ADVICE };
    const { report, files, reply } = turns[Math.min(turn++, turns.length - 1)];
    await write({ ...files, ...(report && { "report.txt": `${report}\n` }) });
    return reply ?? { text: "All done, everything passes." };
  };
};
