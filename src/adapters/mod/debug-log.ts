import * as HashSet from "effect/HashSet";
import * as Logger from "effect/Logger";
import type { HostCalls } from "./host.ts";

/** Effect's log lines go to the host's debug file. The bundle has no other logger. */
export const debugLoggersOf = (host: HostCalls) =>
  HashSet.make(Logger.make(({ message }) => host.ui.log(String(message).replaceAll("\n", " "), { to: "debug" })));
