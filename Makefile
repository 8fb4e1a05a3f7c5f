# `make help` lists the goals. docs/install.md describes the variables.
LUA_VERSION ?= 5.4

# Where `make setup` puts the programs that Debian does not package.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tileweld
TOOLS ?= $(CACHE)/tools

ifneq ($(filter setup,$(MAKECMDGOALS)),)
# The rest of this file probes for libraries as it is read, so the other goals go to a second make.
# FOR names goals to install for without making them.
LATER = $(filter-out setup,$(MAKECMDGOALS))
.PHONY: setup $(LATER)
setup:
	@sh .make/setup.sh "$(CACHE)" "$(TOOLS)" $(LUA_VERSION) $(LATER) $(FOR)
	@$(if $(LATER),$(MAKE) --no-print-directory $(LATER))
$(LATER): setup
	@:
else

BUILD ?= build/$(LUA_VERSION)
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
PKG_CONFIG ?= pkg-config
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory
IN_PARALLEL = $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

# Systems name the same Lua differently. `make setup` puts Lua 5.5, which Debian lacks, in the cache.
lua_names = lua$(1) lua-$(1) lua$(subst .,,$(1)) $(if $(filter 5.1,$(1)),luajit)
find_lua = $(or $(firstword $(foreach name,$(call lua_names,$(1)),$(if $(shell command -v $(name)),$(name)))),$(wildcard \
  $(CACHE)/lua$(1)/bin/lua),lua)
ifndef LUA
  LUA := $(call find_lua,$(LUA_VERSION))
endif
ifndef LUA_CFLAGS
  LUA_PACKAGE := $(shell for name in $(call lua_names,$(LUA_VERSION)) '$(CACHE)/lua$(LUA_VERSION)/lib/pkgconfig/lua.pc'; do \
    $(PKG_CONFIG) --exists "$$name" 2>/dev/null && echo "$$name" && break; done)
  LUA_CFLAGS := $(if $(LUA_PACKAGE),$(shell $(PKG_CONFIG) --cflags $(LUA_PACKAGE)))
endif

# A module takes Lua's symbols from the program that loads it, except on Windows, where it must name the DLL.
SYSTEM := $(shell $(CC) -dumpmachine 2>/dev/null)
SO = so
SHARED = -shared
ifneq ($(findstring mingw,$(SYSTEM))$(findstring windows,$(SYSTEM)),)
  SO = dll
  SHARED = -shared -static-libgcc
  LUA_LIBS ?= $(if $(LUA_PACKAGE),$(shell $(PKG_CONFIG) --libs $(LUA_PACKAGE)),-llua$(subst .,,$(LUA_VERSION)))
else ifneq ($(findstring darwin,$(SYSTEM)),)
  SHARED = -bundle -undefined dynamic_lookup
endif

# Fused multiply-adds would make results differ between processors.
COMMON_FLAGS = -fPIC -fvisibility=hidden -ffp-contract=off -Wall -Wextra -MMD -MP

sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
CORE_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(call sources_in,csrc/core))
BINDING_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(call sources_in,csrc/lua))
STATIC_MODULES = $(BUILD)/libtileweld-lua$(LUA_VERSION).a
MODULES = $(BUILD)/tileweld/core.$(SO)
WITH_LUA = LUA_PATH='$(CURDIR)/lua/?.lua;$(CURDIR)/lua/?/init.lua;$(CURDIR)/?.lua;;' \
  LUA_CPATH='$(abspath $(BUILD))/?.$(SO);;'

ifneq ($(ROCK_BOX2D_DIR),)
  BOX2D_DIR = $(ROCK_BOX2D_DIR)
endif

# Each optional module adds itself to MODULES, or its name to LEFT_OUT.
.DEFAULT_GOAL := all
-include csrc/box2d/module.mk csrc/formats/module.mk bench/bench.mk packaging/dist.mk packaging/web/web.mk
include .make/lint.mk .make/test.mk
-include packaging/check.mk spec/web/check.mk

NEEDS_box2d = tileweld.box2d, which needs $(BOX2D_SUPPORTED) (libbox2d-dev, or BOX2D_DIR=prefix)$(BOX2D_VERSION_FOUND)
NEEDS_formats = XML, JSON and compressed maps, which need libexpat1-dev, zlib1g-dev, libzstd-dev, libjansson-dev and libpcre2-dev

all: $(MODULES) $(STATIC_MODULES) $(BUILD)/bin/tileweld
	@$(foreach part,$(LEFT_OUT),echo 'Left out: $(NEEDS_$(part)).';) :

core: $(BUILD)/tileweld/core.$(SO)

