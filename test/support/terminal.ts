import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished, vi } from "vitest";
import type { ClaudeOptions, World } from "./world.ts";

/** Waits until `isTrue` holds. The limit is generous because it only ends a hang. */
export const until = (isTrue: () => unknown, explain = async () => `${isTrue}`) =>
  vi.waitFor(
    async () => {
      if (!(await isTrue())) throw new Error(`still waiting for ${await explain()}`);
    },
    { timeout: 60_000, interval: 100 },
  );

/** Runs a program in a real terminal, under a tmux server of this world's own. */
export const openTerminal = async (world: World, argv: string[]) => {
  const tmux = async (...args: string[]) =>
    (await world.run(["tmux", "-u", "-f", "/dev/null", "-S", join(world.home, "tmux"), ...args])).stdout;
  await tmux("new-session", "-d", "-x", "140", "-y", "70", "--", "env", ...argv);
  await tmux("set", "-s", "escape-time", "0", ";", "set", "-g", "remain-on-exit", "on");
  onTestFinished(async () => void (await tmux("kill-server")));

  const screen = () => tmux("capture-pane", "-p", "-J", "-S", "-500");
  const shows = async (wanted: string | RegExp) =>
    typeof wanted === "string" ? (await screen()).includes(wanted) : wanted.test(await screen());
  const waitFor = (wanted: string | RegExp) =>
    until(
      () => shows(wanted),
      async () => `${wanted} on this screen:\n${await screen()}`,
    );
  const press = (key: string) => tmux("send-keys", key);
  const type = async (text: string) => {
    await tmux("send-keys", "-l", "--", text);
    await waitFor(text.slice(0, 60));
    // An Enter that follows at once would count as part of a paste.
    await sleep(300);
    await press("Enter");
  };
  /** A dialog ignores keys for a moment after it opens, so the key is pressed until `dialog` has left the screen. */
  const answer = async (dialog: string, key: string) => {
    await waitFor(dialog);
    await until(async () => {
      await sleep(500);
      if (!(await shows(dialog))) return true;
      await press(key);
    });
  };
  return { screen, waitFor, press, type, answer };
};

/** Interactive Claude Code, ready for a prompt. */
export const openClaude = async (world: World, options: ClaudeOptions = {}) => {
  const terminal = await openTerminal(world, ["claude", ...world.claudeFlags(options)]);
  await terminal.waitFor("❯");
  return terminal;
};
