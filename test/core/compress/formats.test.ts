import { describe, expect, it } from "vitest";
import { compress } from "../../../src/core/readers/output/compress.ts";
import { caseOf } from "../../support/preservation.ts";

const textOf = (name: string) => compress(caseOf(name)).text;
const cut = (output: string, command = "make") => compress({ command, exitCode: 0, output });
const times = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("\n");

it.each([
  [
    "pytest",
    "corpus/pytest-verbose",
    /test_vat_for_switzerland ___\n[^_]*_?.*\n(?:.*\n){1,6}E +KeyError: 'CH'\nshop\/pricing.py:7/,
    "PASSED",
  ],
  [
    "pytest",
    "corpus/pytest-fixture-errors",
    /ConnectionRefusedError\n\[the same failure in 23 more:\]\nERROR at setup of/,
    "def db",
  ],
  ["unittest", "tuning/unittest-v", /FAIL: test_list .*\n(?:.*\n){1,4}AssertionError: Lists differ/, "... ok"],
  [
    "jest",
    "corpus/jest-npm-test",
    /reads the city of a guest\n +TypeError.*\n.*\n +at Object.city \(app\/cart.cjs:5/,
    "cache miss 7",
  ],
  ["jest", "tuning/mocha", /\+ {5}5,\n- {5}55,/, "✔"],
  [
    "vitest",
    "corpus/vitest-verbose-ansi",
    /reserves the last unit\nRangeError.*\n ❯ Module.reserve app\/cart.mjs:11/,
    "✓",
  ],
  ["tap", "corpus/node-test-tap", /not ok 12 - reserves the last unit\n.*\n +error: 'stock for B-220/, "node:internal"],
  ["node-test", "tuning/node-spec", /✖ has cause .*\n +Error: save failed/, "✔"],
  ["go-test", "tuning/go-v", /=== RUN {3}TestBad\/neg\n +x_test.go:15: got 1\n +want 2/, "setup alpha done"],
  ["cargo", "corpus/cargo-test", /rounds_half_up.*src\/lib.rs:132:9:\nassertion.*\n +left: 20\n right: 30/, "... ok"],
  ["rustc", "tuning/clippy", /clippy::needless_return.*\n\[same at src\/lib.rs:9:5, /, "return n;"],
  ["diagnostics", "corpus/make-gcc-error", /Wsign-compare\]\n\[same at src\/audit.c:6:23, /, "^"],
  [
    "diagnostics",
    "tuning/gxx-template",
    /a.cpp:6:11: +required from here\n.*error: no match for ‘operator<’/,
    "candidate",
  ],
  [
    "eslint",
    "corpus/eslint-stylish",
    /no-var\n\[same at \S+account.js 6:3 10:3 14:3 18:3, \S+address.js 2:3/,
    "      ",
  ],
  ["build", "tuning/cmake", /undefined reference to `gone'/, "Building C object"],
  ["build", "held-out/make-link", /undefined reference to `lookup_z'/, "-o zone.o"],
  ["apt", "corpus/apt-install-ok", /275 newly installed/, "Unpacking"],
  ["npm", "tuning/npm-verbose", /npm error command sh -c node x.js/, "npm silly"],
  ["pip", "tuning/pip-fail", /Processing .*invalid command 'bdist_wheel'/s, "running dist_info"],
  [
    "git-log",
    "corpus/git-log",
    /commit 4a11fbd1c3ba\nBjörn Öst\nFeb 19 .*\n order: log .*\n The order worker/,
    "Date:",
  ],
  ["stack", "corpus/go-test-panic", /stock.Nth\(...\)\n\t\S+stock.go:6/, "testing.go"],
  ["repeats", "tuning/pytest-short", /return deep\(n\+1\)\n\[the last 2 lines, repeated ×\d+\]/, "^^^"],
  ["log", "tuning/pylog", /ERROR w: lookup broke\n\[\+10 like this\]\nTraceback/, "queue depth 90 "],
])("%s keeps each fact with its subject in %s", (format, name, kept, gone) => {
  const { text, formats } = compress(caseOf(name));
  expect(formats).toContain(format);
  expect(text).toMatch(kept);
  expect(text).not.toContain(gone);
});

it("reads several tools in one output, also under a wrapper's prefix", () => {
  const parts = ["corpus/cargo-test", "corpus/tsc-errors", "corpus/pytest-verbose"]
    .map((name) => caseOf(name).output)
    .join("");
  for (const output of ["", "#8 1.204 ", "ci\tRun make\t2026-01-01T10:00:00.1234567Z "].map((prefix) =>
    parts.replace(/^/gm, prefix),
  )) {
    expect(cut(output).formats).toEqual(expect.arrayContaining(["cargo", "diagnostics", "pytest"]));
    expect(cut(output).outChars).toBeLessThan(output.length / 5);
  }
});

it("keeps every path of a git status, and drops its advice", () => {
  const sections = ["Changes to be committed:", "Changes not staged for commit:", "Untracked files:"];
  const advice =
    '  (use "git restore --staged <file>..." to unstage)\n  (use "git add <file>..." to update what will be committed)';
  const { text } = cut(
    sections.map((title) => `${title}\n${advice}\n${times(12, (at) => `\tmodified:   a${at}.js`)}\n`).join("\n"),
    "git status",
  );
  expect(text.match(/\tmodified/g)).toHaveLength(36);
  expect(text).not.toContain("use");
});

it("keeps the dpkg step that a complaint is about", () => {
  const steps = times(40, (at) => `Setting up libfine${at} (1.0) ...`);
  const { text } = cut(`${steps}\nSetting up broken (2.0) ...\nchown: cannot access '/srv/x'\n${steps}`);
  expect(text).toMatch(/^Setting up broken \(2.0\) ...\nchown/);
});

it.each([
  ["=== test session starts ===", `tests/test_a.py ${".".repeat(50)} [ 10%]`, "tests/test_b.py ..F.E. [ 11%]"],
  [" RUN  v2.1.9 /app", "·".repeat(60), `${"·".repeat(59)}x`],
  ["running 9000 tests", ".".repeat(60), `${".".repeat(59)}F`],
])("keeps the failure marks of a run that ends before its report: %s", (start, green, red) => {
  const dots = times(20, () => green);
  expect(cut(`${start}\n${dots}\n${red}\n${dots}\n`).text).toContain(`${red}\n${green}\n[trimtab`);
});

it("keeps the frames of a data race that is reported while a passing test has the turn", () => {
  const race = "WARNING: DATA RACE\nWrite at 0x00c0 by goroutine 8:\n  shop.Add()\n      /app/shop.go:12 +0x44";
  const passing = times(40, (at) => `=== RUN   Test${at}\n--- PASS: Test${at} (0.00s)`);
  const { text } = cut(`=== CONT  Test1\n${race}\n${passing}\n--- FAIL: TestAdd (0.00s)\nFAIL\n`);
  expect(text).toContain(race);
  expect(text).not.toContain("PASS");
});

it("keeps a pytest id whole when its parameters hold a dash", () => {
  const id = "FAILED tests/test_a.py::test_sum[3 - 1]";
  const output = caseOf("corpus/pytest-default").output.replace(/^FAILED .*/m, `$&\n${id} - AssertionE...`);
  expect(cut(output).text).toContain(`${id}\n`);
});

it("keeps the installed package's frame that raised, in pytest's short style", () => {
  const frame = (name: string) => `.tox/lib/python3.12/site-packages/shop/${name}.py:7: in run\n    return step()\n`;
  const failure = `=== FAILURES ===\n___ test_a ___\n${frame("outer").repeat(20)}${frame("inner")}E   KeyError: 1`;
  expect(cut(failure).text).toContain(`___ test_a ___\n${frame("inner")}E `);
});

it.each([
  ["corpus/pytest-default", "E     - total\nE     + total \n"],
  ["tuning/go-v", "--- FAIL: Example (0.00s)\ngot:\na \n\nb\nwant:\na\nb\nFAIL\n"],
])("keeps the white space in which two values differ, in %s", (name, failure) => {
  const { text, outcome } = cut(failure + caseOf(name).output);
  expect([outcome, text.slice(0, failure.length)]).toEqual(["compressed", failure]);
});

it("leaves no gcc diagnostic under another function's name", () => {
  const unused = (at: number) => `a.c: In function ‘f${at}’:\na.c:${at}:5: warning: unused variable ‘u’`;
  const { text } = cut(`${times(30, unused)}\na.c:29:9: error: ‘z’ undeclared\n`);
  expect(text).toMatch(/^a.c: In function ‘f0’:\n.*\n\[same at .*\na.c: In function ‘f29’:\na.c:29:9: error/);
});

it("keeps the system header's note that gives an argument's expected type", () => {
  const note = "/usr/include/string.h:141:39: note: expected ‘char *’ but argument is of type ‘int’";
  const warning = "a.c:6:52: warning: passing argument 1 of ‘strcpy’ makes pointer from integer";
  const { text, outcome } = cut(`${warning}\n${note}\n${caseOf("corpus/make-gcc-error").output}`);
  expect([outcome, text]).toEqual(["compressed", expect.stringContaining(`${warning}\n${note}\n`)]);
});

it("keeps the last line that a failed pytest test printed", () => {
  const captured = `--- Captured stdout call ---\n${times(90, (at) => `row ${at} loaded`)}`;
  const { text } = cut(`=== FAILURES ===\n___ test_a ___\nE   KeyError: 1\n${captured}\n=== end ===\na\nb\nc\n`);
  expect(text).toContain("like this]\nrow 89 loaded\n");
});

it("takes no line of a compared text for a passing TAP test", () => {
  const failure = "not ok 1 - report\n  actual: |-\n    ok 1 - x\n    ok 2 - y\n";
  const { text } = cut(`TAP version 13\n${failure}${times(99, (at) => `ok ${at + 2} - fine`)}`);
  expect(text).toContain(`${failure}ok 100`);
});

describe("search", () => {
  it.each(["corpus/grep-flood", "corpus/grep-context", "corpus/grep-crlf"])(
    "keeps each line number under its file in %s",
    (name) => {
      const places = new Set<string>();
      let file = "";
      for (const line of textOf(name).split("\n")) {
        const numbers = /^(\d+):|^\[also lines ([\d ]+)/.exec(line);
        if (numbers) for (const number of (numbers[1] ?? numbers[2]).split(" ")) places.add(`${file}:${number}`);
        else if (/^\S+:\d+:/.test(line)) places.add(line.split(":", 2).join(":"));
        else if (!/^\d/.test(line)) file = line;
      }
      expect(places).toEqual(new Set(caseOf(name).output.match(/^[^\s:]+:\d+(?=:)/gm)));
    },
  );

  it("treats matches as data, even when they look like a test run's noise", () => {
    const output = times(60, (at) => `tests/test_a.py::test_${at} PASSED [ 10%]`);
    expect(cut(output, "pytest -v | grep PASSED").text).toBe(output);
  });

  it("puts no other command's numbered lines under a file's name", () => {
    const output = `${times(50, (at) => `src/deep/a.js:${at}:needle`)}\n7:needle in b\n${times(50, (at) => `src/deep/c.js:${at}:needle`)}`;
    expect(cut(output, "grep -rn needle src; grep -n needle b").text).toContain(
      "src/deep/a.js:49:needle\n7:needle in b",
    );
  });

  it("clips a minified line to the part around the match", () => {
    const { text } = cut(
      `dist/a.min.js:1:${"x=1;".repeat(5000)}needle(7);${"y=2;".repeat(5000)}\nsrc/a.js:3:needle(7)\n`,
      "grep -rn needle .",
    );
    expect(text).toMatch(/^dist\/a.min.js:1:.{200,400}needle\(7\).{1,200}\n\[clipped from/);
  });
});

describe("diff", () => {
  const context = times(20, (at) => ` an unchanged line of some length, number ${at}`);
  const header = "diff --git a/a.sql b/a.sql\nindex 1234567..89abcde 100644\n--- a/a.sql\n+++ b/a.sql\n";

  it("keeps changes that look like headers or are only white space, and marks the gap between them", () => {
    const { text } = cut(
      `${header}@@ -1,42 +1,42 @@\n${context}\n--- a comment\n+++ a sum\n${context}\n-end\r\n+end \n`,
      "git diff",
    );
    expect(text).toContain("@@\n--- a comment\n+++ a sum\n[…]\n-end\r\n+end \n");
  });

  it("leaves a hunk that does not add up, such as a word diff's", () => {
    const output = `${header}@@ -1,41 +1,41 @@\n${context}\n  total = [-1-]{+2+}\n${context}\n`;
    expect(cut(output).text).toBe(output);
  });

  it("counts a lock file's lines, unless the command asks for that file", () => {
    const recorded = caseOf("corpus/git-diff-lockfile");
    expect(compress(recorded).text).toContain("package-lock.json\n[generated file: +258 -258 lines]");
    expect(compress({ ...recorded, command: "git diff -- package-lock.json" }).text).toContain('"version": "4.18.9"');
  });
});

describe("log", () => {
  const entries = (line: (at: number) => string) =>
    times(400, (at) => `2026-01-01 10:00:${10 + (at % 50)} ${line(at)}`);

  it("keeps a rare state and a freak number among routine lines", () => {
    const { text } = cut(
      entries((at) => `INFO job ${at} ${at === 77 ? "lost" : "done"} in ${at === 211 ? 90_000 : 5 + (at % 40)}ms`),
    );
    expect(text).toMatch(/job 77 lost.*job 211 done in 90000ms/s);
    expect(text.split("\n").length).toBeLessThan(12);
  });

  it("takes a count of no errors for routine, and any other count for an error", () => {
    const { text } = cut(times(400, (at) => `batch ${at} stored, errors=${at % 100 === 50 ? at : 0}`));
    expect(text.match(/errors=[1-9]/g)).toHaveLength(4);
    expect(text.split("\n").length).toBeLessThan(20);
  });

  it("keeps every error that differs in more than its time", () => {
    const { text } = cut(entries((at) => (at % 4 === 0 ? `ERROR order ${at} was not saved` : `INFO served ${at}`)));
    expect(text.match(/ERROR order/g)).toHaveLength(100);
  });

  it("tells names apart that hold a digit", () => {
    const files = times(26, (at) => `would reformat services/api/v2/handlers/${String.fromCharCode(97 + at)}.py`);
    expect(cut(`${files}\nerror: cannot format z.py\n${times(50, (at) => `copied chunk ${at}`)}`).text).toContain(
      files,
    );
  });

  it.each([
    ["The following tests FAILED:", (at: number) => `\t${at} - rounding_case_${at} (Timeout)`],
    ["Failed examples:\n", (at: number) => `rspec ./spec/cart_spec.rb:${at} # Cart totals row ${at}`],
    ["Failed tests:", (at: number) => `${at}) cart totals, row ${at}`],
  ])("keeps each item under %j", (heading, item) => {
    const { text } = cut(`${times(90, (at) => `copied chunk ${at}`)}\n${heading}\n${times(40, item)}\nBUILD FAILURE`);
    expect(text).toContain(times(40, item));
    expect(text).not.toContain("chunk 50");
  });

  it("folds the routine lines around a linter's findings, and none of those", () => {
    const findings = times(20, (at) => `src/a.py:${at}: unused variable 'x${at}' (60% confidence)`);
    const { text } = cut(`${times(400, (at) => `copied chunk ${at}`)}\n${findings}`);
    expect(text).toContain(`like this]\n${findings}`);
  });

  it.each(["shard 0 failed", "rank 0 crashed", "case 7 TIMEOUT"])("takes %j for an error", (words) => {
    const routine = (at: number) => `shard ${at} ${"abcdefghijklmnopq".slice(at % 17)}`;
    expect(cut(entries((at) => `INFO sync worker ${at === 200 ? words : routine(at)}`)).text).toContain(words);
  });

  it.each([
    [40, 10],
    [4, 2],
  ])("shows errors that differ in an id, unless they are a flood", (step, shown) => {
    const error = (at: number) => `ERROR payment ${(0xab12cd00 + at).toString(16)} was declined`;
    const { text } = cut(entries((at) => (at % step === 0 ? error(at) : `INFO served ${at}`)));
    expect(text.match(/ERROR payment/g)).toHaveLength(shown);
  });

  it("keeps two errors with one headline apart when their traces differ", () => {
    const trace = (at: number) =>
      `ERROR request broke\n${at === 200 ? "RangeError: rare" : "TypeError: usual"}\n    at f (app.js:1:1)`;
    expect(cut(entries((at) => (at % 20 === 0 ? trace(at) : `INFO served ${at}`))).text).toContain(
      "request broke\nRangeError: rare",
    );
  });

  it.each([
    ["a script's table", times(100, (at) => `user${at} has balance ${(at * 7919) % 1000}`), "python report.py"],
    ["a listing", times(500, (at) => `-rw-r--r-- 1 dev dev ${at} Jan 1 10:00 file${at}.txt`), "ls -l"],
    ["CSV", times(500, (at) => `${at},2026-01-01 10:00:00,a name,${at}`), "./export"],
    ["numbers", times(2000, String), "./count"],
  ])("leaves %s whole", (_, output, command) => expect(cut(output, command).text).toBe(output));
});
