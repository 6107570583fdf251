import { tableOf } from "../../src/cli/views/table.ts";
import { countOf } from "../../src/core/domain/count.ts";
import { LOADS, runChain, sumOf } from "../support/chains.ts";

const POLICIES = ["native", "bounded", "auto"];
const LENGTHS = [5, 15];

export async function bench() {
  console.log("Chains of `trimtab run` on the real Codex and its default model, with an ideal prompt cache.");
  console.log("Cache-weighted counts a cached token at its price against a fresh one: a tenth, where none is known.");
  console.log("The scripted agent does the same work in a fresh thread; a real one would read some files again.");
  for (const [name, load] of Object.entries(LOADS)) {
    const chains = await Promise.all(POLICIES.map((policy) => runChain(policy, load, Math.max(...LENGTHS))));
    for (const length of LENGTHS) {
      const sums = chains.map((chain) => {
        const turns = chain.slice(0, length);
        return {
          chars: sumOf(turns, (it) => it.chars),
          total: sumOf(turns, (it) => it.served.totalInput),
          uncached: sumOf(turns, (it) => it.served.uncachedInput),
          weighted: Math.round(sumOf(turns, (it) => it.weighted)),
          threads: new Set(turns.map((it) => it.report.threadId)).size,
        };
      });
      const [native, bounded, auto] = sums;
      const heads = ["Memory", "Request characters", "Total input", "Uncached", "Cache-weighted", "Threads"];
      const rows = sums.map((sum, at) => [POLICIES[at], ...Object.values(sum).map(countOf)]);
      console.log(`\n${name}, ${length} turns, each with ${load.results} × ${load.bytes} bytes of tool results`);
      console.log(tableOf([heads, ...rows], "lrrrrr"));
      const ratios = [
        `native / bounded: ${(native.chars / bounded.chars).toFixed(2)} in characters`,
        `${(native.weighted / bounded.weighted).toFixed(2)} cache-weighted`,
        `auto / the better of them: ${(auto.weighted / Math.min(native.weighted, bounded.weighted)).toFixed(2)} cache-weighted`,
      ];
      console.log(ratios.join("; "));
    }
  }
}
