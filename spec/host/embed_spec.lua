describe("examples/embed #nosan", function()
  local box2d = os.getenv("BOX2D_DIR") or ""
  local found = box2d ~= "" or os.execute("pkg-config --exists box2d")
  if _VERSION ~= "Lua 5.4" or not found then
    -- The example embeds Lua 5.4, so one run covers it.
    return _VERSION == "Lua 5.4" and pending("needs Box2D") or nil
  end

  it("builds, and its script digs the crate down three cells", function()
    local build = (os.getenv("BUILD") or "build/5.4"):gsub("^[^/]", "../../%0")
    local command = "MAKEFLAGS= make -s -C examples/embed run MODULES='%s' OUT='%s/embed' 2>&1"
    local run = assert(io.popen(command:format(build, build)))
    local output = run:read("*a")
    assert(run:close(), output)
    assert.equal(
      "the crate is at y = 1.6; digging cell 3, 2\n"
        .. "the crate is at y = 2.6; digging cell 3, 3\n"
        .. "the crate is at y = 3.6; digging cell 3, 4\n"
        .. "the crate rests at y = 4.6\n",
      output
    )
  end)
end)
