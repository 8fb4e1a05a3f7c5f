LUA_VERSION ?= 5.4
LUA ?= lua$(LUA_VERSION)
BUILD ?= build/$(LUA_VERSION)
CFLAGS ?= -O2 -g
LUA_CFLAGS ?= $(shell pkg-config --cflags lua$(LUA_VERSION))
COMMON_FLAGS = -fPIC -fvisibility=hidden -ffp-contract=off -Wall -Wextra -MMD -MP
SHARED = -shared

CORE_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard csrc/core/*.c csrc/core/terrain/*.c))
BINDING_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard csrc/lua/*.c))
MODULES = $(BUILD)/tileweld/core.so
WITH_LUA = LUA_PATH='$(CURDIR)/lua/?.lua;$(CURDIR)/lua/?/init.lua;$(CURDIR)/?.lua;;' LUA_CPATH='$(abspath $(BUILD))/?.so;;'

.DEFAULT_GOAL := all
-include csrc/box2d/module.mk csrc/formats/module.mk bench/bench.mk
include .make/lint.mk

all: $(MODULES)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c11 $(COMMON_FLAGS) $(LUA_CFLAGS) $(EXTRA_FLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/libtileweld.a: $(CORE_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/tileweld/core.so: $(BINDING_OBJECTS) $(BUILD)/libtileweld.a
	@mkdir -p $(@D)
	$(CC) $(SHARED) $(LDFLAGS) $^ -lm -o $@

SPECS ?= spec
busted: all
	$(WITH_LUA) $(LUA) $(shell command -v busted) $(SPECS)

.PHONY: all busted
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
