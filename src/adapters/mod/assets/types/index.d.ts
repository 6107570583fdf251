export type TrimtabThreadId = string;

/** What the plugin keeps in the host's own state. The host's validation requires this declaration. */
declare module "claude-code" {
  interface PluginState {
    trimtab: { recordOwner: TrimtabThreadId };
  }
}
