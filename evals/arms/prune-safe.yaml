description: Claude Code with trimtab's pruning at safe, and none of its other features.
agent: claude
plugin: { prune: safe, lean: false, goal: false, compress: false, pins: false, advisor: "off" }
