// An esbuild plugin that leaves out of the Claude Code plugin the parts of Effect that it never uses. Effect's fiber
// refers to each of them, so no tree shaker can tell that they are idle.
import { readFile } from "node:fs/promises";

/** Each public module that the plugin may not import, with the files that are then idle. */
const LEFT_OUT = {
  Config: ["internal/configProvider"],
  Console: ["internal/defaultServices/console"],
  Metric: ["internal/metric", "internal/metric/boundaries"],
  Micro: ["Micro"],
  Random: ["internal/random"],
  Request: ["internal/blockedRequests"],
  SortedSet: ["SortedSet"],
};

const IMPORTS = new RegExp(`^effect/(?:${Object.keys(LEFT_OUT).join("|")})`);
const FILES = new RegExp(`/effect/dist/esm/(?:${Object.values(LEFT_OUT).flat().join("|")})\\.js$`);

/** At start-up the fiber puts the default services under their tags, and makes metrics that it updates as it runs. */
const standInOf = (name) =>
  `export const ${name} = ${name.endsWith("Tag") ? `{ key: "${name}" }` : "() => ({ unsafeUpdate() {} })"};`;

export const slimEffect = {
  name: "slim-effect",
  setup: (bundler) => {
    bundler.onResolve({ filter: IMPORTS }, ({ path }) => ({
      errors: [{ text: `${path} is left out of the plugin, in scripts/slim-effect.js` }],
    }));
    bundler.onLoad({ filter: FILES }, async ({ path }) => {
      const names = (await readFile(path, "utf8")).match(/(?<=^export (?:const|function|class) )\w+/gm);
      return { contents: [...new Set(names)].map(standInOf).join("\n") };
    });
  },
};
