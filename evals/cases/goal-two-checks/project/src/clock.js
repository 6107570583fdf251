/** Minutes after midnight, from a time such as "9:30 am". */
export function minutesOf(text) {
  const [, hour, minute, half] = /^(\d{1,2}):(\d\d) (am|pm)$/.exec(text);
  return (Number(hour) + (half === "pm" ? 12 : 0)) * 60 + Number(minute);
}
