import { description } from "../../../package.json";
import { tableOf } from "../views/table.ts";
import type { CliCommand } from "./command.ts";

const section = (title: string, text: string): string => `${title}:\n${text.replace(/^/gm, "  ")}`;

export const commandHelpOf = ({ name, summary, details, operands, flags, examples }: CliCommand): string => {
  const rows = [...flags].map(([flag, { short, placeholder, isRepeated, description }]) => [
    `${short ? `-${short}, ` : ""}--${flag}${placeholder ? ` ${placeholder}` : ""}`,
    isRepeated ? `${description} Repeatable.` : description,
  ]);
  return [
    summary,
    section("Usage", `trimtab ${name} [flags]${operands ? ` ${operands}` : ""}`),
    ...(details ? [details] : []),
    section("Flags", tableOf([...rows, ["-h, --help", "Show this help."]], "ll")),
    section(examples.length > 1 ? "Examples" : "Example", examples.join("\n")),
  ].join("\n\n");
};

export const helpOf = (commands: ReadonlyArray<CliCommand>): string =>
  [
    description,
    section("Usage", "trimtab COMMAND [flags]\ntrimtab COMMAND --help\ntrimtab --version"),
    section(
      "Commands",
      tableOf(
        commands.map(({ name, summary }) => [name, summary]),
        "ll",
      ),
    ),
    section("Example", "trimtab demo"),
    section(
      "Exit codes",
      "0 done, 1 a check or budget failed, 2 bad usage or input, 3 the agent or provider failed,\n4 a question needs a person, 130 interrupted",
    ),
  ].join("\n\n");
