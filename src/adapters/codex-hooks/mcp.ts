import * as Effect from "effect/Effect";
import type * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { name, version } from "../../../package.json";
import { ADVISE_TOOL, AdviseInput, BAD_INPUT } from "../../core/advise/tool.ts";
import { decodedOf } from "../../core/domain/decode.ts";

const Request = Schema.Struct({
  id: Schema.Union(Schema.String, Schema.Number),
  method: Schema.String,
  params: Schema.optional(
    Schema.Struct({
      name: Schema.optional(Schema.String),
      arguments: Schema.optional(Schema.Unknown),
      _meta: Schema.optional(Schema.Struct({ threadId: Schema.optional(Schema.String) })),
    }),
  ),
});
const decodeRequest = Schema.decodeUnknownOption(Schema.parseJson(Request));

export type Adviser<R> = (input: AdviseInput, threadId: string | undefined) => Effect.Effect<string, never, R>;

const RESULTS: ReadonlyMap<string, object> = new Map(
  Object.entries({
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name, version } },
    ping: {},
    // Without the hint, Codex refuses the tool whenever it may not ask for approval.
    "tools/list": { tools: [{ ...ADVISE_TOOL, annotations: { readOnlyHint: true } }] },
  }),
);

/**
 * The reply to one line of the Model Context Protocol, or none to a notification. One tool needs four methods; the
 * protocol's SDK would double the bundle that every command starts from.
 */
export const replyTo = <R>(line: string, adviser: Adviser<R>): Effect.Effect<Option.Option<string>, never, R> =>
  Effect.transposeMapOption(decodeRequest(line), ({ id, method, params }) =>
    Effect.gen(function* () {
      if (method !== "tools/call" || params?.name !== ADVISE_TOOL.name) {
        const result = RESULTS.get(method);
        return result ? { result } : { error: { code: -32601, message: `${params?.name ?? method} is not served` } };
      }
      const input = decodedOf(AdviseInput, params.arguments);
      const text = input ? yield* adviser(input, params._meta?.threadId) : BAD_INPUT;
      return { result: { content: [{ type: "text", text }] } };
    }).pipe(Effect.map((body) => JSON.stringify({ jsonrpc: "2.0", id, ...body }))),
  );
