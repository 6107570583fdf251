import type * as Effect from "effect/Effect";
import type { Progress } from "../../ports/agent.ts";
import type { Model } from "../../ports/model.ts";
import type { Shell } from "../../ports/shell.ts";
import type { Brief } from "../brief/decide.ts";
import type { Bill } from "../domain/bill.ts";
import type { PriceOverrides } from "../domain/prices.ts";
import type { MemoryPolicy } from "../domain/settings/run.ts";
import type { Settings } from "../domain/settings.ts";
import type { Plan } from "../goal/plan.ts";
import type { Chain } from "../memory/chain.ts";
import type { Tally } from "./tally.ts";

export interface Advisor {
  readonly backend: Model["Type"];
  /** Absent, the model that the agent works with advises. */
  readonly model: string | undefined;
  readonly effort: Settings["advisorEffort"];
}

/** One `trimtab run`. */
export interface RunRequest {
  /** The user's words. */
  readonly prompt: string;
  /** Absent, the prompt is sent as it is. */
  readonly brief?: Pick<Brief, "text" | "addition" | "intent" | "answer" | "call"> | undefined;
  /** Where the agent and the checks work. */
  readonly cwd: string;
  /** The chain so far, from `loadChain`, and the key that it is saved under after each turn. */
  readonly chain: Chain;
  readonly chainKey: string;
  readonly memory: MemoryPolicy;
  readonly model?: string | undefined;
  /** For each turn of the agent. */
  readonly timeoutMs: number;
  /** A goal. The Model port is its judge. */
  readonly plan?: Plan | undefined;
  /** Absent, the Model port's own small model judges. */
  readonly judgeModel?: string | undefined;
  /** Where its checks run, if not on the Shell port. */
  readonly checkShell?: Shell["Type"] | undefined;
  /** Asked once when the goal stalls. */
  readonly advisor?: Advisor | undefined;
  readonly waitsForLimit?: boolean | undefined;
  readonly prices?: PriceOverrides | undefined;
  /** What a goal's cap on cost is held against, where other runs share it. Absent, this run's own spending. */
  readonly spent?: Effect.Effect<Bill> | undefined;
  /** Told after each turn, however it ended, and at the end of the run. */
  readonly onTally?: ((tally: Tally) => Effect.Effect<void>) | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  /** Told what trimtab itself decides and does. */
  readonly onNote?: ((line: string) => Effect.Effect<void>) | undefined;
}
