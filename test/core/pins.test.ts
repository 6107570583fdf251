import { it } from "@effect/vitest";
import * as FastCheck from "effect/FastCheck";
import { describe, expect } from "vitest";
import { pinsOf } from "../../src/core/readers/request/pins.ts";

const rulesOf = (text: string) => pinsOf(text).flatMap((pin) => (pin.kind === "rule" ? [pin.text] : []));

describe("constraints", () => {
  it.each([
    ["Never edit anything under db/seeds. Now add a users endpoint.", ["Never edit anything under db/seeds"]],
    [
      "Fix the retry bug, don’t change the public API, and never log tokens",
      ["don’t change the public API", "never log tokens"],
    ],
    ["fix the login bug dont touch the schema", ["dont touch the schema"]],
    ["dont touch the tests just fix the code", ["dont touch the tests"]],
    ["DO NOT PUSH TO MAIN!!!", ["DO NOT PUSH TO MAIN"]],
    ["If the tests fail, don't commit.", ["If the tests fail, don't commit"]],
    ["Don't edit, delete or rename migrations", ["Don't edit, delete or rename migrations"]],
    ["don't use npm, use pnpm", ["don't use npm, use pnpm"]],
    ["Use port 5433, not 5432, and reseed the tables", ["Use port 5433, not 5432"]],
    ["Refactor the parser (don't change its exports) and add docs.", ["don't change its exports"]],
    ["tests and lint must pass", ["tests and lint must pass"]],
    ["From now on, write commit messages in French.", ["From now on, write commit messages in French"]],
    ["Error handling: never swallow exceptions", ["never swallow exceptions"]],
    ["Never call process.exit();", ["Never call process.exit()"]],
    ["# never edit db/seeds", ["never edit db/seeds"]],
    [
      "# Task\nAdd a page\n\n## Why\nUsers asked\n\n## Limits\nNever edit db/seeds\n\n## Files\napp.ts\n\n## Notes\nNone",
      ["Never edit db/seeds"],
    ],
    [
      "Files: a.ts b.ts\nNever edit db/seeds\nTimeout: 30s\nRetries: 3\nPort: 8443\nTicket: OPS-12",
      ["Never edit db/seeds"],
    ],
    ["vendor/ is generated, don’t edit it", ["vendor/ is generated, don’t edit it"]],
    ["Add a page. The seeds are shared. Please leave them alone.", ["The seeds are shared. Please leave them alone"]],
    ["Fix the login but don't commit it", ["don't commit it"]],
    ["1) never edit db/seeds 2) always run tests 3) add a page", ["never edit db/seeds", "always run tests"]],
    ["never use the old port (it was 2) again", ["never use the old port (it was 2) again"]],
    ["you are not to modify anything in vendor/", ["you are not to modify anything in vendor/"]],
    ["Use British spelling in all docs", ["Use British spelling in all docs"]],
    ["[OPS-12] Never edit db/seeds", ["Never edit db/seeds"]],
    ["$ npm test\nFAIL a.test.ts\nplease fix, don't edit the tests", ["don't edit the tests"]],
    ["at no point should you edit prod.yaml", ["at no point should you edit prod.yaml"]],
    ["Rule: all dates are UTC", ["all dates are UTC"]],
    ["Constraints:\r\n- tabs for indentation\r\n- no floats\r\n\r\nadd a page", ["tabs for indentation", "no floats"]],
    ["Do not touch:\n- vendor/\n- dist/\nadd a page", ["Do not touch:\n- vendor/\n- dist/"]],
    ["Do not touch:\nvendor/\ndist/\nadd a page", ["Do not touch:\nvendor/\ndist/"]],
    ["never edit anything under\ndb/seeds", ["never edit anything under\ndb/seeds"]],
    ["\uFEFF<rules>Always run the linter</rules>", ["Always run the linter"]],
    ["arregla el login pero no toques la base de datos", ["no toques la base de datos"]],
    ["修复登录超时，不要改数据库结构", ["不要改数据库结构"]],
  ])("are found in the words of %j", (text, rules) => {
    expect(rulesOf(text)).toEqual(rules);
  });

  it.each([
    "it never returns and I don't know why",
    "the tests dont run on ci",
    "the jobs start and never finish",
    "the dropdown always shows the first option",
    "Users can't change their password",
    "it must be the cache",
    "Don't you think we could cache this?",
    "don't we already cache this?",
    "no tests cover this path",
    "no errors are shown and nothing happens",
    "the form submits without validating the email",
    "I keep getting a 500",
    "why should I never use eval?",
    "the docs say you should never mutate state",
    'the error says "do not call this twice"',
    'Add a "Never ask again" checkbox',
    "Add these lint rules:\n- eqeqeq\n- curly braces",
    "these tests don't pass:\n- login flow\n- signup flow",
    "Never mind, go back to the old version",
  ])("are not seen in the description %j", (text) => {
    expect(rulesOf(text)).toEqual([]);
  });

  it.each([
    "```\nNever call this twice\n```",
    "<pasted_content id=1>\nNever call this twice\n</pasted_content>",
    "<trimtab-goal>Never call this twice</trimtab-goal>",
    "[main] WARN Never call this twice",
    "> Never call this twice",
    "2026-03-04 11:02:19 WARN Never call this twice",
    "here is the log:\nNever call this twice",
    "a.o 12 ok\nb.o 31 ok\nc.o 7 ok\nNever call this twice\nd.o 9 ok\n\n  e.o 4 ^~~~",
    "# Reads the rows; keep the blank lines.\ndef rows(lines):\n    return lines",
    '# If not interactive, don\'t do anything\n[ -z "$PS1" ] && return',
    "# The lock must be held by the caller, and\n# is never released here",
    'def free(lock):\n    """Frees it.\n\n    Never call this twice.\n    """',
    'the end of a docstring\n"""\nimport re',
    "/**\n * Frees it.\n * ```ts\n * free(lock)",
    "$ ./check\nNever call this twice",
    "Error: no such lock\nNever call this twice\n    at main (a.js:1:1)",
  ])("come from the typed line and not from the paste %j", (paste) => {
    expect(rulesOf(`${paste}\n\nfix it but never push to main`)).toEqual(["never push to main"]);
  });

  it("end where a paste in the same line begins", () => {
    expect(rulesOf("never push <pasted_content>a long log</pasted_content> thanks")).toEqual(["never push"]);
  });
});

