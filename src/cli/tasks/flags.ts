import type { FlagValues } from "../parsing/command.ts";
import * as Flag from "../parsing/flag.ts";
import { runFlags } from "../run/flags.ts";

const described = <A>(flag: Flag.Flag<A>, description: string): Flag.Flag<A> => ({ ...flag, description });

export const taskFlags = {
  jobs: Flag.withShort("j", Flag.count("N", [1, 64], "How many tasks run side by side. Unless given, 1.")),
  setup: Flag.text("CMD", "Prepare each worktree with this command, such as npm ci."),
  ...runFlags,
  agent: described(runFlags.agent, "The agent."),
  model: described(runFlags.model, "The agent's model."),
  chain: described(runFlags.chain, "Keep this run of the list apart from others, on the branch trimtab/NAME."),
  new: described(runFlags.new, "Start the list afresh, on a new branch."),
  until: described(runFlags.until, "A condition that every task must meet, beside its checks."),
  check: described(runFlags.check, "A command that every task must pass, in place of the project's checks."),
  projectChecks: described(runFlags.projectChecks, "Use the checks of .trimtab.json beside those of --check."),
  maxTurns: described(runFlags.maxTurns, "The cap on each task's turns."),
  maxTime: described(runFlags.maxTime, "The cap on time, for the whole list."),
  maxCostUsd: described(runFlags.maxCostUsd, "The cap on cost, for the whole list."),
  requireChange: described(runFlags.requireChange, "Always on: a task must change some file."),
  autonomous: described(runFlags.autonomous, "Always on: a task is never asked about."),
  dryRun: described(runFlags.dryRun, "Show the tasks and their checks, and start nothing."),
};

export type TaskFlags = FlagValues<typeof taskFlags>;
