import text from "./auto-mode.md";

/** Entries for the auto mode classifier's `soft_deny` list. There are none for `allow`: that would widen a permission. */
export const SOFT_DENY: ReadonlyArray<string> = text.trim().split("\n");
