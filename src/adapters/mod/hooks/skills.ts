import type { On } from "claude-code";
import { skillLineOf } from "../../claude-cli/relay-call.ts";
import { learnSkill, skills } from "../result-hooks.ts";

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
  on("command.run", { command: /./ }, async ($, e, next) => {
    if (!skills.isHeard) {
      const found = (await $.command.list()).find(({ name }) => name === e.command);
      if (found?.source !== "builtin" && !/^(?:goal|trimtab|handoff)$/.test(e.command)) skills.isUsed = true;
    }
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
