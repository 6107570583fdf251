import type { Model, ModelRequest } from "../../ports/model.ts";
import { sideCallThrough } from "../agent-cli/side-call.ts";
import { systemOf } from "../wire/model-request.ts";
import { claudeEventsOf } from "./events.ts";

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

/** An alias, which the host turns into the id that its provider knows, as on Bedrock. */
const SMALL_MODEL = "haiku";

/** `claude -p` as a plain model, on whatever login it has. */
export const make = (defaultModel: string | undefined, env: NodeJS.ProcessEnv): Model["Type"] => ({
  complete: (request) => {
    const { model = defaultModel ?? SMALL_MODEL, effort, prompt, timeoutMs } = request;
    const flags = [`--model=${model}`, `--system-prompt=${systemOf(request)}`, ...(effort ? ["--effort", effort] : [])];
    const argv = ["claude", "-p", "--output-format", "stream-json", "--verbose", ...STRIPPED, ...flags] as const;
    // Even with slash commands off, the host answers a leading slash itself.
    const stdin = prompt.trimStart().startsWith("/") ? `Input:\n${prompt}` : prompt;
    return sideCallThrough({ argv, env: { ...env, ...envOf(request) }, stdin, timeoutMs }, claudeEventsOf, model);
  },
});
