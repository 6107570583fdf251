/**
 * The ids that Claude Code was seen to use. Each depends on the model, the mode or a setting, so one run shows only
 * some of them. An id that is not here passes through the lean start unchanged.
 */
export const KNOWN_IDS: Readonly<
  Record<"tools" | "sections" | "attachments" | "agents" | "skills", ReadonlyArray<string>>
> = {
  tools: `Agent AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree ExitPlanMode
    ExitWorktree Glob Grep ListAgents McpTaskCheck Monitor NotebookEdit Read ReportFindings ScheduleWakeup SendMessage
    Skill TaskCreate TaskGet TaskList TaskStop TaskUpdate ToolSearch WebFetch WebSearch Workflow Write`.split(/\s+/),
  sections: `act_dont_rederive action_caution actions autonomy_append bare communication context_management doing_tasks
    env_info_simple fable_identity finishing_work intro lean_body legitimate_work llm_rnd_capabilities memory
    notes_and_feedback original_games original_works pronouns session_guidance system tone tools total_tokens
    user_privacy`.split(/\s+/),
  attachments:
    `agent_listing_delta auto_mode date deferred_tools_delta environment language mcp_instructions_delta model
    output_style output_style_instructions plan_mode remote_session_change sandbox_instructions session_context
    skill_listing total_tokens_reminder`.split(/\s+/),
  agents: "claude claude-code-guide Explore general-purpose Plan statusline-setup".split(" "),
  skills: `claude-api code-review dataviz fewer-permission-prompts init keybindings-help loop plugin-authoring run
    security-review simplify update-config workflow-authoring`.split(/\s+/),
};

/** The ids that the lean start acts on and that `claude -p` shows for every current model. One missing is a lost cut. */
export const EXPECTED_IDS: typeof KNOWN_IDS = {
  tools: "Agent Bash Edit ListAgents Read ReportFindings ScheduleWakeup Skill ToolSearch Workflow Write".split(" "),
  sections: ["act_dont_rederive", "context_management", "env_info_simple", "memory", "session_guidance"],
  attachments: ["agent_listing_delta", "skill_listing"],
  agents: ["claude", "Explore", "general-purpose", "Plan", "statusline-setup"],
  skills: KNOWN_IDS.skills,
};
