import { overlaps } from "./slots.js";

export function freeRooms(rooms, slot) {
  const free = rooms.filter((room) => !room.bookings.some((booking) => overlaps(booking, slot)));
  return free.map((room) => room.name);
}
