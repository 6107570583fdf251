import * as Schema from "effect/Schema";
import * as v from "valibot";

/** Lets a record that only the CLI reads hold a shape that it shares with the plugin, which carries no Schema. */
export const schemaOf = <A>(shape: v.GenericSchema<A>): Schema.Schema<A> =>
  Schema.declare((value): value is A => v.is(shape, value));
