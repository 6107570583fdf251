import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { runChild } from "../node/child.ts";

const Hook = Schema.Struct({
  key: Schema.String,
  command: Schema.optional(Schema.NullOr(Schema.String)),
  currentHash: Schema.String,
  trustStatus: Schema.String,
  enabled: Schema.Boolean,
});
const Listing = Schema.Struct({
  result: Schema.Struct({ data: Schema.Array(Schema.Struct({ hooks: Schema.Array(Hook) })) }),
});
const decode = Schema.decodeUnknownOption(Schema.parseJson(Listing));

const REQUESTS = [
  { id: 1, method: "initialize", params: { clientInfo: { name: "trimtab", version: "1" } } },
  { id: 2, method: "hooks/list", params: {} },
];

/** Our hooks as Codex's app server lists them, each with its trust. `undefined` when the server did not say. */
export const listCodexHooks = (env: NodeJS.ProcessEnv): Effect.Effect<ReadonlyArray<typeof Hook.Type> | undefined> =>
  Effect.gen(function* () {
    const answer = yield* Deferred.make<typeof Listing.Type>();
    let printed = "";
    const server = runChild({
      argv: ["codex", "app-server"],
      holdsInput: true,
      stdin: REQUESTS.map((request) => `${JSON.stringify(request)}\n`).join(""),
      env,
      timeoutMs: 60_000,
      onStdout: (text) => {
        printed += text;
        const found = Option.firstSomeOf(printed.split("\n").map((line) => decode(line)));
        if (Option.isSome(found)) Deferred.unsafeDone(answer, Effect.succeed(found.value));
      },
    });
    const listing = yield* Effect.raceFirst(Deferred.await(answer), Effect.as(Effect.ignore(server), undefined));
    return listing?.result.data.flatMap(({ hooks }) => hooks).filter(({ command }) => command?.endsWith(" codex-hook"));
  });
