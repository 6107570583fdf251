import { describe, expect, it } from "@effect/vitest";
import * as Either from "effect/Either";
import * as fc from "effect/FastCheck";
import { codexEditsOf } from "../../../src/core/install/codex-edits.ts";
import { documentOf } from "../../../src/core/install/document.ts";
import { type Edit, isMade, isSame, makeEdit, undoEdit } from "../../../src/core/install/edit.ts";

const open = (text: string, file = "s.json") => Either.getOrThrow(documentOf(file, text));
const make = (text: string, edits: Omit<Edit, "file">[], file = "s.json") => {
  let document = open(text, file);
  const made = edits.map((edit) => {
    const [changed, record] = Either.getOrThrow(makeEdit(document, { ...edit, file }));
    document = changed;
    return record;
  });
  return { document, undo: (from = document) => made.reduceRight(undoEdit, from) };
};

const EDITS = [
  { path: ["enabledPlugins", "trimtab@trimtab"], value: true },
  { path: ["autoMode", "soft_deny"], value: "one", listStart: ["$defaults"] },
  { path: ["autoMode", "soft_deny"], value: "two", listStart: ["$defaults"] },
  { path: ["outputStyle"], value: "plain" },
];

const settings = fc.record(
  {
    model: fc.string(),
    enabledPlugins: fc.dictionary(fc.constantFrom("a@b", "c@d"), fc.boolean()),
    autoMode: fc.record(
      { soft_deny: fc.array(fc.constantFrom("mine", "$defaults")), allow: fc.constant(["x"]) },
      { requiredKeys: [] },
    ),
    outputStyle: fc.constantFrom("Learning", null),
  },
  { requiredKeys: [] },
);
const saved = fc
  .tuple(
    settings,
    fc.constantFrom("", "  ", "    ", "\t"),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\uFEFF"),
  )
  .map(([value, indent, newline, mark]) => `${mark}${JSON.stringify(value, null, indent)}\n`.replaceAll("\n", newline));

it.prop(
  "undoing the edits gives back the very same text",
  [saved],
  ([text]) => {
    const { document, undo } = make(text, EDITS);
    for (const edit of EDITS) expect(isMade(document, { file: "s.json", ...edit })).toBe(true);
    expect(undo().text).toBe(text);
  },
  { fastCheck: { numRuns: 400 } },
);

it("adds in the file's own indentation, and leaves the neighbours as they were", () => {
  const { document } = make('{\n\t"permissions": { "allow": ["a",  "b"] }\n}\n', EDITS.slice(0, 1));
  expect(document.text).toBe(
    '{\n\t"permissions": { "allow": ["a",  "b"] },\n\t"enabledPlugins": {\n\t\t"trimtab@trimtab": true\n\t}\n}\n',
  );
});

it("keeps the host's defaults in a new list, and adds none to the user's own", () => {
  expect(make("{}", EDITS).document.at(["autoMode", "soft_deny"])).toEqual(["$defaults", "one", "two"]);
  const own = make('{"autoMode":{"soft_deny":["mine"]}}', EDITS);
  expect(own.document.at(["autoMode", "soft_deny"])).toEqual(["mine", "one", "two"]);
});

it("leaves what the user changed afterwards", () => {
  const { document, undo } = make("{}", EDITS);
  const changed = document.with(["outputStyle"], "Mine").with(["autoMode", "soft_deny", 3], "mine");
  expect(undo(changed).at([])).toEqual({ outputStyle: "Mine", autoMode: { soft_deny: ["$defaults", "mine"] } });
});

it("takes the plugin's key away after the user has disabled it", () => {
  const { document, undo } = make("{}", EDITS);
  expect(undo(document.with(EDITS[0].path, false)).text).toBe("{}");
});

it.each(["\n", "\r\n"])("keeps the comment that ends a bare TOML table", (newline) => {
  const text = ["[mcp_servers]", "# none yet", ""].join(newline);
  expect(make(text, [{ path: ["mcp_servers", "trimtab"], value: { command: "node" } }], "c.toml").undo().text).toBe(
    text,
  );
});

it("keeps a TOML file's comments, and undoes to the same text", () => {
  const text = '# mine\nmodel = "x"  # why\n\n[mcp_servers.other]\ncommand = "a"\n';
  const { document, undo } = make(text, [{ path: ["mcp_servers", "trimtab"], value: { command: "node" } }], "c.toml");
  expect(document.at(["mcp_servers"])).toEqual({ other: { command: "a" }, trimtab: { command: "node" } });
  expect(undo().text).toBe(text);
});

it.each(['{"a": 1,}', "// note\n{}", "[]", "{"])("refuses %j, naming the file", (text) => {
  expect(Either.getOrThrow(Either.flip(documentOf("/x/settings.json", text))).message).toContain("/x/settings.json");
});

it("refuses to put a value inside something of another kind", () => {
  const refusal = makeEdit(open('{"enabledPlugins": []}'), { file: "s.json", ...EDITS[0] });
  expect(Either.getOrThrow(Either.flip(refusal)).message).toContain("enabledPlugins is not an object");
});

