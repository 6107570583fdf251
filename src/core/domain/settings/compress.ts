import { toggle } from "./setting.ts";

export const compressSettings = {
  compress: toggle(true, "Shorten shell and search output, keeping its facts."),
};
