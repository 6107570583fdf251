import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { claudeTargetOf } from "../../adapters/claude-cli/target.ts";
import { askVersion, isTooOld } from "../../core/install/host-version.ts";
import { uninstallPlan } from "../../core/install/uninstall-plan.ts";
import { note } from "../output.ts";
import { type CliCommand, defineCommand } from "../parsing/command.ts";
import * as Flag from "../parsing/flag.ts";
import { carryOut, planFlags } from "../views/plan.ts";
import { onThisMachine } from "../wiring/setup.ts";

export const command: CliCommand = defineCommand({
  name: "uninstall",
  summary: "Undo all that install did. The ledger stays.",
  examples: ["trimtab uninstall", "trimtab uninstall --purge --dry-run"],
  flags: {
    purge: Flag.toggle("Also delete the ledger, eval results and all else that trimtab has stored. It asks first."),
    ...planFlags,
    yes: { ...planFlags.yes, description: "Do not ask before --purge deletes." },
  },
  run: (flags) =>
    Effect.gen(function* () {
      const host = yield* askVersion("claude");
      const { steps, left } = yield* onThisMachine(
        uninstallPlan({
          claudeFolder: claudeTargetOf().folder,
          targetOf: Either.isRight(host) || isTooOld(host) ? claudeTargetOf : undefined,
          isPurge: flags.purge,
        }),
      );
      for (const line of left) yield* note(`trimtab: ${line}`);
      const done = left.length > 0 ? "Uninstalled, but for what is noted above" : "Uninstalled";
      // Installing again undoes an uninstall, so only a purge asks.
      return yield* carryOut(
        steps,
        { ...flags, yes: flags.yes || !flags.purge },
        {
          done: `${done}. ${flags.purge ? "Its data is deleted." : "The ledger stays; --purge deletes it."}`,
          unchanged: left.length > 0 ? "Nothing was changed." : "trimtab is not installed. Nothing to change.",
        },
      );
    }),
});
