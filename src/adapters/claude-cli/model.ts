import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { type Model, ModelError, type ModelRequest } from "../../ports/model.ts";
import { AnthropicUsage, usageOfAnthropic } from "../wire/anthropic-usage.ts";
import { crashOf, runModelChild, systemOf } from "../wire/model-child.ts";
import { outcomeOf, reasonOfStatus, stopOfAnthropic } from "../wire/model-outcome.ts";

const Result = Schema.parseJson(
  Schema.Struct({
    is_error: Schema.Boolean,
    result: Schema.optional(Schema.String),
    stop_reason: Schema.optional(Schema.NullOr(Schema.String)),
    api_error_status: Schema.optional(Schema.NullOr(Schema.Number)),
    usage: AnthropicUsage,
  }),
);

/** No tools, skills, hooks, plugins, MCP servers or CLAUDE.md. `--bare` would do as much, but ignores a subscription. */
const STRIPPED = [
  "--safe-mode",
  "--tools",
  "",
  "--strict-mcp-config",
  "--disable-slash-commands",
  "--no-session-persistence",
];

const envOf = ({ effort }: ModelRequest): NodeJS.ProcessEnv => ({
  // Otherwise `@path` in a prompt attaches that file, past redaction and the user's Read rules.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_MAX_RETRIES: "2",
  ...(effort === undefined && { MAX_THINKING_TOKENS: "0" }),
});

/** `claude -p` as a plain model, on whatever login it has. */
export const make = (defaultModel: string, env: NodeJS.ProcessEnv): Model["Type"] => ({
  complete: (request) =>
    Effect.gen(function* () {
      const { model = defaultModel, effort, prompt, timeoutMs } = request;
      const flags = [
        `--model=${model}`,
        `--system-prompt=${systemOf(request)}`,
        ...(effort ? ["--effort", effort] : []),
      ];
      const ran = yield* runModelChild(model, {
        argv: ["claude", "-p", "--output-format", "json", ...STRIPPED, ...flags],
        env: { ...env, ...envOf(request) },
        stdin: prompt,
        timeoutMs,
      });
      const result = Option.getOrUndefined(Schema.decodeUnknownOption(Result)(ran.stdout));
      if (result === undefined) return yield* crashOf("claude", model, ran);
      const usage = usageOfAnthropic(result.usage);
      const stop = stopOfAnthropic(result.stop_reason);
      if (result.is_error && stop === "complete") {
        return yield* new ModelError({
          reason: reasonOfStatus(result.api_error_status ?? undefined),
          message: `claude: ${result.result}`,
          model,
          usage,
        });
      }
      return yield* outcomeOf({ text: result.result ?? "", model, usage }, stop);
    }),
});
