import { lines, toggle } from "./setting.ts";

export const rulesSettings = {
  askBeforePublishing: toggle(
    false,
    "Ask before `git push`, `npm publish` and their kin, even where a rule allows them.",
  ),
  commitLines: lines("Lines that every commit message must hold."),
  pullRequestLines: lines("Lines that the body of every pull request must hold."),
};
