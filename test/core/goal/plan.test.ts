import { describe, expect, it } from "@effect/vitest";
import * as Either from "effect/Either";
import * as FastCheck from "effect/FastCheck";
import { checksOf, commandsIn, planOf } from "../../../src/core/goal/plan.ts";
import { planLinesOf } from "../../../src/core/goal/wording.ts";

/** `‹x›` stands for a code span, to keep the tables readable. */
const typed = (text: string) => text.replace(/[‹›]/g, "`");
const read = (condition: string) => {
  const checks = checksOf(typed(condition));
  return { run: commandsIn({ checks }), claim: checks.find((check) => check.kind === "judge")?.claim };
};
const plan = (condition: string) => Either.getOrThrow(planOf(typed(condition)));
const refusal = (condition: string) => Either.getOrThrow(Either.flip(planOf(typed(condition))));

describe("checksOf", () => {
  it.for([
    "‹npm test›",
    "‹npm test›.",
    "‹npm test› passes",
    "‹npm test› PASSES!",
    "``npm test`` passes",
    "```npm test``` passes",
    "\uFEFF‹npm test›\u00A0exits 0\r\n",
    "“‹npm test›” passes",
    "**‹npm test›** must pass",
    "‹$ npm test› succeeds",
    "‹npm test› exits with code 0",
    "‹npm test› should exit with a zero exit code",
    "‹npm test› returns exit status 0",
    "‹npm test› returns 0",
    "‹npm test› has exit code 0",
    "‹npm test› exits 0 with no failures",
    "‹npm test› passes (exit 0)",
    "‹npm test› is green",
    "‹npm test› is all green again",
    "‹npm test› goes green",
    "‹npm test› runs clean",
    "‹npm test› runs without errors",
    "‹npm test› reports no failures",
    "‹npm test› no longer fails",
    "‹npm test› doesn’t fail",
    "‹npm test› needs to be passing",
    "‹npm test› works",
    "‹npm test› passes 100%",
    "‹npm test› passes w/o errors",
    "‹npm test› passes with 0 failed tests",
    "‹npm test› terminates successfully",
    "make sure ‹npm test› doesnt fail",
    "the code passes ‹npm test›",
    "the ‹npm test› command succeeds",
    "the command ‹npm test› exits zero",
    "the ‹npm test› suite is green",
    "running ‹npm test› succeeds",
    "get ‹npm test› to pass",
    "Please get ‹npm test› passing, thanks",
    "make ‹npm test› green",
    "Make sure that ‹npm test› still passes.",
    "I want ‹npm test› to pass",
    "until ‹npm test› passes",
    "don’t stop until ‹npm test› passes",
    "keep going until ‹npm test› is green",
    "fix the failing tests so that ‹npm test› passes",
    "fix ‹npm test›",
    "run ‹npm test› until it passes",
    "run ‹npm test› and make sure it's green",
    "Done when ‹npm test› exits 0",
    "Goal: ‹npm test› passes",
    "all tests pass (‹npm test›)",
    "tests pass: ‹npm test›",
    "the tests pass with ‹npm test›",
    "all tests in ‹npm test› pass",
    "no errors from ‹npm test›",
    "pass ‹npm test›",
    "Run ‹npm test›. It must pass.",
    "a passing ‹npm test›",
    "when done, ‹npm test› isn't failing",
    "‹npm test› (all 40 tests) passes",
    "can you get ‹npm test› to pass?",
    "the unit tests (‹npm test›) pass",
    "run ‹npm test› and fix any failures",
    "‹npm test› must pass before you finish ✅",
    "this must pass:\r\n```sh\r\nnpm test\r\n```",
  ])("reads one command and nothing else in %j", (condition) => {
    expect(read(condition)).toEqual({ run: ["npm test"], claim: undefined });
  });

  it.for([
    "‹a› and ‹b› both exit 0",
    "both ‹a› and ‹b› pass",
    "‹a›, ‹b› all succeed",
    "each of ‹a› and ‹b› exits 0",
    "‹a› & ‹b› are green",
    "‹a› && ‹b› pass",
    "‹a› passes and ‹b› is clean",
    "‹a› passes; ‹b› passes too",
    "‹a› passes and so does ‹b›",
    "‹a› passes, as does ‹b›",
    "get ‹a› and ‹b› to pass",
    "‹a› is passing and ‹b› too",
    "‹a› and ‹b›",
    "both of ‹a› and ‹b› pass",
    "‹a› passes, and ‹b› does too",
    "‹a› and ‹b› are green at the same time",
    "All of these must pass: ‹a›, ‹b›",
    "the following commands exit 0:\r\n- ‹a›\r\n- ‹b›\r\n",
    "1. ‹a› passes\n2. ‹b› exits 0",
    "- [ ] ‹a› passes\n- [ ] ‹b› passes",
    "Done when:\n  * ‹a› passes\n  * ‹b› passes",
    "‹a› passes, ‹b› passes and ‹a› is green",
  ])("reads two commands and nothing else in %j", (condition) => {
    expect(read(condition)).toEqual({ run: ["a", "b"], claim: undefined });
  });

  it.for([
    [
      "make sure ‹npm test› is green and the README mentions ‹--dry-run›",
      "npm test",
      "the README mentions ‹--dry-run›",
    ],
    ["get ‹cargo test› to pass without touching ‹tests/›", "cargo test", "without touching ‹tests/›"],
    ["the README mentions ‹rm -rf build› and ‹make› passes", "make", "the README mentions ‹rm -rf build›"],
    ["‹pytest -q› passes and ‹CHANGELOG.md› has an entry", "pytest -q", "‹CHANGELOG.md› has an entry"],
    ["port the parser to Rust so that ‹cargo test› passes", "cargo test", "port the parser to Rust"],
    ["all tests pass and ‹npm run lint› is clean", "npm run lint", "all tests pass"],
    ["Don't edit the tests. ‹go test ./...› must pass.", "go test ./...", "Don't edit the tests"],
    ["without editing tests get ‹npm test› to pass", "npm test", "without editing tests"],
    ["add a --json flag, verify with ‹./check.sh›", "./check.sh", "add a --json flag"],
    ["- ‹npm test›\n- ‹README.md› is up to date", "npm test", "‹README.md› is up to date"],
    ["‹npm test› passes but never run ‹npm publish›", "npm test", "never run ‹npm publish›"],
    ["‹npm test› passes and 文档已更新", "npm test", "文档已更新"],
    ["‹npm test› passes even when offline", "npm test", "even when offline"],
    ["the feature is done when ‹npm test› passes", "npm test", "the feature is"],
    ["fix the example that prints twice so that ‹npm test› passes", "npm test", "fix the example that prints twice"],
    ["‹cargo clippy› reports no warnings", "cargo clippy", "‹cargo clippy› reports no warnings"],
    ["‹npm test› passes 3 times in a row", "npm test", "3 times in a row"],
  ])("runs the command and leaves the rest to the judge in %j", ([condition, command, claim]) => {
    expect(read(condition)).toEqual({ run: [command], claim: typed(claim) });
  });

  it.for([
    "make tests pass",
    "npm test passes",
    "“npm test” passes",
    "‹README.md›",
    "‹README.md› is clean",
    "‹src/› is clean",
    "‹--dry-run› works",
    "‹login› works",
    "‹test_login› passes",
    "‹tests/test_api.py› passes",
    "‹parse()› returns 0",
    "‹count› returns 0 for an empty list",
    "‹render› passes the theme to its children",
    "‹Save changes› is green",
    "the ‹deploy› job is green",
    "the ‹reboot› button is green",
    "the button labelled ‹shutdown now› is green",
    "the banner shows ‹All tests pass›",
    "the README says ‹npm publish› succeeds",
    "the README says that ‹a› passes and ‹b› passes",
    'the docs contain "first, ‹make deploy› must pass"',
    "document how to get ‹make deploy› to pass",
    "explain why ‹rm -rf data› succeeds",
    "don't make ‹make deploy› pass",
    "never run ‹make deploy›",
    "run ‹make deploy›",
    "Never run ‹make deploy›. The tests must pass.",
    "Document ‹make deploy›. It must pass.",
    "‹make deploy› must not pass",
    "‹make deploy› fails",
    "‹make deploy› exits 1",
    "‹make deploy› exits 0.5 s later",
    "‹make deploy› never succeeds",
    "‹make deploy› succeeds only for admins",
    "if ‹make deploy› passes, tell me",
    "if the tag exists and ‹make deploy› passes, tell me",
    "‹a› or ‹b› passes",
    "‹a› passes or ‹b› passes",
    "remove these from the docs:\n- ‹rm -rf /tmp/x›\n- ‹git push -f›",
    "the README lists:\n- ‹npm publish› succeeds",
    "the help mentions ‹git reset --hard›, ‹git clean -fd›",
    "pass ‹git push› to the scheduler",
    "the code passes ‹git push› to the scheduler",
    "the tests pass without ‹npm install›",
    "an open ` tick and ‹npm test› passes",
  ])("runs nothing for %j", (condition) => {
    expect(read(condition)).toEqual({ run: [], claim: typed(condition) });
  });

  it.for([
    ["``test `cat n` = 3`` passes", "test `cat n` = 3"],
    ["‹grep -q “a b” out.txt› passes", 'grep -q "a b" out.txt'],
    [`‹grep -q "it’s" out.txt› passes`, `grep -q "it’s" out.txt`],
    ["‹CI=1 npm test -- --max-turns 3› passes", "CI=1 npm test -- --max-turns 3"],
    ["‹[ -f done ]› succeeds", "[ -f done ]"],
    ["‹(cd web && npm test)› passes", "(cd web && npm test)"],
    ["‹run_checks› exits 0", "run_checks"],
    ["‹scripts/verify.py› passes", "scripts/verify.py"],
    ['‹"./my checks.sh"› passes', '"./my checks.sh"'],
    ["‹Rscript check.R› passes", "Rscript check.R"],
    ["```\nnpm ci\nnpm test\n```\nmust pass", "npm ci\nnpm test"],
  ])("keeps the command of %j", ([condition, command]) => {
    expect(plan(condition).checks).toEqual([{ kind: "run", command }]);
  });

  const command = FastCheck.tuple(
    FastCheck.constantFrom("npm", "./check.sh", "cargo", "make", "pytest"),
    FastCheck.array(FastCheck.stringMatching(/^[\w./=-]{1,10}$/), { maxLength: 4 }),
  ).map(([program, args]) => [program, ...args].join(" "));
  const commands = FastCheck.uniqueArray(command, { minLength: 1, maxLength: 4 });
  const words = FastCheck.array(
    FastCheck.constantFrom(
      ..."make sure npm test passes exits 0 and both all green rm -rf . , \n $(id) ; ./x.sh".split(" "),
    ),
  ).map((all) => all.join(" "));

  it.prop(
    "connecting words, case and line ends never add a judge check",
    [
      commands,
      FastCheck.constantFrom("", "make sure ", "get ", "ensure that ", "until ", "please make "),
      FastCheck.constantFrom(" and ", ", ", ", and ", " & ", "\r\n"),
      FastCheck.constantFrom("pass", "both exit 0", "all succeed", "are green", "to pass", "each exits with code 0"),
      FastCheck.constantFrom("`", "``"),
      FastCheck.boolean(),
    ],
    ([run, leadIn, joint, verdict, ticks, isUpper]) => {
      const said = (text: string) => (isUpper ? text.toUpperCase() : text);
      const condition = `${said(leadIn)}${run.map((it) => ticks + it + ticks).join(said(joint))} ${said(verdict)}`;
      expect(checksOf(condition)).toEqual(run.map((it) => ({ kind: "run", command: it })));
    },
  );

  it.prop("prose never reaches a shell", [FastCheck.oneof(words, FastCheck.fullUnicodeString())], ([prose]) => {
    expect(commandsIn({ checks: checksOf(prose.replaceAll("`", "")) })).toEqual([]);
  });

  it.prop(
    "a span that is only mentioned never reaches a shell, and is never lost",
    [
      command,
      command,
      FastCheck.constantFrom("the README mentions", "the UI shows", "nobody runs", "remove"),
      FastCheck.boolean(),
    ],
    ([run, other, mention, isFirst]) => {
      const clauses = [`‹${run}› passes`, `${mention} ‹${other} x›`];
      expect(read((isFirst ? clauses : clauses.toReversed()).join(" and "))).toEqual({
        run: [run],
        claim: typed(clauses[1]),
      });
    },
  );

  it.prop(
    "every command is a span of the condition, whatever surrounds it",
    [FastCheck.array(FastCheck.tuple(words, command))],
    ([parts]) => {
      const { run } = read(parts.map(([prose, code]) => `${prose} ‹${code}› `).join(""));
      expect(parts.map(([, code]) => code)).toEqual(expect.arrayContaining([...run]));
    },
  );
});

