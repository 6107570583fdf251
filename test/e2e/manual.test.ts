import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { loadCommands } from "../../src/cli/parsing/catalogue.ts";
import { rightTextOf } from "../../src/core/domain/settings/json-schema.ts";
import { SETTINGS } from "../../src/core/domain/settings.ts";
import { CLI_FILE } from "../support/cli-file.ts";
import { makeWorld } from "../support/world.ts";

const PAGES = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);
const textOf = (page: string) => readFileSync(page, "utf8");
const scriptOf = (page: string) =>
  [...textOf(page).matchAll(/^```sh\n(.*?)^```/gms)].map(([, block]) => block).join("");

// An `sh` block needs no account. The README's `npm` lines are `bash` blocks, which .ci/run runs.
it.each(PAGES.filter(scriptOf))("runs the commands of %s", async (page) => {
  const world = await makeWorld();
  await world.write({ "bin/trimtab": `#!/bin/sh\nexec node "${CLI_FILE}" "$@"\n` }, world.home);
  const env = { PATH: `${world.home}/bin:${world.env.PATH}` };
  const { code, stdout, stderr } = await world.run(["bash", "-ec", scriptOf(page)], { env });
  expect(code, stdout + stderr).toBe(0);
});

it("shows only commands and flags that exist", async () => {
  const commands = new Map((await loadCommands()).map((command) => [command.name, command]));
  const unknown = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/(?:^|`|\$ |\| )trimtab ([a-z-]+)( --[^`|\n]*)/gm)].flatMap(([, name, rest]) =>
      (
        rest
          .replace(/"[^"]*"|'[^']*'/g, "")
          .split(" -- ")[0]
          .match(/(?<= --)[a-z-]+/g) ?? []
      )
        .filter((flag) => flag !== "help" && !commands.get(name)?.flags.has(flag))
        .map((flag) => `${page}: trimtab ${name} --${flag}`),
    ),
  );
  expect(unknown).toEqual([]);
});

it("links only to files that exist, and from the README to every page", () => {
  const linksOf = (page: string) =>
    [...textOf(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, to]) => join(dirname(page), to));
  expect(PAGES.flatMap(linksOf).filter((path) => !existsSync(path))).toEqual([]);
  expect(linksOf("README.md")).toEqual(expect.arrayContaining(PAGES.slice(1)));
});

it("has the settings reference that the schema gives (npm run docs writes it)", async () => {
  const rows = [...SETTINGS].map(([name, { accepts, default: value, description, isCliOnly, project }]) => {
    const cells = [
      `\`${name}\``,
      accepts,
      `\`${JSON.stringify(value)}\``,
      rightTextOf(project),
      `${description}${isCliOnly ? " CLI only." : ""}`,
    ];
    return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
  });
  const head = "| Setting | Takes | Default | A project may | Meaning |\n| --- | --- | --- | --- | --- |\n";
  const table = head + rows.join("");
  const found =
    /^\| Setting +\|.*\n(?:\|.*\n)*/m.exec(textOf("docs/settings.md"))?.[0] ?? expect.fail("there is no table");
  // The formatter pads the cells.
  const isCurrent = found.replace(/ +/g, " ").replace(/-{3,}/g, "---") === table;
  await expect(textOf("docs/settings.md").replace(found, () => (isCurrent ? found : table))).toMatchFileSnapshot(
    "../../docs/settings.md",
  );
});
