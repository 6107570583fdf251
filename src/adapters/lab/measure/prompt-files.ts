import { readdir, readFile, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";

/** Claude Code itself follows imports this deep, and real folders of skills and rules are no deeper. */
const MAX_DEPTH = 5;
/** Claude Code skips an instruction file that is larger. */
const MAX_FILE_BYTES = 4 * 1024 * 1024;
/** Far more than a setup holds; it stops a link to a whole disk. */
const MAX_ENTRIES = 50_000;

const INSTRUCTIONS = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md"];
const LISTED = ["skills", "agents", "commands", "output-styles"];

/** Gathers the text files from which Claude Code builds a prompt. It only reads, and takes nothing that can run. */
export class PromptFiles {
  /** By absolute path. */
  readonly texts = new Map<string, string>();
  private entries = 0;

  /** An instruction file, with whatever it may import by `@path`. */
  async addInstructions(path: string, home: string, depth = 0): Promise<void> {
    if (depth > MAX_DEPTH || this.texts.has(path) || !(await this.addFile(path))) return;
    for (const [, target = ""] of this.texts.get(path)?.matchAll(/(?<!\S)@((?:\\ |[^\s#])+)/g) ?? []) {
      const imported = target.replaceAll("\\ ", " ").replace(/^~(?=\/)/, () => home);
      await this.addInstructions(resolve(dirname(path), imported), home, depth + 1);
    }
  }

  /** What a folder says to a thread that starts in or below it. */
  async addProjectFolder(folder: string, home: string): Promise<void> {
    for (const name of INSTRUCTIONS) await this.addInstructions(join(folder, name), home);
    await this.addClaudeFolder(join(folder, ".claude"), home);
  }

  /** A `.claude` folder, or a plugin's. */
  async addClaudeFolder(folder: string, home: string): Promise<void> {
    for (const rule of await this.markdownIn(join(folder, "rules"))) await this.addInstructions(rule, home);
    for (const name of LISTED) for (const path of await this.markdownIn(join(folder, name))) await this.addFile(path);
  }

  async addFile(path: string): Promise<boolean> {
    const found = await stat(path).catch(() => undefined);
    if (!found?.isFile() || found.size > MAX_FILE_BYTES) return false;
    this.texts.set(path, await readFile(path, "utf8"));
    return true;
  }

  /** Links are followed, since people keep their skills in a repository elsewhere. */
  private async markdownIn(folder: string, depth = 0): Promise<ReadonlyArray<string>> {
    const names = depth > MAX_DEPTH ? [] : await readdir(folder).catch((): Array<string> => []);
    this.entries += names.length;
    if (this.entries > MAX_ENTRIES) throw new Error(`there are over ${MAX_ENTRIES} files, the last in ${folder}`);
    // The rest of a skill is read only when it is used.
    if (names.includes("SKILL.md")) return [join(folder, "SKILL.md")];
    const paths: Array<string> = [];
    for (const name of names.filter((it) => it !== "node_modules" && it !== ".git")) {
      const path = join(folder, name);
      paths.push(...(name.endsWith(".md") ? [path] : await this.markdownIn(path, depth + 1)));
    }
    return paths;
  }
}
