description: trimtab's /goal, which runs the checks. Its other features are off.
agent: claude
plugin: { goal: true, lean: false, compress: false, pins: false, advisor: "off", adviseOnStall: false, prune: "off" }
