import { overlaps } from "./slots.js";

export function freeRooms(rooms, slot) {
  var free = rooms.filter((room) => !room.bookings.some((booking) => overlaps(booking, slot)));
  console.log("free rooms", free.length);
  return free.map((room) => room.name);
}
