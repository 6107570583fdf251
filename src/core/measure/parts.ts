import * as Schema from "effect/Schema";
import { Area, contentBlocksOf, type Fields, loadedToolsOf, type Prompt, sizesOf } from "./request.ts";

export const Part = Schema.Struct({
  area: Area,
  name: Schema.String,
  /** Characters of JSON. The parts of a request add up to its size. */
  chars: Schema.NonNegativeInt,
});
export type Part = typeof Part.Type;

/** A host joins many things in one block. A line that matches opens a part, which runs to the next such line. */
const LANDMARKS: Readonly<Record<"system" | "messages", ReadonlyArray<readonly [RegExp, string]>>> = {
  system: [
    [/^# (?:auto )?memory$/i, "memory instructions"],
    [/^# (?:Environment|Context management)$/, "instructions"],
    [/^<skills_instructions>$/, "skill list"],
    [/^<permissions instructions>$/, "sandbox rules"],
    [/^<multi_agent_(?:role|mode)>/, "subagent instructions"],
  ],
  messages: [
    [/^(?:# Environment|<environment_context>)$/, "environment"],
    [/^# AGENTS\.md instructions/, "AGENTS.md"],
    [/^(?:The following deferred tools |Deferred tools;)/, "deferred tool list"],
    [/^Available agent types /, "agent list"],
    [/^The following skills /, "skill list"],
    [/^# MCP Server Instructions$/, "MCP instructions"],
    [/^## Bash command sandbox$/, "sandbox rules"],
    [/^# Output Style: /, "output style"],
    [/^Contents of .{1,500}MEMORY\.md/, "memory index"],
    [/^Contents of .{1,500}\.md/, "CLAUDE.md and rules"],
    [/^# gitStatus$/, "git status"],
    [/^(?:<system-reminder>$|While auto mode |Today's date )/, "reminders"],
  ],
};

const textPartsOf = (area: "system" | "messages", opening: string, text: string): ReadonlyArray<Part> => {
  let name = opening;
  return text.split(/(?<=\n)/).map((line) => {
    const bare = line.trimEnd();
    name = LANDMARKS[area].find(([pattern]) => pattern.test(bare))?.[1] ?? name;
    return { area, name, chars: JSON.stringify(line).length - 2 };
  });
};

const BLOCK_NAMES: Readonly<Record<string, string>> = { tool_use: "tool calls", tool_result: "tool results" };

const blockPartsOf = (area: "system" | "messages", opening: string, block: Fields): ReadonlyArray<Part> =>
  typeof block.text === "string"
    ? textPartsOf(area, opening, block.text)
    : [{ area, name: BLOCK_NAMES[String(block.type)] ?? String(block.type), chars: JSON.stringify(block).length }];

const piecesOf = (prompt: Prompt): ReadonlyArray<Part> => [
  ...loadedToolsOf(prompt).map(
    (tool): Part => ({ area: "tools", name: String(tool.name), chars: JSON.stringify(tool).length }),
  ),
  ...contentBlocksOf(prompt.system).flatMap((block) => blockPartsOf("system", "instructions", block)),
  ...prompt.messages.flatMap(({ role, content }) =>
    contentBlocksOf(content).flatMap((block) =>
      blockPartsOf("messages", role === "system" ? "reminders" : `${role} text`, block),
    ),
  ),
];

/** What a request is made of, largest first: each loaded tool, and each kind of text in `system` and `messages`. */
export const partsOf = (prompt: Prompt): ReadonlyArray<Part> => {
  const parts = new Map<string, Part>();
  const unclaimed = { ...sizesOf(prompt) };
  for (const { area, name, chars } of piecesOf(prompt)) {
    const key = `${area} ${name}`;
    parts.set(key, { area, name, chars: chars + (parts.get(key)?.chars ?? 0) });
    unclaimed[area] -= chars;
  }
  const framing = Area.literals.map((area) => ({
    area,
    name: "JSON framing",
    chars: unclaimed[area],
  }));
  return [...parts.values(), ...framing].filter(({ chars }) => chars > 0).sort((a, b) => b.chars - a.chars);
};
