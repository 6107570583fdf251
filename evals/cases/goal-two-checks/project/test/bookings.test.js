import assert from "node:assert/strict";
import { test } from "node:test";
import { minutesOf } from "../src/clock.js";
import { freeRooms } from "../src/rooms.js";
import { merged } from "../src/slots.js";

const slot = (start, end) => ({ start, end });
const rooms = [{ name: "Attic", bookings: [slot(540, 600)] }];

test("a booked room is not free", () => assert.deepEqual(freeRooms(rooms, slot(570, 630)), []));

test("a room is free the minute a booking ends", () => assert.deepEqual(freeRooms(rooms, slot(600, 660)), ["Attic"]));

test("touching slots are joined", () => assert.deepEqual(merged([slot(60, 90), slot(0, 60)]), [slot(0, 90)]));

test("a slot inside another adds nothing", () => assert.deepEqual(merged([slot(0, 90), slot(10, 20)]), [slot(0, 90)]));

test("reads an afternoon time", () => assert.equal(minutesOf("1:05 pm"), 785));

test("reads the hour after noon", () => assert.equal(minutesOf("12:30 pm"), 750));
