import * as Effect from "effect/Effect";
import { STATE } from "../../core/domain/state-folder.ts";
import { uninstallPlan } from "../../core/install/plan.ts";
import { carryOut, planFlags } from "../carry-out.ts";
import { type CliCommand, defineCommand } from "../command.ts";
import * as Flag from "../flag.ts";
import { claudeTargetOf, onThisMachine, versionOfHost } from "../setup.ts";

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
      // Without the host there is nobody to tell, but its settings can still be put back.
      const targetOf = (yield* versionOfHost("claude")) === undefined ? () => undefined : claudeTargetOf;
      const steps = yield* onThisMachine(uninstallPlan(targetOf, flags.purge ? Object.values(STATE) : []));
      // Whoever types uninstall has said what they want, so it does not ask.
      return yield* carryOut(
        steps,
        { ...flags, yes: true },
        {
          done: flags.purge ? "Uninstalled, with all data." : "Uninstalled. The ledger stays; --purge deletes it.",
          unchanged: "trimtab is not installed. Nothing to change.",
        },
      );
    }),
});
