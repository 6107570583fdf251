import { cutNoise, type Format } from "../format.ts";
import { fix } from "../line.ts";

/** Every path stays. So does advice on a merge or rebase under way, which says what state the tree is in. */
export const gitStatus: Format = {
  name: "git-status",
  signature: /^(?:Changes (?:to be committed|not staged for commit)|Untracked files|Unmerged paths):$/,
  read: (lines) => {
    cutNoise(lines, { hints: /^ {2}\(use "git (?:add|restore|rm|checkout|reset|push|pull)\b[^"]*" to [^)]*\)$/ });
    for (const line of lines) if (line.text.startsWith("\t")) fix(line);
  },
};
