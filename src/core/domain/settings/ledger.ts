import { toggle } from "./setting.ts";

export const ledgerSettings = {
  ledger: toggle(true, "never", "Record token counts for `trimtab stats`."),
};
