import type { EngineInterface, On } from "claude-code";
import { skillLineOf } from "../../claude-cli/relay-call.ts";
import { learnSkill, skills } from "../result-hooks.ts";

/**
 * Notes a skill that the user types as a command. It is heard as a prompt: while a `command.run` hook matches every
 * command, the host leaves our own commands' arguments out of the transcript.
 */
export async function noteTypedSkill($: EngineInterface, command: string | undefined): Promise<void> {
  if (command === undefined || skills.isHeard || /^(?:goal|trimtab|handoff)$/.test(command)) return;
  const commands = await $.command.list().catch(() => []);
  if (commands.find(({ name }) => name === command)?.source !== "builtin") skills.isUsed = true;
}

/** Learns the hooks that skills add. An organisation's guard keeps `skill.prompt` from us, and leaves only that one was used. */
export function ownSkills(on: On): void {
  let isTold = false;
  on("skill.prompt", ($, e, next) => {
    for (const tool of learnSkill(e.skill, e.frontmatter.hooks)) $.ui.log(skillLineOf(tool));
    return next(e);
  });
  on("tool.run", { tool: "Skill" }, (_$, e, next) => {
    skills.isUsed = true;
    return next(e);
  });
  on("turn.complete", { turnId: /./ }, ($, e, next) => {
    if (skills.isUsed && !skills.isHeard && !isTold) {
      isTold = true;
      for (const tool of ["Bash", "Read"]) $.ui.log(skillLineOf(tool));
    }
    return next(e);
  });
}
