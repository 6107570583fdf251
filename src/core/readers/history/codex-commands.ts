import { jsonOfLine } from "../../domain/json-line.ts";

/** A call of Codex's, with the texts that came back. `input` is a script, or a function's arguments as JSON. */
export interface CodexExchange {
  readonly tool: string;
  readonly input: string;
  readonly texts: ReadonlyArray<string>;
}

// tools.exec_command(
const TOOL_USE = /\btools\s*(?:\.\s*(\w+)|\[)/g;
// cmd: "npm test",    "cmd": 'ls' }    cmd: `make`,
const COMMAND = /\bcmd["']?\s*:\s*("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\$]|\\.|\$(?!\{))*`)\s*[,}]/g;
// session_id: 63562
const SESSION = /\bsession_id["']?\s*:\s*(\d+)/g;
// Process running with session ID 63562    "session_id":63562    Script running with cell ID 195
const STILL_RUNNING = /(session|cell)(?: ID |_id": ?)(\d+)/g;

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r" };
const unquoted = (literal: string): string =>
  literal.slice(1, -1).replace(/\\(.)/g, (_, char: string) => ESCAPES[char] ?? char);

type Running = ReadonlyMap<string, string>;

/** A script's commands, if it runs nothing else and spells each one out. */
const commandOfScript = (script: string, running: Running): string | undefined => {
  const used = [...script.matchAll(TOOL_USE)].map(([, name]) => name);
  if (used.length === 0 || used.some((name) => name !== "exec_command" && name !== "write_stdin")) return undefined;
  const commands = [
    ...[...script.matchAll(COMMAND)].map(([, literal = ""]) => unquoted(literal)),
    ...[...script.matchAll(SESSION)].map(([, id]) => running.get(`session ${id}`)),
  ];
  return commands.length === used.length && !commands.includes(undefined) ? commands.join("\n") : undefined;
};

const commandOfCall = ({ tool, input }: CodexExchange, running: Running): string | undefined => {
  if (tool === "exec") return commandOfScript(input, running);
  if (!["exec_command", "shell_command", "write_stdin", "wait"].includes(tool)) return undefined;
  const given: Record<string, unknown> = { ...(jsonOfLine(input) as object | undefined) };
  if (tool === "write_stdin") return running.get(`session ${given.session_id}`);
  if (tool === "wait") return running.get(`cell ${given.cell_id}`);
  const command = given.cmd ?? given.command;
  return typeof command === "string" ? command : undefined;
};

/**
 * Gives the command line behind each result of a thread, read in order: a later call may only collect more output of
 * an earlier one. `undefined` where it cannot be told, and then the text may be a file's, which has to stay exact.
 */
export const makeCommandReader = (): ((exchange: CodexExchange) => string | undefined) => {
  const running = new Map<string, string>();
  return (exchange) => {
    const command = commandOfCall(exchange, running);
    const heads = exchange.texts.map((text) => text.slice(0, 300)).join("\n");
    for (const [, kind, id] of heads.matchAll(STILL_RUNNING)) {
      if (command === undefined) running.delete(`${kind} ${id}`);
      else running.set(`${kind} ${id}`, command);
    }
    return command;
  };
};
