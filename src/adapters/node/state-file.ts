import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { Store } from "../../ports/store.ts";
import { type Json, parseJsonObject } from "./json-file.ts";
import * as UserFiles from "./user-files.ts";

/**
 * A JSON file that the user keeps in the state folder, decoded. A missing one counts as `{}`, and so does one in a
 * folder that is out of reach. A file that is there is used whole or refused, since it may restrict the agent.
 */
export const readStateFile = <A>(
  name: string,
  decode: (given: Json) => Either.Either<A, string>,
): Effect.Effect<A, string, Store> =>
  Effect.gen(function* () {
    const store = yield* Store;
    const path = yield* Effect.orElseSucceed(store.pathOf(name), () => name);
    const text = yield* Effect.catchAll(Effect.flatMap(store.pathOf(name), UserFiles.read), ({ message }) =>
      Effect.gen(function* () {
        const entries = yield* Effect.orElseSucceed(store.list(""), () => []);
        if (entries.some((entry) => entry.name === name)) return yield* Effect.fail(message);
        return yield* Effect.as(Effect.logWarning(`going on without ${name}: ${message}`), undefined);
      }),
    );
    return yield* Either.mapLeft(Either.flatMap(parseJsonObject(text ?? ""), decode), (why) => `${path}: ${why}`);
  });
