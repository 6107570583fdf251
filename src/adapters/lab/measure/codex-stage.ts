import { join } from "node:path";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { type Settings, settingsOf } from "../../../core/domain/settings.ts";
import { Ledger } from "../../../ports/ledger.ts";
import type { ShellError } from "../../../ports/shell.ts";
import { Store } from "../../../ports/store.ts";
import { putBehindProxy } from "../../codex-proxy/launch.ts";
import * as NodeStore from "../../node/store.ts";
import type { ProxyError } from "../../proxy/relay.ts";
import { holdToLoopback, makeStage, SCRIPTED_KEY, type Stage, type StageOptions } from "../../scripted/launcher.ts";
import type { Exchange } from "../../scripted/script.ts";
import { NoRequestError } from "./first-request.ts";

/** The end of what a failed host printed is where it says why. */
const REASON_CHARS = 600;

export interface CodexStage extends Stage {
  /** Runs `codex exec` once, behind a proxy with these settings or one that changes nothing, and gives its requests. */
  readonly exec: (
    args: ReadonlyArray<string>,
    settings: Partial<Settings> | "stock",
  ) => Effect.Effect<readonly [Exchange, ...Exchange[]], ShellError | ProxyError | NoRequestError>;
}

/** A stage on which Codex takes the scripted model for OpenAI itself, to which it sends more tools than to any other. */
export const makeCodexStage = (
  options: StageOptions,
  ledger: Ledger["Type"] = { record: () => Effect.void },
): Effect.Effect<CodexStage, ShellError, Scope.Scope> =>
  Effect.map(Effect.zipRight(holdToLoopback("codex"), makeStage(options)), (stage) => ({
    ...stage,
    exec: (args, given) =>
      Effect.gen(function* () {
        const provider = [
          'model_provider="openai"',
          `openai_base_url="${stage.model.url}/v1"`,
          "features.plugins=false",
        ];
        const plain = {
          args: ["exec", ...provider.flatMap((it) => ["-c", it]), ...args],
          env: { ...stage.env, CODEX_API_KEY: SCRIPTED_KEY },
        };
        const rewriting = given === "stock" ? undefined : { settings: settingsOf(given).settings, isMetered: true };
        const launch = yield* putBehindProxy(plain, { rewriting });
        const earlier = stage.model.requests.length;
        const { stderr } = yield* stage.launch(["codex", ...launch.args], { env: launch.env });
        const [first, ...later] = stage.model.requests.slice(earlier);
        if (first !== undefined) return [first, ...later] as const;
        return yield* new NoRequestError({
          message: `Codex sent no request: ${stderr.trim().slice(-REASON_CHARS) || "it printed nothing"}`,
        });
      }).pipe(
        Effect.scoped,
        Effect.provideService(Store, NodeStore.make(join(stage.home, "state"))),
        Effect.provideService(Ledger, ledger),
      ),
  }));
