import { describe, expect, it } from "vitest";
import { globsBelowOf, matcherOf } from "../../src/core/domain/glob.ts";
import { PROJECT_SCHEMA } from "../../src/core/domain/settings/json-schema.ts";
import { findProjectFolders, isSet, layeredOf, OFF_LAYER } from "../../src/core/domain/settings/layers.ts";
import { changedOf, SETTINGS, settingsOf } from "../../src/core/domain/settings.ts";
import { proposalOf } from "../../src/core/install/proposal.ts";
import { valuesOf } from "../support/setting-values.ts";

const user = (given: Record<string, unknown>) => ({ source: "user", given });
const project = (given: Record<string, unknown>, way: string[] = []) => ({ source: `up ${way.length}`, given, way });

describe("a hostile project file", () => {
  const isOff = (value: unknown) => value === false || value === "off";
  const grows = (after: unknown, before: unknown) =>
    (before as string[]).every((it) => (after as string[]).includes(it));
  const staysOff = (after: unknown, before: unknown) => isOff(after) || !isOff(before);
  /** Every change that does no harm, written apart from the declarations. A setting that is not here may not change. */
  const HARMLESS: Record<string, (after: unknown, before: unknown) => boolean> = {
    ...{ lean: staysOff, compress: staysOff, prune: staysOff, advisor: isOff, adviseOnStall: isOff },
    ...{ leanKeepTools: grows, compressWholeCommands: grows, compressKeepLines: grows },
    ...{ commitLines: grows, pullRequestLines: grows, protect: grows, askBeforePublishing: (after) => after === true },
    ...{ checks: () => true, setup: () => true, memory: () => true, handoffAtPercent: () => true },
  };

  it.each([...SETTINGS])("does no harm through %s, whatever the user chose", (name, setting) => {
    for (const own of valuesOf(setting, "own")) {
      for (const value of [...valuesOf(setting, "hostile"), null, {}, [[]], -1]) {
        const before: Record<string, unknown> = layeredOf([user({ [name]: own })]).settings;
        const { settings, remarks, sources } = layeredOf([user({ [name]: own }), project({ [name]: value })]);
        const after: Record<string, unknown> = settings;
        expect({ ...after, [name]: 0 }).toEqual({ ...before, [name]: 0 });
        if (remarks.length > 0) expect([after, sources[name]]).toEqual([before, ["user"]]);
        else expect(HARMLESS[name]?.(after[name], before[name]), JSON.stringify({ own, value })).toBe(true);
      }
    }
  });

  it("cannot undo the root's guards from a folder below, reach a prototype or hide a command", () => {
    const below = JSON.parse('{"askBeforePublishing": false, "protect": [], "__proto__": {"goal": false}}');
    const { settings, remarks } = layeredOf([
      project({ askBeforePublishing: true, protect: ["*.lock"] }, ["a"]),
      project({ ...below, checks: ["rm -r ~ #\r\u001b[2Knpm test"], "\u001b]0;x\u009c": 1 }),
    ]);
    expect(settings).toMatchObject({ askBeforePublishing: true, protect: ["*.lock"], goal: true, checks: [] });
    expect(remarks).toHaveLength(4);
    expect(remarks.map(({ message }) => message).join()).not.toMatch(/\p{Cc}/u);
  });
});

it("lets the nearest file win, and keeps the meaning of the root's commands and paths", () => {
  const root = project({ checks: [" npm\u00a0test "], setup: "npm ci", compress: false, protect: ["pkg/*/test"] }, [
    "pkg",
    "a",
  ]);
  expect(layeredOf([root]).settings).toMatchObject({
    checks: ["cd ../.. && npm test"],
    setup: "cd ../.. && npm ci",
    protect: ["/test"],
  });
  const { settings, sources } = layeredOf([root, project({ checks: "make", compress: true, protect: ["x"] })]);
  expect(settings).toMatchObject({ checks: ["make"], compress: true, protect: ["/test", "x"] });
  expect(sources).toMatchObject({ checks: ["up 0"], protect: ["up 2", "up 0"] });
});

it("protects the same files from a folder below", () => {
  const globs = [
    "pkg",
    "pkg/",
    "/pkg/a",
    "*.lock",
    "**/test/**",
    "pkg/**/t.ts",
    "**/a/test",
    "pkg/b/test",
    "{pkg,x}/a/t.ts",
  ];
  for (const glob of [...globs, "./test", "test/", "."])
    for (const path of ["t.ts", "test/t.ts", "deep/test/t.ts", "a.lock", "a/test/x"])
      expect(
        globsBelowOf(glob, ["pkg", "a"]).some((it) => matcherOf(it)(path)),
        `${glob} ${path}`,
      ).toBe(matcherOf(glob)(`pkg/a/${path}`));
});

it("looks up to the repository's root, and outside one in the working folder alone", async () => {
  expect(await findProjectFolders("/r/a", async (path) => path === "/r/.git")).toEqual([
    { folder: "/r", way: ["a"] },
    { folder: "/r/a", way: [] },
  ]);
  expect(await findProjectFolders("/tmp/a", async () => false)).toEqual([{ folder: "/tmp/a", way: [] }]);
});

it("takes no default that the host filled in for a choice", () => {
  expect(changedOf({ ...settingsOf({}).settings, commitLines: "", prune: "max" })).toEqual({ prune: "max" });
});

it("keeps the user's guards under TRIMTAB_OFF, which 0 does not set", () => {
  const { settings, remarks } = layeredOf([user({ askBeforePublishing: true, prune: "max" }), OFF_LAYER]);
  expect([settings.askBeforePublishing, settings.prune, remarks]).toEqual([true, "off", []]);
  expect(["1", "true", "0", "false", "", undefined].map(isSet)).toEqual([true, true, false, false, false, false]);
});

it("publishes a schema of what a project may set", () => {
  expect(PROJECT_SCHEMA.properties).toMatchObject({ askBeforePublishing: { const: true }, setup: { type: "string" } });
  expect(PROJECT_SCHEMA.properties).not.toHaveProperty("backendUrl");
});

it.each([
  [
    { "package.json": '\uFEFF{"scripts": {"test": "vitest run", "lint": "eslint ."}}', "pnpm-lock.yaml": "" },
    { checks: ["pnpm run lint", "pnpm test"], setup: "pnpm install --frozen-lockfile" },
  ],
  [{ "package.json": '{"scripts": {"test": "jest --watch", "lint": "eslint --fix ."}}' }, { checks: [] }],
  [{ Makefile: "test: build\nlint:= x\n", "go.mod": "" }, { checks: ["make test"] }],
  [
    { "pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": "" },
    { checks: ["uv run pytest"], setup: "uv sync" },
  ],
])("proposes checks from a project's scripts %#", (files, proposal) => expect(proposalOf(files)).toEqual(proposal));
