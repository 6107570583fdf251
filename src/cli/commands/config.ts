import { join } from "node:path";
import * as Effect from "effect/Effect";
import { claudeFolderOf } from "../../adapters/node/host-folders.ts";
import { parseJsonObject } from "../../adapters/node/json-file.ts";
import { findStrayOptions } from "../../adapters/node/project-files.ts";
import * as UserFiles from "../../adapters/node/user-files.ts";
import { PROJECT_SCHEMA } from "../../core/domain/settings/json-schema.ts";
import { type Layer, ownOptionsIn } from "../../core/domain/settings/layers.ts";
import { changedOf, pluginOptionsOf } from "../../core/domain/settings.ts";
import { badInput, EXIT_CODES } from "../failure.ts";
import { coloursOf, note, print, printJson } from "../output.ts";
import { type CliCommand, defineCommand } from "../parsing/command.ts";
import * as Flag from "../parsing/flag.ts";
import { configTextOf, type Entry } from "../views/config.ts";
import { type Configuration, loadConfiguration } from "../wiring/configuration.ts";

/** The options that the user gave the plugin. A settings file that cannot be read is `doctor`'s to report. */
const optionsLayer: Effect.Effect<Layer> = Effect.gen(function* () {
  const source = join(claudeFolderOf(process.env), "settings.json");
  const saved = Effect.flatMap(UserFiles.read(source), (text = "") => parseJsonObject(text));
  return { source, given: pluginOptionsOf(changedOf(ownOptionsIn(yield* Effect.orElseSucceed(saved, () => ({}))))) };
});

const entriesOf = ({ settings, sources }: Configuration): ReadonlyArray<readonly [string, Entry]> =>
  Object.entries(settings).map(([name, value]) => [name, { value, from: sources[name] ?? ["default"] }]);

export const command: CliCommand = defineCommand({
  name: "config",
  summary: "Show each setting as it stands in this folder, and where it came from.",
  details:
    "The layers, weakest first: defaults, config.json, the plugin's options, then each .trimtab.json from the root down.",
  examples: ["trimtab config", "trimtab config --json", "trimtab config --schema > trimtab.schema.json"],
  flags: { schema: Flag.toggle("Print the JSON Schema of .trimtab.json, for an editor."), json: Flag.json },
  run: (flags) =>
    Effect.gen(function* () {
      if (flags.schema) return yield* Effect.as(print(JSON.stringify(PROJECT_SCHEMA, null, 2)), EXIT_CODES.done);
      const own = yield* loadConfiguration(process.cwd());
      if (own.faults.length > 0) return yield* badInput(own.faults.join("\n"));
      const plugin = yield* loadConfiguration(process.cwd(), [yield* optionsLayer]);
      const settings = Object.fromEntries(entriesOf(own));
      const inClaudeCode = Object.fromEntries(
        entriesOf(plugin).filter(
          ([name, { value }]) => JSON.stringify(value) !== JSON.stringify(settings[name]?.value),
        ),
      );
      const stray = yield* findStrayOptions(process.cwd());
      const ignored = [...new Set([...own.ignored, ...plugin.ignored, ...plugin.faults, ...stray])];
      if (flags.json) yield* printJson("done", { files: own.files, settings, inClaudeCode, ignored });
      else {
        yield* print(configTextOf(settings, inClaudeCode, coloursOf(process.stdout)));
        yield* Effect.forEach(ignored, (line) => note(`trimtab: ${line}`));
      }
      return EXIT_CODES.done;
    }),
});
