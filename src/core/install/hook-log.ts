/** What the plugin writes to the host's debug log when an event first reaches it. `doctor` reads these lines. */
export const firstCallLineOf = (event: string, unheard: ReadonlyArray<string>): string =>
  `first call of ${event}; still to come: [${unheard.join(" ")}]`;

export interface HookLog {
  readonly fired: ReadonlyArray<string>;
  readonly silent: ReadonlyArray<string>;
  /** A line for each time that a feature failed open. */
  readonly skipped: ReadonlyArray<string>;
}

export const hookLogOf = (debugLog: string): HookLog => {
  const calls = [...debugLog.matchAll(/first call of (\S+); still to come: \[(.*)\]/g)];
  const fired = new Set(calls.map(([, event = ""]) => event));
  const hooked = new Set(calls.flatMap(([, , unheard = ""]) => unheard.split(" ").filter(Boolean)));
  return {
    fired: [...fired],
    silent: [...hooked].filter((event) => !fired.has(event)),
    skipped: [...new Set(debugLog.match(/\b\w+ was skipped at [\w.]+: .*/g))],
  };
};
