/** A command, with how it ended and what it printed. */
export interface CommandOutput {
  readonly command: string;
  readonly exitCode: number;
  readonly output: string;
}

/** A goal's check, which fails outside the thread's own tool calls. */
export type FailingCheck = Omit<CommandOutput, "exitCode">;