describe("Codex's entries", () => {
  const edits = codexEditsOf("/c", "/copy", true);
  const [hook, server] = [edits[0], edits[edits.length - 1]];
  const ENV = '\n[mcp_servers.trimtab.env]\nKEY = "k"\n';
  const install = (text: string) => make(text, [server], "c.toml");

  it.each([
    'model = "x"\n',
    'model = "x"',
    'model = "x"\r\n\r\n[tui]\r\na = 1\r\n',
    'model = "x"\n# model = "y"\n',
    '[mcp_servers.a]\ncommand = "a"\n\n[mcp_servers.a.env]\nK = "v"\n\n# mine\n[tui]\nx = 1\n',
    'mcp_servers.a.command = "a"\n',
  ])("go under a header that the user can add to, and undo to %j", (text) => {
    const { document, undo } = install(text);
    const tuned = open(document.text.replace("= 180", "= 300") + ENV, "c.toml");
    expect(isMade(tuned, server)).toBe(true);
    expect(undo(tuned).at([])).toEqual(open(text, "c.toml").at([]));
    expect(undo().text).toBe(text);
  });

  const filler = fc.array(fc.constantFrom("", "  ", "# café ☕", "\t# [mcp_servers.trimtab]"), { maxLength: 3 });
  const spread = (lines: string[]) =>
    fc
      .tuple(fc.subarray(lines), fc.array(filler, { minLength: lines.length, maxLength: lines.length }))
      .map(([chosen, fillers]) => chosen.flatMap((line, at) => [line, ...fillers[at]]));
  const KEYS = [
    'model="x"   # why',
    "limit = 1_000",
    "big = 9223372036854775807",
    "ratio = 1.0",
    "since = 2026-03-02T10:10:00Z",
    'note = """\n[mcp_servers.trimtab]\n\n"""',
    "notify = [\n  'a', # first\n\n  'b',\n]",
  ];
  const TABLES = [
    "[tui]\n  a = 1",
    '[projects."/a b"]\ntrust_level = "trusted"',
    "[[skills.config]]\npath = 'x'",
    "[empty]",
  ];
  const servers = fc.constantFrom(
    "",
    "[mcp_servers]",
    '[mcp_servers]\na = { command = "a" }',
    '[mcp_servers.a]\ncommand = "a"',
    'mcp_servers.a.command = "a"',
    "mcp_servers = {}",
    'mcp_servers = {a={command="a"}}  # inline',
    "[mcp_servers.trimtab] # mine\ncommand   = 'trimtab'\nargs = [ 'mcp' ] # short\n[mcp_servers.trimtab.env]\nK='v'",
  );
  const config = fc
    .tuple(
      fc.constantFrom("", "\uFEFF"),
      fc.tuple(filler, spread(KEYS), servers, filler, spread(TABLES), filler),
      fc.constantFrom("\n", "\r\n"),
    )
    .map(([mark, lines, newline]) => mark + lines.flat().join("\n").replaceAll("\n", newline));

  it.prop(
    "change no other value of any config.toml, and undo to the very same text",
    [config],
    ([text]) => {
      const { document, undo } = install(text);
      const othersIn = (it: typeof document) => ({
        ...(it.at([]) as object),
        mcp_servers: it.at(["mcp_servers", "a"]),
      });
      expect(isMade(document, server)).toBe(true);
      expect(othersIn(document)).toEqual(othersIn(open(text, "c.toml")));
      expect(undo().text).toBe(text);
    },
    { fastCheck: { numRuns: 300 } },
  );

  it("undo to the user's own text around what Codex has written since", () => {
    const text = 'model = "x"\n\n\n# the end\n\n';
    const { document, undo } = install(text);
    const [above, below] = ["effort = 1\n", '\n[hooks.state.a]\ntrusted_hash = "h"\n'];
    expect(undo(open(above + document.text + below, "c.toml")).text).toBe(above + text + below);
  });

  it("join an inline table of servers", () => {
    const text = 'mcp_servers = { a = { command = "a" } }\n';
    expect(isMade(install(text).document, server)).toBe(true);
    expect(install(text).undo().text).toBe(text);
  });

  it("keep the env of the user's own server of that name, and give that server back", () => {
    const text = `[mcp_servers.trimtab]\ncommand = "trimtab"\nargs = ["mcp"]\n${ENV}`;
    const { document, undo } = install(text);
    expect(document.at(server.path)).toMatchObject({ command: "node", env: { KEY: "k" } });
    expect(undo().text).toBe(text);
  });

  it("are taken back after the user has changed a hook's timeout", () => {
    const { document, undo } = make("{}", [hook]);
    expect(undo(document.with([...hook.path, 0, "hooks", 0, "timeout"], 5)).text).toBe("{}");
  });
});

it("compares TOML documents that hold several tables", () => {
  expect(isSame(open("[a]\n[b]\n", "c.toml").at([]), { b: {}, a: {} })).toBe(true);
});
