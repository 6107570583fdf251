import { clip } from "../domain/clip.ts";
import background from "./background.md";
import type { Task } from "./list.ts";

/** The trailer by which a commit says which task it has met. */
export const TRAILER = "Trimtab-Task";

/** A task that opens with a path must not pass for one of the agent's slash commands. */
export const promptOf = (task: Task): string =>
  [
    task.text.startsWith("/") ? `Task: ${task.text}` : task.text,
    background.trim(),
    task.background && `<list-background>\n${task.background}\n</list-background>`,
  ]
    .filter(Boolean)
    .join("\n\n");

/** Part of a branch's name: `fix-the-parser`. */
export const slugOf = (text: string): string =>
  [
    ...(
      text
        .normalize()
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu) ?? ["list"]
    ).join("-"),
  ]
    .slice(0, 40)
    .join("")
    .replace(/-$/, "");

/** The first of `name`, `name-2`, `name-3`… that no branch has, as its name or as a folder. */
export const freeNameOf = (name: string, taken: ReadonlyArray<string>): string => {
  for (let count = 1; ; count++) {
    const free = count === 1 ? name : `${name}-${count}`;
    if (!taken.some((it) => it === free || it.startsWith(`${free}/`))) return free;
  }
};

const SUBJECT_CHARS = 72;

export const metMessageOf = ({ id, title, text }: Task, commands: ReadonlyArray<string>): string => {
  const subject = clip(title, SUBJECT_CHARS);
  const body = text.startsWith(subject) ? text.slice(subject.length).trim() : text;
  const passed = commands.map((command) => `Passed: ${command}`).join("\n");
  return `${[subject, body, passed, `${TRAILER}: ${id}`].filter(Boolean).join("\n\n")}\n`;
};

export const asideMessageOf = (title: string, reason: string): string =>
  `${clip(`Set aside: ${title}`, SUBJECT_CHARS)}\n\n${reason.replaceAll("\0", "")}\n`;
