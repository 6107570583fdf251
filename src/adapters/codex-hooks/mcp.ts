import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { name, version } from "../../../package.json";
import { ADVISE_TOOL, AdviseInput, BAD_INPUT } from "../../core/advise/tool.ts";
import type { Advice } from "../../core/advise/workflow.ts";
import { decodedOf } from "../../core/domain/decode.ts";

const Id = Schema.Union(Schema.String, Schema.Number);
/** With no id it is a notification. */
const Request = Schema.Struct({
  id: Schema.optional(Id),
  method: Schema.String,
  params: Schema.optional(Schema.Unknown),
});
const Call = Schema.Struct({
  name: Schema.String,
  arguments: Schema.optional(Schema.Unknown),
  _meta: Schema.optional(Schema.Struct({ threadId: Schema.optional(Schema.String) })),
});
const isRequest = Schema.is(Request);
const isCall = Schema.is(Call);
const hasId = Schema.is(Schema.Struct({ id: Id }));
const decodeJson = Schema.decodeUnknownOption(Schema.parseJson());

export type Adviser<R> = (input: AdviseInput, threadId: string | undefined) => Effect.Effect<Advice, never, R>;

/** JSON-RPC's codes, for a message that cannot be served. A tool that ran and failed gives a result with `isError`. */
const CODES = { parse: -32700, request: -32600, method: -32601, params: -32602 };

const errorOf = (kind: keyof typeof CODES, message: string): object => ({ error: { code: CODES[kind], message } });

const RESULTS: ReadonlyMap<string, object> = new Map(
  Object.entries({
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name, version } },
    ping: {},
    // Without the hint, Codex refuses the tool whenever it may not ask for approval.
    "tools/list": { tools: [{ ...ADVISE_TOOL, annotations: { readOnlyHint: true } }] },
  }),
);

const serve = <R>({ method, params }: typeof Request.Type, adviser: Adviser<R>): Effect.Effect<object, never, R> =>
  Effect.gen(function* () {
    const result = RESULTS.get(method);
    if (method !== "tools/call") return result ? { result } : errorOf("method", `${method} is not served`);
    if (!isCall(params)) return errorOf("params", "tools/call needs the name of a tool");
    if (params.name !== ADVISE_TOOL.name) return errorOf("params", `there is no tool ${params.name}`);
    const input = decodedOf(AdviseInput, params.arguments);
    // As a result, so that the agent reads it and can mend its call.
    const { outcome, text } = input
      ? yield* adviser(input, params._meta?.threadId)
      : { outcome: "failed", text: BAD_INPUT };
    return { result: { content: [{ type: "text", text }], isError: outcome === "failed" } };
  });

const lineOf = (id: typeof Id.Type | null, body: object): Option.Option<string> =>
  Option.some(JSON.stringify({ jsonrpc: "2.0", id, ...body }));

/**
 * The reply to one line of the Model Context Protocol, or none to a notification. One tool needs four methods; the
 * protocol's SDK would double the bundle that every command starts from.
 */
export const replyTo = <R>(line: string, adviser: Adviser<R>): Effect.Effect<Option.Option<string>, never, R> =>
  Effect.gen(function* () {
    if (line.trim() === "") return Option.none();
    const json = decodeJson(line);
    if (Option.isNone(json)) return lineOf(null, errorOf("parse", "the line is not JSON"));
    const message = json.value;
    if (!isRequest(message))
      return lineOf(hasId(message) ? message.id : null, errorOf("request", "it is not a request"));
    return message.id === undefined ? Option.none() : lineOf(message.id, yield* serve(message, adviser));
  });