# Changes whenever objects built earlier would be wrong.
SETTINGS = $(CC) $(CXX) $(LUA_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(CXXFLAGS) $(LDFLAGS)
$(BUILD)/settings: FORCE
	@mkdir -p $(@D)
	@echo '$(subst ',,$(SETTINGS))' | cmp -s - $@ || echo '$(subst ',,$(SETTINGS))' >$@

lua-headers:
	@echo '#include <lauxlib.h>' | $(CC) $(LUA_CFLAGS) $(CPPFLAGS) -x c -E - >/dev/null 2>&1 || \
	  { echo 'No C compiler, or no headers for Lua $(LUA_VERSION). Run `make setup`, or set LUA_CFLAGS=-Ifolder.' >&2; exit 1; }
$(BINDING_OBJECTS): | lua-headers

$(BUILD)/%.o: %.c $(BUILD)/settings
	@mkdir -p $(@D)
	$(CC) -std=c11 $(COMMON_FLAGS) $(LUA_CFLAGS) $(EXTRA_FLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

# The core is the same for every Lua and Box2D, so the specs' further builds take it from the first.
ifeq ($(CORE_FROM),)
$(BUILD)/libtileweld.a: $(CORE_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^
else
$(BUILD)/libtileweld.a: $(CORE_FROM)/libtileweld.a
	@mkdir -p $(@D)
	cp $< $@
endif

$(BUILD)/tileweld/core.$(SO): $(BINDING_OBJECTS) $(BUILD)/libtileweld.a
	@mkdir -p $(@D)
	$(CC) $(SHARED) $(LDFLAGS) $^ $(LUA_LIBS) -lm -o $@

# For a C program that links the native modules in. It needs libtileweld.a too.
$(STATIC_MODULES): $(sort $(BINDING_OBJECTS) $(FORMATS_OBJECTS) $(ENGINE_OBJECTS) $(BOX2D_OBJECTS))
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/bin/tileweld: FORCE
	@sh .make/launcher.sh $@ '$(LUA)' '$(CURDIR)/lua' '$(abspath $(BUILD))' $(SO)

run:
	@$(MAKE) -s -j$(JOBS) all
	@$(WITH_LUA) $(LUA) examples/demo/main.lua build/demo.svg
	@echo
	@$(WITH_LUA) $(LUA) examples/platformer/playthrough.lua

EXAMPLE ?= platformer
play:
	@$(MAKE) -s -j$(JOBS) LUA_VERSION=5.1 BUILD=build/5.1 all
	@$(subst $(abspath $(BUILD))/?,$(abspath build/5.1)/?,$(WITH_LUA)) love examples/$(EXAMPLE)

# Not $(abspath), which would split a folder's name at its spaces.
ROOT = $(if $(filter /%,$(firstword $(PREFIX))),,$(CURDIR)/)$(PREFIX)
ifneq ($(filter ~/%,$(firstword $(PREFIX))),)
  ROOT = $(HOME)$(subst ~/,/,$(PREFIX))
endif
BINDIR ?= $(ROOT)/bin
LUADIR ?= $(ROOT)/share/lua/$(LUA_VERSION)
LIBDIR ?= $(ROOT)/lib/lua/$(LUA_VERSION)

install: install-lua
	install -d "$(DESTDIR)$(ROOT)/include" "$(DESTDIR)$(ROOT)/lib"
	install -m 644 csrc/core/tileweld.h "$(DESTDIR)$(ROOT)/include"
	install -m 644 $(BUILD)/libtileweld.a $(STATIC_MODULES) "$(DESTDIR)$(ROOT)/lib"

install-lua: all
	cd lua && for folder in $$(find tileweld -name '*.lua' | sed 's|/[^/]*$$||' | sort -u); do \
	  install -d "$(DESTDIR)$(LUADIR)/$$folder" && install -m 644 $$folder/*.lua "$(DESTDIR)$(LUADIR)/$$folder" || exit 1; done
	install -d "$(DESTDIR)$(LIBDIR)/tileweld" "$(DESTDIR)$(BINDIR)"
	install -m 755 $(MODULES) "$(DESTDIR)$(LIBDIR)/tileweld"
	sh .make/launcher.sh "$(DESTDIR)$(BINDIR)/tileweld" '$(LUA)' $(if $(ROCK),,"$(LUADIR)" "$(LIBDIR)" $(SO))

uninstall:
	rm -rf "$(DESTDIR)$(LUADIR)/tileweld" "$(DESTDIR)$(LIBDIR)/tileweld"
	rm -f "$(DESTDIR)$(BINDIR)/tileweld" "$(DESTDIR)$(ROOT)/include/tileweld.h" "$(DESTDIR)$(ROOT)/lib/libtileweld.a" \
	  "$(DESTDIR)$(ROOT)/lib/$(notdir $(STATIC_MODULES))"

clean:
	rm -rf build

help:
	@cat .make/help.txt

.PHONY: all core lua-headers run play install install-lua uninstall clean help FORCE
.DELETE_ON_ERROR:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
endif
