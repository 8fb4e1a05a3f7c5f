-- Prints the joints' rows inside LÖVE, one a line, with tabs between the values.
require("bench.joints.rows")(print)
os.exit(0)
