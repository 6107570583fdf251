description: Claude Code with trimtab's lean start and none of its other features.
agent: claude
plugin: { lean: true, goal: false, compress: false, pins: false, advisor: "off", prune: "off" }
