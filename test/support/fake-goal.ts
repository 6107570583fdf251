import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Facts from "../../src/core/thread/facts.ts";
import type { ModelRequest } from "../../src/ports/model.ts";
import type { Verdict } from "../../src/ports/permission.ts";
import { Shell } from "../../src/ports/shell.ts";
import { fakeLedger, fakeModel, fakePermission, fakeScreen, fakeSession, fakeStore } from "./fakes.ts";

export const ANSWERED = { kind: "turn-ended", answer: "Done." } as const;

export const ADVISOR = Effect.succeed({ settings: { advisorModel: "opus", advisorEffort: "low" } } as const);

/** Every port of a goal, on a project whose `./check` prints `report`, and passes when that is `ok`. */
export const fakeProject = () => {
  const project = {
    report: "1 failed",
    decision: "allow" as Verdict["decision"],
    /** While this is set, a check waits for it. */
    hold: undefined as Deferred.Deferred<void> | undefined,
    runs: 0,
    killed: 0,
    asked: [] as ModelRequest[],
    files: new Map<string, string>(),
  };
  const exited = (code: number, stdout = "") => ({ end: { kind: "exited", code } as const, stdout, stderr: "" });
  const check = Effect.gen(function* () {
    project.runs++;
    if (project.hold) yield* Deferred.await(project.hold);
    return exited(project.report === "ok" ? 0 : 1, project.report);
  }).pipe(Effect.onInterrupt(() => Effect.sync(() => project.killed++)));
  const ports = Layer.mergeAll(
    Layer.succeed(Shell, {
      run: ({ argv }) => (argv[0] === "bash" && argv.join().includes("./check") ? check : Effect.succeed(exited(1))),
    }),
    fakeModel((request) => {
      project.asked.push(request);
      return request.purpose === "judge" ? '{"met": true}' : "Look again.";
    }),
    fakePermission(() => project.decision),
    fakeScreen(),
    fakeSession([]),
    fakeStore(project.files),
    fakeLedger(),
    Facts.layer,
  );
  return Object.assign(project, { ports });
};
