import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { runChild } from "../node/child.ts";
import { splitFlags } from "../node/claude-settings.ts";

const maybe = <A>(schema: Schema.Schema<A>) => Schema.optionalWith(schema, { nullable: true });

const CodexHook = Schema.Struct({
  key: Schema.String,
  eventName: Schema.String,
  matcher: maybe(Schema.String),
  command: maybe(Schema.String),
  timeoutSec: maybe(Schema.Number),
  currentHash: Schema.String,
  trustStatus: Schema.String,
  enabled: Schema.Boolean,
});
export type CodexHook = typeof CodexHook.Type;

const Listing = Schema.Struct({
  result: Schema.Struct({ data: Schema.Array(Schema.Struct({ hooks: Schema.Array(CodexHook) })) }),
});
const decode = Schema.decodeUnknownOption(Schema.parseJson(Listing));

const REQUESTS = [
  { id: 1, method: "initialize", params: { clientInfo: { name: "trimtab", version: "1" } } },
  { id: 2, method: "hooks/list", params: {} },
];

/** How Codex is, or would be, started. */
export interface CodexStart {
  readonly cwd?: string | undefined;
  readonly env: NodeJS.ProcessEnv;
  readonly args?: ReadonlyArray<string> | undefined;
}

const CONFIG_FLAG = /^(?:-c|--config|--enable|--disable)$/;

/** Every hook as Codex's app server lists it, each with its trust. `undefined` when the server did not say. */
export const listAllCodexHooks = ({
  cwd,
  env,
  args = [],
}: CodexStart): Effect.Effect<ReadonlyArray<CodexHook> | undefined> =>
  Effect.gen(function* () {
    const config = splitFlags(args, CONFIG_FLAG).filter(
      (word, at, words) => CONFIG_FLAG.test(word) || CONFIG_FLAG.test(words[at - 1] ?? ""),
    );
    const answer = yield* Deferred.make<typeof Listing.Type>();
    let printed = "";
    const server = runChild({
      argv: ["codex", "app-server", ...config],
      holdsInput: true,
      stdin: REQUESTS.map((request) => `${JSON.stringify(request)}\n`).join(""),
      cwd,
      env,
      timeoutMs: 60_000,
      onStdout: (text) => {
        printed += text;
        const found = Option.firstSomeOf(printed.split("\n").map((line) => decode(line)));
        if (Option.isSome(found)) Deferred.unsafeDone(answer, Effect.succeed(found.value));
      },
    });
    const listing = yield* Effect.raceFirst(Deferred.await(answer), Effect.as(Effect.ignore(server), undefined));
    return listing?.result.data.flatMap(({ hooks }) => hooks);
  });
