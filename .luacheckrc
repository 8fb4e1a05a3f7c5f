std = "min"
max_line_length = 120
read_globals = { "love" }
exclude_files = { "build" }

files["spec"] = { std = "max+busted" }
files["lua/tileweld/meta"] = { unused_args = false }
