# tileweld.engine, on the Box2D in BOX2D_DIR, or else the one that pkg-config knows, or else the first in these.
BOX2D_PREFIXES ?= /usr/local /opt/homebrew /opt/local /usr
BOX2D_SUPPORTED = Box2D 2.4 from 2.4.1 or 3.1 from 3.1.1

box2d = $(shell BOX2D_PREFIXES='$(BOX2D_PREFIXES)' sh csrc/box2d/find.sh $(1) '$(PKG_CONFIG)' '$(BOX2D_DIR)')
BOX2D_VERSION := $(call box2d,version)
BOX2D_BACKEND = $(if $(word 2,$(BOX2D_VERSION)),,$(wildcard $(addprefix csrc/box2d/v$(subst .,_,$(BOX2D_VERSION))/*.,c cpp)))
UNBUILT += $(filter-out $(BOX2D_BACKEND),$(wildcard csrc/box2d/v*/*))
ENGINE = $(BUILD)/tileweld/engine.$(SO)

ifneq ($(BOX2D_BACKEND),)

BOX2D_CFLAGS := $(call box2d,cflags)
BOX2D_LIBS := $(call box2d,libs)
BOX2D_OBJECTS = $(patsubst %,$(BUILD)/%.o,$(BOX2D_BACKEND))
ENGINE_SOURCES = $(wildcard csrc/box2d/*.c) $(filter %/args.c %/contacts.c %/heap.c,$(call sources_in,csrc/lua))
ENGINE_OBJECTS = $(ENGINE_SOURCES:%.c=$(BUILD)/%.o)
MODULES += $(ENGINE)
LINT_FLAGS += $(BOX2D_CFLAGS)

# Changes with the choice of Box2D, and rebuilds only what depends on it.
$(BUILD)/box2d-settings: FORCE
	@mkdir -p $(@D)
	@echo "$(BOX2D_VERSION) $(BOX2D_CFLAGS) $(BOX2D_LIBS) $(call box2d,checksum)" >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(ENGINE_OBJECTS): | lua-headers
$(BOX2D_OBJECTS): $(BUILD)/%.o: % $(BUILD)/settings $(BUILD)/box2d-settings
	@mkdir -p $(@D)
	$(if $(filter %.c,$<),$(CC) -std=c11 $(CFLAGS),$(CXX) -std=c++11 $(CXXFLAGS)) $(COMMON_FLAGS) $(BOX2D_CFLAGS) $(CPPFLAGS) -c $< -o $@

$(ENGINE): $(ENGINE_OBJECTS) $(BOX2D_OBJECTS) $(BUILD)/libtileweld.a
	@mkdir -p $(@D)
	$(if $(filter %.c,$(BOX2D_BACKEND)),$(CC),$(CXX)) $(SHARED) $(LDFLAGS) $^ $(BOX2D_LIBS) $(LUA_LIBS) -lm -o $@

else ifneq ($(BOX2D_DIR),)

BOX2D_PROBLEM = $(if $(BOX2D_VERSION),Found Box2D $(BOX2D_VERSION),There is no include/box2d in BOX2D_DIR=$(BOX2D_DIR))
MODULES += $(ENGINE)
$(ENGINE): FORCE
	@echo '$(BOX2D_PROBLEM). tileweld supports $(BOX2D_SUPPORTED): set BOX2D_DIR to the prefix of one.' >&2; exit 1

else

LEFT_OUT += box2d
BOX2D_VERSION_FOUND := $(if $(BOX2D_VERSION),; this system has $(BOX2D_VERSION))
BOX2D_VERSION :=

endif
