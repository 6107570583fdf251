import { condensedBy } from "./passages.ts";
import deferredText from "./text/deferred-tools.md";
import agent from "./text/passages/agent.md";
import askUserQuestion from "./text/passages/ask-user-question.md";
import bash from "./text/passages/bash.md";
import edit from "./text/passages/edit.md";
import read from "./text/passages/read.md";
import skill from "./text/passages/skill.md";
import toolSearch from "./text/passages/tool-search.md";
import write from "./text/passages/write.md";

export const TOOL_PASSAGES: ReadonlyMap<string, string> = new Map([
  ["Agent", agent],
  ["AskUserQuestion", askUserQuestion],
  ["Bash", bash],
  ["Edit", edit],
  ["Read", read],
  ["Skill", skill],
  ["ToolSearch", toolSearch],
  ["Write", write],
]);

const [HEADING = "", ...ROWS] = deferredText.trim().split("\n");
const toolOf = (row: string): string => row.slice("- ".length, row.indexOf(":"));

/** The tools that may be shortened or deferred. */
export const CUT_TOOLS: ReadonlySet<string> = new Set([...TOOL_PASSAGES.keys(), ...ROWS.map(toolOf)]);

/** Which of the offered tools wait behind ToolSearch. None do without it, and never one that the user keeps. */
export const toolsToDefer = (offered: ReadonlyArray<string>, kept: ReadonlyArray<string>): ReadonlyArray<string> => {
  const isKept = (tool: string): boolean => kept.some((name) => name.trim().toLowerCase() === tool.toLowerCase());
  return offered.includes("ToolSearch") ? ROWS.map(toolOf).filter((it) => offered.includes(it) && !isKept(it)) : [];
};

/** Names each deferred tool and says when to load it. The host's own list leaves these out of the first request. */
export const deferredNoteOf = (deferred: ReadonlyArray<string>): string =>
  [HEADING, ...ROWS.filter((row) => deferred.includes(toolOf(row)))].join("\n");

export interface ToolDescription {
  readonly description: string;
  readonly isDeferred?: boolean;
}

/** The host's answer for a tool, no longer than it was. `deferred` holds the tools that the system prompt names. */
export const toolAnswer = <A extends ToolDescription>(tool: string, stock: A, deferred: ReadonlyArray<string>): A => ({
  ...stock,
  description: condensedBy(TOOL_PASSAGES, tool, stock.description),
  ...(deferred.includes(tool) && { isDeferred: true }),
});

/** The same, for a thread with no system prompt of ours: ToolSearch's description names the deferred tools instead. */
export const selfNamingAnswer: typeof toolAnswer = (tool, stock, deferred) => {
  const answer = toolAnswer(tool, stock, deferred);
  return tool === "ToolSearch" && deferred.length > 0
    ? { ...answer, description: `${answer.description}\n${deferredNoteOf(deferred)}` }
    : answer;
};
