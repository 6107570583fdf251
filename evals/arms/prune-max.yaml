description: Claude Code with trimtab's pruning at max, and none of its other features.
agent: claude
plugin: { prune: max, lean: false, goal: false, compress: false, pins: false, advisor: "off" }
