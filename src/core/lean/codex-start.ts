import deferredText from "./text/codex/deferred.md";
import mcpResult from "./text/codex/mcp-result.md";

/** Tools that few threads call. Codex keeps each one's whole declaration in `ALL_TOOLS`, where a script can read it. */
const RARE = /^(?:collaboration__\w+|web__run|clock__curr_time|list_mcp_resources?(?:_templates)?|read_mcp_resource)$/;

// ### `view_image`⏎View a local image file…⏎⏎exec tool declaration:⏎```ts⏎declare const tools…⏎```⏎⏎
const DECLARATION = /^### `(\w+)`\n((?:(?!^### `)[\s\S])*?)\nexec tool declaration:\n```ts\n[\s\S]*?\n```\n*/gm;
// Shared MCP Types:⏎```ts⏎type Role = …⏎```
const MCP_TYPES = /^Shared MCP Types:\n```ts\n[\s\S]*?\n```/m;

/** The first sentence. The web tool's description is policy, on browsing, citing and quoting, so all of it stays. */
const gistOf = (tool: string, description: string): string =>
  (tool === "web__run" ? description : (description.split(/(?<=\.)\s/)[0] ?? "")).trim();

/**
 * The description of Codex's `exec` tool, with each rare tool cut to its name and purpose. What it does not recognise
 * stays, and so does everything if the description no longer promises `ALL_TOOLS`.
 */
export const leanExecOf = (description: string, kept: ReadonlyArray<string>): string => {
  if (!description.includes("`ALL_TOOLS`")) return description;
  const isKept = (tool: string): boolean => kept.some((name) => name.trim().toLowerCase() === tool.toLowerCase());
  const cut = description.replace(DECLARATION, (whole, tool: string, text: string) =>
    RARE.test(tool) && !isKept(tool) ? `### \`${tool}\` (short)\n${gistOf(tool, text)}\n\n` : whole,
  );
  const lean = cut.replace(MCP_TYPES, () => mcpResult.trim());
  return cut === description ? lean : `${lean.trimEnd()}\n\n${deferredText.trim()}`;
};

// Note that collaboration tools cannot be called from inside `functions.exec`. Call `spawn_agent`, … only as direct tool calls…
const DIRECT_ONLY = /^Note that collaboration tools cannot be called from inside `functions\.exec`.*\n+/m;

/** Codex says that its subagent tools are direct ones even where it has been told to put them inside `exec`. */
export const withoutDirectOnlyNote = (roleText: string): string =>
  roleText.startsWith("<multi_agent_role>") ? roleText.replace(DIRECT_ONLY, "") : roleText;
