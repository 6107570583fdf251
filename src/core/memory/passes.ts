import { hashOf } from "../domain/hash.ts";
import type { Message } from "../domain/message.ts";
import { requestsOf } from "../readers/history/history.ts";
import { keptFormOf } from "../readers/request/said.ts";
import type { Pass } from "./thread-record.ts";

const placesOf = (messages: ReadonlyArray<Message>, prompt: string): ReadonlyArray<number> =>
  messages.flatMap((message, at) =>
    requestsOf([message]).some((it) => hashOf(keptFormOf(it)) === prompt) ? [at] : [],
  );

/** Where the thread stands. A goal's checks leave no message, so a pass is placed by the prompt that it followed. */
export const placeOf = (messages: ReadonlyArray<Message>, lastSaid = ""): Pick<Pass, "prompt" | "nth"> => {
  const request = requestsOf(messages).at(-1);
  const prompt = hashOf(request === undefined ? lastSaid : keptFormOf(request));
  return { prompt, nth: placesOf(messages, prompt).length };
};

const startsTurn = (message: Message): boolean =>
  requestsOf([message]).length > 0 || message.text.startsWith("<task-notification");

/** How many of the messages came before the pass. */
export const countBefore = (messages: ReadonlyArray<Message>, { prompt, nth, isCompacted }: Pass): number => {
  const from = placesOf(messages, prompt)[Math.max(0, nth - 1)] ?? -1;
  if (from < 0 && (isCompacted || nth > 0)) return 0;
  const next = messages.findIndex((message, at) => at > from && startsTurn(message));
  return next < 0 ? messages.length : next;
};

/** The messages with each pass in its place, as if the agent had run the check. `a && b` passes only if both do. */
export const withPasses = (
  messages: ReadonlyArray<Message>,
  passes: ReadonlyArray<Pass> = [],
): ReadonlyArray<Message> =>
  passes.reduce((before, pass) => {
    const at = countBefore(before, pass);
    const commands = /^cd |\|\||;/.test(pass.command) ? [] : pass.command.split(" && ");
    const toolCalls = [pass.command, ...commands].map((command) => ({
      tool: "Bash",
      input: { command },
      result: "",
      isError: false,
    }));
    return at === 0 ? before : before.toSpliced(at, 0, { role: "assistant", text: "", toolCalls });
  }, messages);
