# `make dist`: the folder that a LÖVE game copies, with one native file for each system in SYSTEMS.
SYSTEMS ?= windows-x86_64 macos-arm64 macos-x86_64 linux-x86_64 linux-arm64
DIST = build/dist
UNPACKED = build/sources
include packaging/libraries.mk

ZIG ?= $(or $(wildcard $(CACHE)/zig/bin/zig),zig)
MINGW = x86_64-w64-mingw32

# Windows gets mingw-w64, whose C library is part of every Windows. Lua's names come from the program, as in `make`.
windows-x86_64_CC = $(MINGW)-gcc-win32
windows-x86_64_LINK = -static-libgcc -Wl,--gc-sections -Wl,--no-insert-timestamp
macos-arm64_CC = '$(ZIG)' cc -target aarch64-macos.11.0
macos-x86_64_CC = '$(ZIG)' cc -target x86_64-macos.10.11
macos-arm64_LINK = -undefined dynamic_lookup -Wl,-dead_strip
macos-x86_64_LINK = $(macos-arm64_LINK) -Wl,-headerpad,0x1000
linux-x86_64_CC = '$(ZIG)' cc -target x86_64-linux-gnu.2.17
linux-arm64_CC = '$(ZIG)' cc -target aarch64-linux-gnu.2.17

native_file = build/$(1)/$(1).$(if $(filter windows-%,$(1)),dll,so)
VERSION = $(shell sed -n 's/^\#define TW_VERSION "\(.*\)"/\1/p' csrc/core/tileweld.h)

# $(call copy_licences,LIBRARIES,FOLDER) also lists their versions there, and repeats any warning in that list.
copy_licences = cp LICENSE $(2)/tileweld.txt && $(foreach name,$(1),cp $(UNPACKED)/$(name)/$($(name)_LICENCE) $(2)/$(name).txt &&) \
  cat $(1:%=$(UNPACKED)/%.version) >$(2)/versions.txt && sed -n '/WITHOUT/s/^/Warning: this has /p' $(2)/versions.txt >&2

dist: $(LIBRARIES:%=$(UNPACKED)/%.ready) $(UNPACKED)/luajit.ready
	@$(MAKE) -s $(IN_PARALLEL) $(SYSTEMS:%=native-%)
	@rm -rf $(DIST) && mkdir -p $(DIST)/tileweld/licences
	@cp -R lua/tileweld/. packaging/folder/. $(DIST)/tileweld
	@cp $(foreach system,$(SYSTEMS),$(call native_file,$(system))) $(DIST)/tileweld/native
	@$(call copy_licences,$(LIBRARIES),$(DIST)/tileweld/licences)
	@$(if $(filter windows-%,$(SYSTEMS)),cp /usr/share/doc/mingw-w64-common/copyright $(DIST)/tileweld/licences/mingw-w64.txt)
	@luajit packaging/list_files.lua $(DIST)/tileweld/native/*.[ds]* >$(DIST)/files.lua
	@mv $(DIST)/files.lua $(DIST)/tileweld/native
	@cd $(DIST) && zip -q -r -9 -X tileweld-$(VERSION).zip tileweld
	@echo 'Wrote $(DIST)/tileweld and $(DIST)/tileweld-$(VERSION).zip, for $(SYSTEMS).'

$(UNPACKED)/%.ready: packaging/sources.sh $(wildcard /var/lib/apt/lists)
	@sh packaging/sources.sh $(UNPACKED) $*
	@$(if $($*_PREPARE),cd $(UNPACKED)/$* && $($*_PREPARE))
	@touch $@

# $(call cross_build,SYSTEM,COMPILER) is the arguments of a make that takes nothing from this system.
cross_build = NATIVE=$(1) BUILD=build/$(1) CC="$(2)" LDFLAGS= PKG_CONFIG=false CORE_FROM= BOX2D_DIR= BOX2D_PREFIXES= LUA=luajit

$(SYSTEMS:%=native-%): native-%:
	@echo 'Building for $*'
	@$(MAKE) $(call cross_build,$*,$($*_CC)) LUA_CFLAGS='-isystem $(UNPACKED)/luajit/src' \
	  CPPFLAGS='$(LIBRARY_FLAGS) -DTW_NO_AVX2' CFLAGS='-O2 -g0 -ffunction-sections -fdata-sections' $(call native_file,$*)

ifdef NATIVE
library_objects = $(patsubst $(UNPACKED)/%.c,$(BUILD)/libraries/%.o,$(wildcard $(addprefix $(UNPACKED)/$(1)/,$($(1)_FILES))))

$(BUILD)/libraries/%.o: $(UNPACKED)/%.c $(BUILD)/settings packaging/libraries.mk $(LIBRARIES:%=$(UNPACKED)/%.version)
	@mkdir -p $(@D)
	$(CC) -w -fPIC -fvisibility=hidden $(CPPFLAGS) $($(firstword $(subst /, ,$*))_FLAGS) $(CFLAGS) -c $< -o $@

# One file holds tileweld.core and tileweld.formats.
NATIVE_OBJECTS = $(CORE_OBJECTS) $(BINDING_OBJECTS) $(FORMATS_SOURCES:%.c=$(BUILD)/%.o) \
  $(foreach name,$(LIBRARIES),$(call library_objects,$(name)))

$(call native_file,$(NATIVE)): $(NATIVE_OBJECTS) $(if $(filter windows-%,$(NATIVE)),$(BUILD)/lua51.a)
	$(CC) -shared -s $^ $($(NATIVE)_LINK) -lm -o $@

# A Windows module must name the DLL that holds Lua. This import library does, for each function in Lua's headers.
$(BUILD)/lua51.a:
	@mkdir -p $(@D)
	{ echo EXPORTS; cat $(UNPACKED)/luajit/src/lua.h $(UNPACKED)/luajit/src/lauxlib.h | \
	  sed -nE 's/^LUA(LIB)?_API.*[ *(](luaL?_[a-z_A-Z]+)\)? *\(.*/\2/p' | sort -u; } >$(@:.a=.def)
	$(MINGW)-dlltool --dllname lua51.dll --input-def $(@:.a=.def) --output-lib $@
endif

.PHONY: dist $(SYSTEMS:%=native-%)
