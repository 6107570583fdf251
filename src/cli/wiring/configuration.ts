import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { readProjectFiles } from "../../adapters/node/project-files.ts";
import { readStateFile } from "../../adapters/node/state-file.ts";
import { isSet, type Layer, type Layered, layeredOf, OFF_LAYER } from "../../core/domain/settings/layers.ts";
import type { Settings } from "../../core/domain/settings.ts";
import { STATE } from "../../core/domain/state-folder.ts";
import { Store } from "../../ports/store.ts";
import { badInput, type Failure } from "../failure.ts";

export interface Configuration extends Pick<Layered, "settings" | "sources"> {
  /** The project's files that were found, from the root down. */
  readonly files: ReadonlyArray<string>;
  /** What is wrong in them, and what they had no right to. Each names its file and line. */
  readonly faults: ReadonlyArray<string>;
  readonly ignored: ReadonlyArray<string>;
}

/** `config.json` in the state folder. A bad one is refused, never half used. */
const userLayer: Effect.Effect<Layer, Failure, Store> = Effect.gen(function* () {
  const source = yield* Effect.orElseSucceed((yield* Store).pathOf(STATE.config), () => STATE.config);
  return yield* readStateFile(STATE.config, (given) => {
    const problems = layeredOf([{ source, given }]).remarks.map(({ message }) => message);
    return problems.length > 0 ? Either.left(problems.join("; ")) : Either.right({ source, given });
  });
}).pipe(Effect.mapError(badInput));

/** Every layer as it applies in a folder. `options` are the plugin's, for a caller that asks what the plugin sees. */
export const loadConfiguration = (
  folder: string,
  options: ReadonlyArray<Layer> = [],
): Effect.Effect<Configuration, Failure, Store> =>
  Effect.gen(function* () {
    const files = yield* readProjectFiles(folder);
    const off = isSet(process.env.TRIMTAB_OFF) ? [OFF_LAYER] : [];
    const { settings, sources, remarks } = layeredOf([yield* userLayer, ...options, ...files, ...off]);
    const linesOf = (isBad: boolean): ReadonlyArray<string> =>
      remarks
        .filter((remark) => remark.isBad === isBad)
        .map(({ source, name, message }) => {
          const line = files.find((file) => file.source === source)?.lines.get(name);
          return `${source}${line ? `:${line}` : ""}: ${message}`;
        });
    return {
      settings,
      sources,
      files: files.map(({ source }) => source),
      faults: [...files.flatMap(({ faults }) => faults), ...linesOf(true)],
      ignored: linesOf(false),
    };
  });

const here = Effect.suspend(() => loadConfiguration(process.cwd()));

/** The settings of a command that a person started. A bad project file is refused, and what is ignored is said. */
export const loadSettings: Effect.Effect<Settings, Failure, Store> = Effect.gen(function* () {
  const { settings, faults, ignored } = yield* here;
  if (faults.length > 0) return yield* badInput(faults.join("\n"));
  yield* Effect.forEach(ignored, (line) => Effect.logWarning(line));
  return settings;
});

/** For Codex, which must start with the user's settings whatever a repository holds. All that is not taken is said. */
export const loadSettingsIn = (folder: string): Effect.Effect<Settings, Failure, Store> =>
  Effect.flatMap(loadConfiguration(folder), ({ settings, faults, ignored }) =>
    Effect.as(
      Effect.forEach([...faults, ...ignored], (line) => Effect.logWarning(line)),
      settings,
    ),
  );

/** For what runs beneath an agent. There a repository must not be able to stop us by breaking its own file. */
export const loadSettingsQuietly: Effect.Effect<Settings, Failure, Store> = Effect.map(
  here,
  ({ settings }) => settings,
);

/** Without the project's, for what outlasts this folder. */
export const loadUserSettings: Effect.Effect<Settings, Failure, Store> = Effect.map(
  userLayer,
  (layer) => layeredOf([layer]).settings,
);
