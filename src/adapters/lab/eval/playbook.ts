import { quote } from "../../../core/readers/shell/quote.ts";
import {
  callTool,
  type Part,
  type Reply,
  runShell,
  type Script,
  type ScriptedRequest,
  say,
} from "../../scripted/script.ts";

type Action =
  | { readonly kind: "say"; readonly text: string }
  | { readonly kind: "run"; readonly command: string }
  | { readonly kind: "read"; readonly path: string }
  | { readonly kind: "write"; readonly path: string; readonly text: string }
  | { readonly kind: "edit"; readonly path: string; readonly old: string; readonly new: string }
  | { readonly kind: "call"; readonly tool: string; readonly input: unknown };

export interface Step {
  readonly action: Action;
  readonly ifSeen: RegExp;
}

interface Rule {
  readonly when: RegExp;
  readonly steps: ReadonlyArray<Step>;
}

export interface Playbook {
  readonly rules: ReadonlyArray<Rule>;
  readonly sideCalls: ReadonlyArray<{ readonly when: RegExp; readonly say: string }>;
}

const NOTHING_TO_DO: Action = { kind: "say", text: "I have nothing more to do." };

const REPLACE =
  "const [, path, old, text] = process.argv; fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace(old, () => text))";

/** An action in the tools that the request offers: Claude Code has tools for files, and Codex has its shell. */
const replyOf = (action: Action, tools: ReadonlyArray<string>): Reply => {
  const either = (tool: string, input: object, command: string): Reply =>
    tools.includes(tool) ? callTool(tool, input) : runShell(command);
  switch (action.kind) {
    case "say":
      return say(action.text);
    case "run":
      return runShell(action.command);
    case "call":
      return callTool(action.tool, action.input);
    case "read":
      return either("Read", { file_path: action.path }, `cat ${quote([action.path])}`);
    case "write": {
      const [path, text] = [quote([action.path]), quote([action.text])];
      const command = `mkdir -p "$(dirname ${path})" && printf %s ${text} > ${path}`;
      return either("Write", { file_path: action.path, content: action.text }, command);
    }
    case "edit": {
      const command = `node -e ${quote([REPLACE, "--", action.path, action.old, action.new])}`;
      return either("Edit", { file_path: action.path, old_string: action.old, new_string: action.new }, command);
    }
  }
};

const textOf = (parts: ReadonlyArray<Part>): string =>
  parts.map((part) => ("text" in part ? part.text : "")).join("\n");

/**
 * The next action, found by playing the turn again from its prompt, so that nothing is kept between requests. A rule's
 * steps are taken in order. When they run out, the first unused rule that matches the latest prompt or result is next.
 */
const nextActionOf = (rules: ReadonlyArray<Rule>, { parts, tools }: ScriptedRequest): Action => {
  const turnAt = parts.findLastIndex((part) => part.kind === "text" && part.role === "assistant") + 1;
  const callsAt = parts.flatMap((part, at) => (at >= turnAt && part.kind === "tool-call" ? at : []));
  const unused = new Set(rules);
  const steps: Array<Step> = [];

  const actionAfter = (from: number, to: number): Action => {
    const [latest, seen] = [textOf(parts.slice(from, to)), textOf(parts.slice(0, to))];
    for (;;) {
      const step = steps.shift();
      if (step === undefined) {
        const rule = [...unused].find(({ when }) => when.test(latest));
        if (rule === undefined) return NOTHING_TO_DO;
        unused.delete(rule);
        steps.push(...rule.steps);
      } else if (step.ifSeen.test(seen) && (step.action.kind !== "call" || tools.includes(step.action.tool))) {
        return step.action;
      }
    }
  };

  const edges = [turnAt, ...callsAt];
  return edges.map((from, at) => actionAfter(from, edges[at + 1] ?? parts.length)).at(-1) ?? NOTHING_TO_DO;
};

/** A model that answers from the request alone: it has no state, and is never told the arm. */
export const scriptOf =
  ({ rules, sideCalls }: Playbook): Script =>
  (request) =>
    request.tools.length > 0
      ? replyOf(nextActionOf(rules, request), request.tools)
      : say(sideCalls.find(({ when }) => when.test(request.text))?.say ?? "I have nothing to add.");
