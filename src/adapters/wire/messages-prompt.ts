import * as Schema from "effect/Schema";
import type { Prompt } from "../../core/measure/request.ts";

const Fields = Schema.Record({ key: Schema.String, value: Schema.Unknown });
const Content = Schema.Union(Schema.String, Schema.Array(Fields));

/** The prompt in a Messages API request. Unknown fields of a message or a block are kept, since they have a size. */
export const MessagesPrompt = Schema.Struct({
  model: Schema.String,
  tools: Schema.optionalWith(Schema.Array(Fields), { default: () => [] }),
  system: Schema.optionalWith(Content, { default: () => [] }),
  messages: Schema.Array(Schema.Struct({ role: Schema.String, content: Content }, Fields)),
});

/** Throws when `body` is no Messages API request. */
export const promptOf: (body: unknown) => Prompt = Schema.decodeUnknownSync(MessagesPrompt);
