# `make bench [QUICK=1] [ONLY=section]`. docs/performance.md describes it.
OPENCV_CFLAGS ?= -I/usr/include/opencv4
OPENCV_LIBS ?= -lopencv_imgproc -lopencv_core
CLIPPER_CFLAGS ?= -I/usr/include/polyclipping
CLIPPER_LIBS ?= -lpolyclipping
TCOD_LIBS ?= -ltcod
PEER_CFLAGS = $(patsubst -I%,-isystem %,$(OPENCV_CFLAGS) $(CLIPPER_CFLAGS))

BENCH_OBJECTS = $(patsubst %,$(BUILD)/bench/native/%.o,maps module ours peers)
BENCH_ENGINE_FLAGS = $(if $(filter 3%,$(BOX2D_VERSION)),-DBENCH_BOX2D_3)
LINT_FLAGS += $(OPENCV_CFLAGS) $(CLIPPER_CFLAGS) $(BENCH_ENGINE_FLAGS)

bench-peers:
	@printf '#include <%s>\n' clipper.hpp opencv2/imgproc.hpp libtcod/path.h | $(CXX) $(PEER_CFLAGS) -x c++ -E - >/dev/null 2>&1 || \
	  { echo 'The benchmark needs libopencv-imgproc-dev, libpolyclipping-dev and libtcod-dev: run `make setup bench`.' >&2; exit 1; }

# -O3 is for the peers written here. The library keeps its usual flags.
$(BUILD)/bench/native/%.o: bench/native/%.cpp $(BUILD)/settings | bench-peers
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(COMMON_FLAGS) $(LUA_CFLAGS) $(PEER_CFLAGS) $(EXTRA_FLAGS) $(CPPFLAGS) $(CXXFLAGS) -O3 -c $< -o $@

$(BUILD)/bench/native.$(SO): $(BENCH_OBJECTS) $(BUILD)/libtileweld.a
	$(CXX) $(SHARED) $(LDFLAGS) $^ $(OPENCV_LIBS) $(CLIPPER_LIBS) -ljansson $(LUA_LIBS) -o $@

$(BUILD)/bench/tcod.$(SO): $(BUILD)/bench/native/tcod.o
	$(CXX) $(SHARED) $(LDFLAGS) $^ $(TCOD_LIBS) $(LUA_LIBS) -o $@

$(BUILD)/bench/native/engine.o: EXTRA_FLAGS += $(BOX2D_CFLAGS) $(BENCH_ENGINE_FLAGS)
$(BUILD)/bench/native/engine.o: $(BUILD)/box2d-settings

$(BUILD)/bench/engine.$(SO): $(BUILD)/bench/native/engine.o
	$(CXX) $(SHARED) $(LDFLAGS) $^ $(BOX2D_LIBS) $(LUA_LIBS) -o $@

bench:
	@$(if $(BOX2D_VERSION),,echo 'The benchmark needs Box2D: run `make setup bench`.' >&2; exit 1)
	@$(MAKE) -s -j$(JOBS) all $(patsubst %,$(BUILD)/bench/%.$(SO),native engine tcod)
	@$(MAKE) -s -j$(JOBS) LUA_VERSION=5.1 BUILD=build/5.1 core
	@$(WITH_LUA) LOVE_CPATH='$(abspath build/5.1)/?.$(SO);;' QUICK='$(QUICK)' ONLY='$(ONLY)' \
	  LUA='$(LUA)' BOX2D_VERSION='$(BOX2D_VERSION)' \
	  COMPILER="$$($(CC) --version | head -n 1), $(CFLAGS)" $(LUA) bench/main.lua

.PHONY: bench bench-peers
