import { expect, it } from "vitest";
import { CLI_FILE } from "../support/cli-file.ts";
import { lacks } from "../support/programs.ts";
import { openTerminal } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

const SHELLS = {
  bash: ["bash", "--rcfile", "bash.txt"],
  zsh: ["ZDOTDIR=.", "zsh"],
  fish: ["fish", "--no-config", "-C", "source fish.txt"],
};

it.skipIf(lacks("tmux", "bash", "zsh", "fish")).each(Object.entries(SHELLS))(
  "completes a command, a flag, a choice and a path at the Tab key in %s",
  async (shell, argv) => {
    const world = await makeWorld({ files: { "prices-of-mine.json": "" } });
    const { stdout } = await world.trimtab(["completions", shell]);
    expect(stdout).not.toMatch(/wizard|log-level/);
    await world.write({
      [shell === "zsh" ? "functions/_trimtab" : `${shell}.txt`]: stdout,
      ".zshrc": "fpath=($PWD/functions $fpath); autoload compinit; compinit -u",
      "bin/trimtab": `#!/bin/sh\nexec node '${CLI_FILE}' "$@"\n`,
    });
    const terminal = await openTerminal(world, [`PATH=${world.project}/bin:${world.env.PATH}`, ...argv]);
    await terminal.waitFor(/[#$%>] /);
    for (const [typed, completed] of [
      ["trimtab doc", "trimtab doctor"],
      ["trimtab run --unt", "trimtab run --until"],
      ["trimtab run --agent cod", "trimtab run --agent codex"],
      ["trimtab eval prices-o", "trimtab eval prices-of-mine.json"],
    ]) {
      for (const key of ["C-u", typed, "Tab"]) await terminal.press(key);
      await terminal.waitFor(completed);
    }
  },
);