it.each([
  ["run npm test -- --bail and fix what fails", "command", "npm test -- --bail"],
  ["`./scripts/reset.sh --hard` hangs", "command", "./scripts/reset.sh --hard"],
  ["do this:\n```sh\nterraform plan\n```", "command", "terraform plan"],
  ["add --max-warnings=0.", "flag", "--max-warnings=0"],
  ["it fails at (src/auth.py:88).", "path", "src/auth.py:88"],
  ["修复src/auth.ts的问题", "path", "src/auth.ts"],
  ["make loadUser() async", "symbol", "loadUser()"],
  ["index the orders table", "symbol", "orders"],
  ["fix tests/a.py::TestUsers::test_create[admin]", "test", "tests/a.py::TestUsers::test_create[admin]"],
  ["the test ‘renders empty state’ is flaky", "test", "renders empty state"],
  ["raise the timeout from 10s to 30s", "value", "timeout from 10s to 30s"],
  ["set the log level to debug", "value", "log level to debug"],
])("finds in %j the %s %j", (text, kind, pin) => {
  expect(pinsOf(text)).toContainEqual({ kind, text: pin });
});

it("finds no pin in plain prose", () => {
  expect(pinsOf("Please make the built-in search a bit friendlier, e.g. on iOS and/or the web.")).toEqual([]);
});

const FRAGMENTS = [
  "never ",
  "don’t ",
  "touch ",
  "fix ",
  "the ",
  "src/a.ts",
  "İ",
  "😀",
  ", ",
  ". ",
  "\r\n",
  "\n- ",
  "`",
  '"',
  "```",
  "<a>",
  "</a>",
  "(",
  ")",
  "must ",
  "30 ",
  "npm test ",
  "Error: ",
  ":",
];
const typing = FastCheck.array(
  FastCheck.oneof({ weight: 9, arbitrary: FastCheck.constantFrom(...FRAGMENTS) }, FastCheck.fullUnicodeString()),
  { size: "medium" },
).map((parts) => parts.join(""));

it.prop("cuts every pin from the text", [typing], ([text]) => {
  const pins = pinsOf(text).map((pin) => pin.text);
  for (const pin of pins) expect(text).toContain(pin);
  expect(pins).not.toContain("");
});
