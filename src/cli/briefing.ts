import * as Effect from "effect/Effect";
import type { Brief } from "../core/brief/decide.ts";
import type { BriefRequest } from "../core/brief/spec.ts";
import { briefPrompt } from "../core/brief/workflow.ts";
import type { Settings } from "../core/domain/settings.ts";
import { ask, canAsk } from "./ask.ts";
import { type Backend, backendFlags } from "./backend.ts";
import { badInput, Failure } from "./failure.ts";
import * as Flag from "./flag.ts";
import type { CliServices } from "./layers.ts";
import { note } from "./output.ts";

/** Spread these into the flags of a command that briefs a prompt. */
export const briefFlags = {
  ...backendFlags,
  autonomous: Flag.toggle("Never ask a question: act on the prompt as it is."),
  rewrite: Flag.toggle("Let the small model reword the prompt, if every pin survives."),
};

/** About 250,000 tokens: more than an agent's thread takes in one turn. */
const PROMPT_BYTES = 1024 * 1024;

const standardInput: Effect.Effect<string, Failure> = Effect.tryPromise({
  try: async () => {
    const chunks: Array<Buffer> = [];
    let bytes = 0;
    for await (const chunk of process.stdin) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > PROMPT_BYTES) break;
    }
    return new TextDecoder().decode(Buffer.concat(chunks));
  },
  catch: (error) => badInput(`cannot read the prompt from standard input: ${(error as Error).message}`),
});

/** The prompt: the words after `--`, or standard input when there are none or only `-`. */
export const promptOf = (operands: ReadonlyArray<string>): Effect.Effect<string, Failure> =>
  Effect.gen(function* () {
    const given = operands.join(" ");
    const isPiped = given === "-" || (operands.length === 0 && !process.stdin.isTTY);
    const prompt = isPiped ? yield* standardInput : given;
    if (Buffer.byteLength(prompt) > PROMPT_BYTES)
      return yield* badInput("the prompt is over 1 MiB: put the bulk in a file, and name the file");
    if (prompt.includes("\0")) return yield* badInput("the prompt holds NUL bytes: send it as UTF-8 text");
    if (prompt.trim() === "") return yield* badInput("there is no prompt: give it after --, or on standard input");
    return isPiped ? prompt.trimEnd() : prompt;
  });

/**
 * Briefs a prompt and prints the notes. A user at a terminal is asked the question, once, and the answer joins the
 * prompt. The route is `clarify` only when nobody answered: end with `unanswered` then.
 */
export const briefForUser = (
  request: BriefRequest,
  backend: Backend,
  settings: Settings,
): Effect.Effect<Brief, never, CliServices> =>
  Effect.gen(function* () {
    const options = {
      backend: backend.name,
      timeoutMs: settings.briefTimeoutSeconds * 1000,
      cwd: process.cwd(),
      isRecorded: settings.briefRecord,
    };
    const briefOf = (given: BriefRequest) =>
      briefPrompt(given, options).pipe(
        Effect.provide(backend.layer),
        Effect.tap((brief) => Effect.forEach(brief.notes, (line) => note(`trimtab: ${line}`))),
      );
    if (request.mayRewrite && backend.name === "offline")
      yield* note("trimtab: --rewrite needs a --backend, so the original goes");
    const brief = yield* briefOf(request);
    if (brief.question === undefined || !canAsk()) return brief;
    const answer = yield* ask(brief.question);
    return answer === ""
      ? brief
      : yield* briefOf({ ...request, prompt: `${request.prompt}\n\n${answer}`, isAutonomous: true });
  });

export const unanswered = ({ question }: Brief): Failure =>
  new Failure({
    outcome: "needs-person",
    message: `${question} (Say more in the prompt, or pass --autonomous to send it as it is.)`,
  });
