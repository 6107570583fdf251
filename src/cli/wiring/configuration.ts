import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { parseJsonObject } from "../../adapters/node/json-file.ts";
import { failOpen } from "../../core/domain/fail-open.ts";
import { type Settings, settingsOf } from "../../core/domain/settings.ts";
import { STATE } from "../../core/domain/state-folder.ts";
import { Store } from "../../ports/store.ts";
import { badInput, type Failure } from "../failure.ts";

const FILE = STATE.config;

/** The CLI's settings: `config.json` in the state folder over the defaults. A bad file is refused, never half used. */
export const loadSettings: Effect.Effect<Settings, Failure, Store> = Effect.gen(function* () {
  const store = yield* Store;
  const read = yield* Effect.either(store.get(FILE));
  if (Either.isLeft(read)) {
    // A state folder that is out of reach stops nothing. A file that is there may restrict the agent.
    const entries = yield* Effect.orElseSucceed(store.list(""), () => []);
    if (entries.some(({ name }) => name === FILE)) return yield* badInput(read.left.message);
  }
  const text = yield* failOpen("using the default settings", Effect.succeed(undefined))(read);
  if (text === undefined) return settingsOf({}).settings;
  const path = yield* Effect.orDie(store.pathOf(FILE));
  const given = yield* Effect.mapError(parseJsonObject(text), (why) => badInput(`${path}: ${why}`));
  const { settings, problems } = settingsOf(given);
  return problems.length > 0 ? yield* badInput(`${path}: ${problems.join("; ")}`) : settings;
});
