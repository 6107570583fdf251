import * as FastCheck from "effect/FastCheck";

// Property tests repeat exactly. TRIMTAB_TEST_SEED tries other inputs.
FastCheck.configureGlobal({ seed: Number(process.env.TRIMTAB_TEST_SEED ?? 20261225) });
