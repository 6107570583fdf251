import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { readStateFile } from "../../adapters/node/state-file.ts";
import { type Settings, settingsOf } from "../../core/domain/settings.ts";
import { STATE } from "../../core/domain/state-folder.ts";
import type { Store } from "../../ports/store.ts";
import { badInput, type Failure } from "../failure.ts";

/** The CLI's settings: `config.json` in the state folder over the defaults. A bad file is refused, never half used. */
export const loadSettings: Effect.Effect<Settings, Failure, Store> = Effect.mapError(
  readStateFile(STATE.config, (given) => {
    const { settings, problems } = settingsOf(given);
    return problems.length > 0 ? Either.left(problems.join("; ")) : Either.right(settings);
  }),
  badInput,
);
