import { quote } from "../../core/readers/shell/quote.ts";
import type { CliCommand } from "./command.ts";
import type { Flag } from "./flag.ts";

type Commands = ReadonlyArray<CliCommand>;

const HELP = { description: "Show this help." };

const flagsOf = ({ flags }: CliCommand): ReadonlyArray<readonly [string, Omit<Flag<unknown>, "optionOf">]> => [
  ...flags,
  ["help", HELP],
];

/** A placeholder such as `claude|codex` lists its choices. */
const choicesOf = (placeholder = ""): string | undefined =>
  placeholder.includes("|") ? placeholder.replaceAll("|", " ") : undefined;

const isPath = (placeholder = ""): boolean => /FILE|DIR|FOLDER|PATH|ARM|CASE|CMD|COMMAND/.test(placeholder);

/** With nothing offered, `-o default` completes paths. */
const bashOf = (commands: Commands): string => {
  const cases = commands.flatMap((command) => {
    const { name, operands } = command;
    const flags = flagsOf(command);
    const offer = (pattern: string, words: string | undefined) => (words ? `${pattern}) words='${words}' ;;` : []);
    return [
      ...flags.map(([flag, { placeholder }]) => offer(`${name},--${flag},*`, choicesOf(placeholder))),
      offer(`${name},*,-*`, flags.map(([flag]) => `--${flag}`).join(" ")),
      offer(`${name},${name},*`, choicesOf(operands)),
    ].flat();
  });
  return `_trimtab() {
  local word=\${COMP_WORDS[COMP_CWORD]} before=\${COMP_WORDS[COMP_CWORD-1]} words=
  # Bash splits --flag=value into three words.
  [[ $word == = ]] && word=
  [[ $before == = ]] && before=\${COMP_WORDS[COMP_CWORD-2]}
  [[ " \${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]] && return
  if ((COMP_CWORD == 1)); then words='${commands.map(({ name }) => name).join(" ")} --help --version'
  else case \${COMP_WORDS[1]},$before,$word in
    ${cases.join("\n    ")}
  esac; fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _trimtab trimtab`;
};

const zshValueOf = (placeholder: string): string => {
  const choices = choicesOf(placeholder);
  return `:${placeholder}:${choices ? `(${choices})` : isPath(placeholder) ? "_files" : " "}`;
};

const zshOf = (commands: Commands): string => {
  const cases = commands.map((command) => {
    const specs = flagsOf(command).map(
      ([flag, { description, placeholder, isRepeated }]) =>
        `${isRepeated ? "*" : ""}--${flag}[${description.replace(/[[\]:]/g, "\\$&")}]${placeholder ? zshValueOf(placeholder) : ""}`,
    );
    // Free text gets no entry: its hint would keep zsh from filling in a flag.
    const operands =
      choicesOf(command.operands) || isPath(command.operands) ? [`*${zshValueOf(command.operands ?? "")}`] : [];
    return `${command.name}) _arguments -S ${quote([...specs, ...operands])} ;;`;
  });
  return `#compdef trimtab
_trimtab() {
  local -a subcommands=(${quote(commands.map(({ name, summary }) => `${name}:${summary}`))})
  if ((CURRENT == 2)); then _describe command subcommands; return; fi
  shift words; ((CURRENT--))
  case $words[1] in
    ${cases.join("\n    ")}
  esac
}
# Autoloaded, this file is the first call.
if [[ $funcstack[1] == _trimtab ]]; then _trimtab "$@"; else compdef _trimtab trimtab; fi`;
};

const fishOf = (commands: Commands): string => {
  const takes = (placeholder: string): string => {
    const choices = choicesOf(placeholder);
    return choices ? `-a '${choices}'` : isPath(placeholder) ? "-F" : "";
  };
  const lines = commands.flatMap((command) => {
    const { name, summary, operands = "" } = command;
    const within = `-n '__trimtab_is ${name}'`;
    return [
      `-n __fish_use_subcommand -a ${name} -d ${quote([summary])}`,
      ...(takes(operands) ? [`${within} ${takes(operands)}`] : []),
      ...flagsOf(command).map(([flag, { description, placeholder }]) =>
        [
          within,
          `-l ${flag}`,
          placeholder && (isPath(placeholder) ? "-r" : "-x"),
          takes(placeholder ?? ""),
          `-d ${quote([description])}`,
        ]
          .filter(Boolean)
          .join(" "),
      ),
    ];
  });
  return [
    'function __trimtab_is; set -l words (commandline -opc); test "$words[2]" = $argv; end',
    ...["-f", ...lines].map((line) => `complete -c trimtab ${line}`),
  ].join("\n");
};

/** For each shell, what writes its script. @effect/cli's own offer its built-in flags, which trimtab refuses. */
export const COMPLETION_SCRIPTS: ReadonlyMap<string, (commands: Commands) => string> = new Map(
  Object.entries({ bash: bashOf, zsh: zshOf, fish: fishOf }),
);
