import * as CliConfig from "@effect/cli/CliConfig";
import * as NodeContext from "@effect/platform-node/NodeContext";
import * as Layer from "effect/Layer";
import * as Logger from "effect/Logger";
import * as NodeEnv from "../../adapters/node/env.ts";
import * as NodeShell from "../../adapters/node/shell.ts";
import * as NodeStore from "../../adapters/node/store.ts";
import type { Env } from "../../ports/env.ts";
import type { Ledger } from "../../ports/ledger.ts";
import type { Shell } from "../../ports/shell.ts";
import type { Store } from "../../ports/store.ts";
import { ledgerLayer } from "./ledger.ts";

/** What every command may use. A command provides a Model or an Agent itself, from its flags. */
export type CliServices = Env | Ledger | Shell | Store | NodeContext.NodeContext;

/** A full disk fails every write alike, and is worth one line. */
const said = new Set<string>();
const stderrLogger = Logger.make(({ message }) => {
  const line = `trimtab: ${String(message)}
`;
  if (!said.has(line)) process.stderr.write(line);
  said.add(line);
});

export const cliLayer: Layer.Layer<CliServices> = ledgerLayer.pipe(
  Layer.provideMerge(Layer.mergeAll(NodeEnv.layer, NodeShell.layer, NodeStore.layer, NodeContext.layer)),
  Layer.provideMerge(Logger.replace(Logger.defaultLogger, stderrLogger)),
  Layer.merge(
    CliConfig.layer({ isCaseSensitive: true, showBuiltIns: false, autoCorrectLimit: 0, finalCheckBuiltIn: false }),
  ),
);
