import { toggle } from "./setting.ts";

export const ledgerSettings = {
  ledger: toggle(true, "Record token counts for `trimtab stats`."),
};
