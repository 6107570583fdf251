import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { claudeTargetOf } from "../../adapters/claude-cli/target.ts";
import { STATE } from "../../core/domain/state-folder.ts";
import { askVersion } from "../../core/install/host-version.ts";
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
    purge: Flag.toggle("Also delete the ledger and all else that trimtab keeps in its state folder."),
    ...planFlags,
    yes: { ...planFlags.yes, description: "Accepted for scripts; uninstall does not ask." },
  },
  run: (flags) =>
    Effect.gen(function* () {
      const host = yield* askVersion("claude");
      const { steps, left } = yield* onThisMachine(
        uninstallPlan({
          claudeFolder: claudeTargetOf().folder,
          targetOf: Either.isRight(host) ? claudeTargetOf : undefined,
          purged: flags.purge ? Object.values(STATE) : [],
        }),
      );
      for (const line of left) yield* note(`trimtab: ${line}`);
      const done = left.length > 0 ? "Uninstalled, but for what is noted above" : "Uninstalled";
      // Whoever types uninstall has said what they want, so it does not ask.
      return yield* carryOut(
        steps,
        { ...flags, yes: true },
        {
          done: `${done}. ${flags.purge ? "All its data is deleted." : "The ledger stays; --purge deletes it."}`,
          unchanged: left.length > 0 ? "Nothing was changed." : "trimtab is not installed. Nothing to change.",
        },
      );
    }),
});
