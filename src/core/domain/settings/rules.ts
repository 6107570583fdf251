import { lines, toggle } from "./setting.ts";

export const rulesSettings = {
  askBeforePublishing: toggle(
    false,
    { only: true },
    "Ask before `git push`, `npm publish` and their kin, even where a rule allows them.",
  ),
  commitLines: lines("adds", "Lines that every commit message must hold."),
  pullRequestLines: lines("adds", "Lines that the body of every pull request must hold."),
};
