import type { Setting } from "../../src/core/domain/settings/setting.ts";

/** Valid values of a setting: all of them, or the ends of its range, or some that hold `text`. */
export const valuesOf = ({ type, choices, range, isValid }: Setting<unknown>, text: string): unknown[] =>
  [...(choices ?? range ?? (type === "list" ? [[], ["web"], [text]] : [true, false, "", text]))].filter(isValid);
