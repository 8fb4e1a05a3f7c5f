# The specs on every Lua and engine, under sanitizers, fuzzed, installed, and cross-compiled.
SPEC_FILES = $(sort $(shell find spec -name '*_spec.lua' 2>/dev/null))
specs_in = $(filter $(1:%=spec/%/%),$(SPEC_FILES))
SPECS ?= $(filter-out spec/love/% spec/dist/% spec/web/%,$(SPEC_FILES))
CHOSEN_SPECS = $(filter $(SPECS) $(addsuffix /%,$(SPECS:%/=%)),$(SPEC_FILES))
ENGINE_SPECS = $(call specs_in,engine game)
PORTABLE_SPECS = $(call specs_in,core host map cli)
C_SPECS = $(filter-out digest,$(patsubst spec/c/%.c,%,$(wildcard spec/c/*.c spec/c/lua/*.c)))
EMBED_LUA ?= $(shell $(PKG_CONFIG) --libs $(LUA_PACKAGE)) -lm

# Specs that start another Lua take it from LUA.
BUSTED_SCRIPT = $(or $(shell command -v busted),busted)
BUSTED = env $(WITH_LUA) LUA='$(LUA)' BUILD='$(BUILD)' '$(LUA)' $(BUSTED_SCRIPT) $(BUSTED_FLAGS)
BUSTED_IN_LOVE = env $(WITH_LUA) LUA='$(LUA)' BUILD='$(BUILD)' love spec/support/love_runner
RESULTS ?= build/results/test
SUITE = sh .make/suite.sh run $(RESULTS)
CHECK = sh .make/suite.sh check $(RESULTS)

# $(call tally,NAME,ARGUMENTS[,NOTE]) runs the goals in ARGUMENTS side by side and prints the sum of their counts.
define tally
@rm -rf build/results/$(1) && mkdir -p build/results/$(1)
+@$(MAKE) -s -k $(IN_PARALLEL) RESULTS=build/results/$(1) $(2) || \
  sh .make/suite.sh check build/results/$(1) 'build' false
@$(if $(3),echo '$(3)')
@sh .make/suite.sh total build/results/$(1)
endef

# $(call by_file,NAME,RUNNER,FILES) is a suite with a job for each file, so that no core waits for a long suite.
# RUNNER names the variable that holds the command.
PARTS = $(RESULTS)/$@-$(notdir $(BUILD))-$(notdir $(LUA))
define by_file
+$(MAKE) PARTS=$(PARTS) RUNNER=$(2) $(addprefix part/,$(3))
sh .make/suite.sh sum $(PARTS) '$(1)'
endef

part/%: FORCE
	sh .make/suite.sh part $(PARTS) $* $($(RUNNER)) $*

busted: all
	@$(BUSTED) $(SPECS)

# ---- make test, and make test-luas

OTHER_LUAS = $(filter-out $(LUA_VERSION),5.1 5.3 5.4 5.5)
for_lua = LUA_VERSION=$(1) BUILD=build/$(1) CORE_FROM=$(filter-out build/$(1),$(BUILD)) LUA='$(or $(2),$(call find_lua,$(1)))'
IS_BOX2D_3 = $(filter 3%,$(BOX2D_VERSION))
NOT_RUN = $(if $(IS_BOX2D_3),,Box2D 3 was not run: make test BOX2D_DIR=prefix covers it.)

test:
	$(call tally,test,suite-main suite-love suite-c $(if $(BOX2D_DIR),suite-system-box2d),$(NOT_RUN))

test-luas:
	$(call tally,luas,$(OTHER_LUAS:%=suite-%) suite-luajit)

suite-main: all
	$(call by_file,Lua $(LUA_VERSION) and Box2D $(or $(BOX2D_VERSION),missing): all specs,BUSTED,$(CHOSEN_SPECS))

suite-engine: all
	$(call by_file,Lua $(LUA_VERSION) and Box2D $(BOX2D_VERSION): engine and game,BUSTED,$(ENGINE_SPECS))

suite-portable:
	$(call by_file,$(notdir $(LUA)): all that needs no engine,BUSTED,$(PORTABLE_SPECS))

suite-in-love:
	$(call by_file,love.physics: love with engine and game,BUSTED_IN_LOVE,$(call specs_in,love) $(ENGINE_SPECS))

suite-system-box2d: $(BUILD)/libtileweld.a
	if $(PKG_CONFIG) --exists box2d; then $(MAKE) BOX2D_DIR= BUILD=$(BUILD)-system CORE_FROM=$(BUILD) suite-engine; \
	else echo 'There is no Box2D beside $(BOX2D_DIR), so no other version was run.'; fi

build-$(LUA_VERSION): all
$(OTHER_LUAS:%=build-%): build-%: $(BUILD)/libtileweld.a
	$(MAKE) $(call for_lua,$*) all

$(patsubst %,suite-%,$(filter-out 5.5,$(OTHER_LUAS))): suite-%: build-%
	$(MAKE) $(call for_lua,$*) suite-portable

suite-luajit: build-5.1
	$(MAKE) $(call for_lua,5.1,luajit) suite-portable

suite-love: build-5.1
	$(MAKE) $(call for_lua,5.1) suite-in-love

suite-5.5: build-5.5 $(UNPACKED)/lua-filesystem.ready
	$(MAKE) $(call for_lua,5.5) suite-bare

# Debian has no Lua 5.5, and so none of the native modules that busted needs.
BARE_BUSTED = env $(WITH_LUA) '$(LUA)' spec/support/bare_busted.lua
suite-bare: $(BUILD)/lfs.so
	$(call by_file,Lua $(LUA_VERSION): core and maps,BARE_BUSTED,$(call specs_in,core map))
	$(CHECK) 'Lua $(LUA_VERSION): every file compiles' sh -c "find lua examples -name '*.lua' | \
	  '$(LUA)' -e 'for path in io.lines() do assert(loadfile(path)) end'"

lua-filesystem_PREPARE = sed -i 's/LUA_VERSION_NUM <= 504/LUA_VERSION_NUM <= 505/' src/lfs.c
$(BUILD)/lfs.so: $(UNPACKED)/lua-filesystem.ready
	$(CC) -w -fPIC $(SHARED) $(LUA_CFLAGS) $(UNPACKED)/lua-filesystem/src/lfs.c -o $@

$(BUILD)/spec/c/%: spec/c/%.c $(BUILD)/libtileweld.a
	@mkdir -p $(@D)
	$(CC) -std=c11 $(COMMON_FLAGS) -Icsrc/core $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $< $(BUILD)/libtileweld.a -lm -o $@

$(BUILD)/spec/c/lua/%: spec/c/lua/%.c $(BINDING_OBJECTS) $(BUILD)/libtileweld.a
	@mkdir -p $(@D)
	$(CC) -std=c11 $(COMMON_FLAGS) -Icsrc/core $(LUA_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $< $(BINDING_OBJECTS) \
	  $(BUILD)/libtileweld.a $(EMBED_LUA) -o $@

suite-c: $(C_SPECS:%=suite-c/%)

$(C_SPECS:%=suite-c/%): suite-c/%: $(BUILD)/spec/c/% all
	$(SUITE) 'C: $*' env $(WITH_LUA) $<

# ---- make sanitize

SANITIZERS = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
INSTRUMENTED = -O1 -g -fno-omit-frame-pointer $(SANITIZERS)

sanitize: export UBSAN_OPTIONS = print_stacktrace=1
sanitize: export ASAN_OPTIONS = detect_leaks=1:allocator_may_return_null=1
sanitize:
	@sh .make/sanitized-lua.sh build/sanitize/lua '$(LUA)'
	$(call tally,sanitize,BUILD=build/sanitize CC=gcc CXX=g++ CFLAGS='$(INSTRUMENTED)' CXXFLAGS='$(INSTRUMENTED)' \
	  LDFLAGS='$(SANITIZERS)' LUA='$(CURDIR)/build/sanitize/lua' BUSTED_FLAGS=--exclude-tags=nosan suite-sanitized suite-c)

suite-sanitized: all
	$(call by_file,sanitized: all specs,BUSTED,$(CHOSEN_SPECS))

# ---- make fuzz

FUZZERS ?= $(basename $(notdir $(wildcard spec/fuzz/*.c)))
FUZZ_SECONDS ?= 60

fuzz:
	$(call tally,fuzz,BUILD=build/fuzz CC=clang CFLAGS='$(INSTRUMENTED) -fsanitize=fuzzer-no-link' $(FUZZERS:%=fuzz-%))

$(BUILD)/spec/fuzz/%: spec/fuzz/%.c $(BINDING_OBJECTS) $(FORMATS_OBJECTS) $(BUILD)/libtileweld.a
	@mkdir -p $(@D)
	$(CC) -std=c11 -Icsrc/core $(LUA_CFLAGS) $(CFLAGS) -fsanitize=fuzzer $^ $(FORMATS_LIBS) $(EMBED_LUA) -o $@

# The corpus grows from run to run. An input that fails is saved beside it.
$(FUZZERS:%=fuzz-%): fuzz-%: $(BUILD)/spec/fuzz/%
	mkdir -p $(BUILD)/corpus/$*
	$(CHECK) 'fuzz $*' env $(WITH_LUA) $< $(BUILD)/corpus/$* $(wildcard spec/fuzz/$*/) \
	  $(addprefix -dict=,$(wildcard spec/fuzz/$*.dict)) -max_total_time=$(FUZZ_SECONDS) -timeout=30 -artifact_prefix=$(BUILD)/$*-
	grep '^Done' $(RESULTS)/fuzz-$(subst _,-,$*).log || :

# ---- make check-install

INSTALLS = $(foreach way,make rock git,installed-$(way)-5.4 installed-$(way)-5.1) installed-bare-5.4

check-install:
	$(call tally,install,$(INSTALLS))

$(INSTALLS): installed-%:
	$(CHECK) 'install: $*' bash spec/install/check.sh $(subst -, ,$*)

# ---- make check-portable

check-portable:
	$(call tally,portable,portable-clang portable-windows portable-aarch64)

strict = $(MAKE) BUILD=build/$(1) CFLAGS='-O2 -Werror'

portable-clang:
	+$(CHECK) 'clang: no warnings' $(call strict,clang) CC=clang CXX=clang++ all

portable-windows:
	+$(CHECK) 'mingw-w64: no warnings, links against lua51.dll' $(call strict,windows) CC=x86_64-w64-mingw32-gcc-win32 \
	  AR=x86_64-w64-mingw32-ar LUA_VERSION=5.1 LUA_LIBS=build/windows/lua51.a build/windows/lua51.a windows-core

windows-core: build/windows/lua51.a
	$(MAKE) core

# An import library with the names that this system's Lua 5.1 exports, since there is no Windows Lua here.
build/windows/lua51.a:
	@mkdir -p $(@D)
	{ echo EXPORTS; nm -D --defined-only --without-symbol-versions "$$(gcc -print-file-name=liblua5.1.so)" | \
	  awk '$$2 == "T" { print $$3 }'; } >$(@:.a=.def)
	x86_64-w64-mingw32-dlltool --dllname lua51.dll --input-def $(@:.a=.def) --output-lib $@

portable-aarch64: $(BUILD)/spec/c/digest
	$< >$(BUILD)/digest.txt
	+$(CHECK) 'aarch64: no warnings' $(call strict,aarch64) CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
	  LDFLAGS=-static build/aarch64/spec/c/digest
	$(CHECK) 'aarch64: the same results under qemu' sh -c \
	  'test -s $(BUILD)/digest.txt && qemu-aarch64 build/aarch64/spec/c/digest | diff $(BUILD)/digest.txt -'

.PHONY: busted test test-luas sanitize fuzz check-install check-portable