describe("planOf", () => {
  it.for([
    ["‹a› passes", { maxTurns: 10 }],
    ["‹a› passes --max-turns 15", { maxTurns: 15 }],
    ["‹a› passes, or stop after 20 turns.", { maxTurns: 20 }],
    ["--MAX-TURNS=3 ‹a› passes", { maxTurns: 3 }],
    ["‹a› passes (—max-turns 4).", { maxTurns: 4 }],
    ["‹a› passes, --max-time 1h30m --max-cost-usd=$2.50.", { maxTimeMs: 5_400_000, maxCostUsd: 2.5 }],
    ["‹a› passes --max-time 10 minutes --check-timeout=“45”", { maxTimeMs: 600_000, checkTimeoutMs: 45_000 }],
  ] as const)("takes the options out of %j", ([condition, limits]) => {
    expect(plan(condition)).toMatchObject({ limits, checks: [{ kind: "run", command: "a" }] });
  });

  it.for([
    ...["0", "-1", "2.5", "ten", "1e3", "1001", ""].map((value) => [
      `‹a› passes --max-turns ${value}`,
      "--max-turns takes",
    ]),
    ...["0", "soon", "5x", "-5m", "999h", "5 days"].map((value) => [
      `‹a› passes --max-time=${value}`,
      "--max-time takes",
    ]),
    ["‹a› passes --max-cost-usd free", '"free"'],
    ["‹a› passes --max-turn 5", "--max-turn is not an option"],
    ["‹a› passes --max-turns 5 --max-turns 6", "twice"],
    ["--max-turns 5", "needs a condition"],
    ["…", "needs a condition"],
    ["`npm test passes", "backtick is never closed"],
    ["‹npm test &› passes", "background"],
    ["x".repeat(10_001), "the limit is 10000"],
  ])("refuses %j", ([condition, why]) => {
    expect(refusal(condition)).toContain(why);
  });

  it("runs a command that is given as one, with no prose to read", () => {
    const { checks } = Either.getOrThrow(planOf("", { commands: ["echo `date` or else"] }));
    expect(checks).toEqual([{ kind: "run", command: "echo `date` or else" }]);
  });

  it("says how to have a command run when the plan has none", () => {
    expect(planLinesOf(plan("“cargo test” passes")).at(-1)).toContain("`cargo test` passes");
  });

  it.prop(
    "gives checks or a reason for any text",
    [FastCheck.string({ unit: FastCheck.constantFrom(..."`\n -=a1&.") })],
    ([text]) => {
      expect(
        Either.match(planOf(text), { onLeft: (why) => why.length, onRight: ({ checks }) => checks.length }),
      ).toBeGreaterThan(0);
    },
  );
});
