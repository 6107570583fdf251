import * as Command from "@effect/cli/Command";
import * as HelpDoc from "@effect/cli/HelpDoc";
import * as ValidationError from "@effect/cli/ValidationError";
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import stripAnsi from "strip-ansi";
import { name, version } from "../../../package.json";
import { badInput } from "../failure.ts";
import { print } from "../output.ts";
import type { CliServices } from "../wiring/layers.ts";
import { argumentsOf, hasFlag } from "./arguments.ts";
import { loadCommands } from "./catalogue.ts";
import type { CliCommand } from "./command.ts";

/** Loaded on demand: the tables of character widths behind it would be a tenth of every command's start-up. */
const loadHelp = Effect.promise(() => import("./help.ts"));

/** Runs one command with the arguments that followed its name. */
export const invoke = (command: CliCommand, args: ReadonlyArray<string>): Effect.Effect<void, Error, CliServices> =>
  Effect.gen(function* () {
    if (hasFlag(args, "--help", "-h")) return yield* print((yield* loadHelp).commandHelpOf(command));
    const { flags, operands } = yield* argumentsOf(command, args);
    // The library prints a usage error itself, in colour; ours is printed with every other failure.
    const muted = yield* Console.consoleWith((console) => Effect.succeed({ ...console, error: () => Effect.void }));
    yield* Command.run(command.commandOf(operands), { name, version })(["node", name, ...flags]).pipe(
      Effect.withConsole(muted),
      Effect.mapError((error) =>
        ValidationError.isValidationError(error) ? badInput(stripAnsi(HelpDoc.toAnsiText(error.error)).trim()) : error,
      ),
    );
  });

/** Answers a first word that names no command. */
export const invokeTopLevel = (
  word: string | undefined,
  [topic]: ReadonlyArray<string>,
): Effect.Effect<void, Error> => {
  if (word === "--version") return print(version);
  if (word === undefined || ["--help", "-h", "help"].includes(word)) {
    return Effect.flatMap(Effect.all([loadHelp, Effect.promise(loadCommands)]), ([help, commands]) => {
      const command = commands.find((it) => it.name === topic);
      return print(command ? help.commandHelpOf(command) : help.helpOf(commands));
    });
  }
  return badInput(`there is no ${word.startsWith("-") ? "flag" : "command"} ${word}. See trimtab --help.`);
};
