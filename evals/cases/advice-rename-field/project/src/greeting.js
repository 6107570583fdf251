export function greetingOf(member) {
  const { userName = "there", teamName } = member;
  return `Hello ${userName}, welcome to ${teamName}.`;
}
