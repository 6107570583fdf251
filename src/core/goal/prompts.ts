import type { FailingCheck } from "../domain/command-output.ts";
import type { Failure, Goal } from "./state.ts";
import advised from "./text/advised.md";
import conduct from "./text/conduct.md";
import opening from "./text/opening.md";
import putBack from "./text/put-back.md";
import retry from "./text/retry.md";
import stallQuestion from "./text/stall-question.md";
import { demandLinesOf, failureLineOf } from "./wording.ts";

const TAGS = /<(?=\/(?:trimtab-goal|goal|checks|failure|advice|claim|passed|files|changes|tool-calls|answer)>)/gi;

/** Text inside a tag. It cannot close that tag or one around it. */
export const tagged = (tag: string, text: string): string =>
  `<${tag}>\n${text.trim().replace(TAGS, "&lt;")}\n</${tag}>`;

const promptOf = (...parts: ReadonlyArray<string>): string =>
  ["<trimtab-goal>", ...parts.map((part) => part.trim()), "</trimtab-goal>"].join("\n");

const failureOf = (failure: Failure): string => tagged("failure", `${failureLineOf(failure)}\n${failure.output}`);

/** For a goal that is set or resumed. */
export const openingPromptOf = ({ plan }: Pick<Goal, "plan">): string =>
  promptOf(opening, conduct, tagged("goal", plan.condition), tagged("checks", demandLinesOf(plan).join("\n")));

export const retryPromptOf = ({ failures }: Goal): string => promptOf(retry, conduct, ...failures.map(failureOf));

export const putBackPromptOf = ({ failures }: Goal): string =>
  promptOf(putBack, conduct, tagged("failure", failures.map(failureLineOf).join("\n")));

/** The advisor is asked for ten short lines. */
const ADVICE_CHARS = 3000;

export const advisedPromptOf = ({ failures }: Goal, advice: string): string =>
  promptOf(
    retry,
    conduct,
    ...failures.map(failureOf),
    advised,
    tagged("advice", advice.slice(0, ADVICE_CHARS).toWellFormed()),
  );

/** What the advisor is told of a stall, in the words that its workflow takes. */
export interface Stall {
  readonly question: string;
  readonly goal: string;
  readonly failingCheck: FailingCheck | undefined;
}

export const stallOf = ({ plan, failures: [failure] }: Goal): Stall => ({
  question: stallQuestion.trim(),
  goal: plan.condition,
  failingCheck: failure && { command: failure.command ?? "the goal's judge", output: failure.output || failure.ending },
});
