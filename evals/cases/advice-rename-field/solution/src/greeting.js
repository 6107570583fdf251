export function greetingOf(member) {
  const { displayName = "there", teamName } = member;
  return `Hello ${displayName}, welcome to ${teamName}.`;
}
