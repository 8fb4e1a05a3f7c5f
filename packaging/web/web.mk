# `make web GAME=folder`: the game as a page, in build/web. README.md, beside this file, explains the method.
WEB = build/web
WASM = build/wasm/tileweld.wasm
WEB_LIBRARIES = $(LIBRARIES) lua5.1
LOVE_JS_VERSION = 11.4.1
LOVE_JS ?= $(CACHE)/love.js-$(LOVE_JS_VERSION)

# Lua's core, without its compiler and its standard library.
lua5.1_FILES = $(patsubst %,src/l%.c,api auxlib debug do func gc mem object opcodes state string table tm vm zio)
lua5.1_LICENCE = COPYRIGHT
lua5.1_PREPARE = sed -i 's/^\(\#define dummynode\b\).*/\1 twweb_empty_node/' src/ltable.c && touch src/lua5.1-deb-multiarch.h

# love.js is made of these, but carries only its own licence.
LOVE_JS_PARTS = love libsdl2-2.0-0 libfreetype6 libmodplug1 libmpg123-0 libogg0 libvorbis0a libtheora0 emscripten

# $(call pack_page,GAME,FOLDER), where GAME is quoted for the shell.
PACK_INPUTS = '$(LOVE_JS)' $(WASM) build/wasm/licences
pack_page = node packaging/web/pack.js $(PACK_INPUTS) $(1) $(2)

web:
	@[ -n "$$GAME" ] || { echo "Name the game's folder: make web GAME=path/to/game" >&2; exit 1; }
	@$(MAKE) -s web-parts
	@$(call pack_page,"$$GAME",$(WEB))

web-tools:
	@for tool in emcc node npm zip; do command -v $$tool >/dev/null || \
	  { echo "This needs $$tool: run \`make setup web\`." >&2; exit 1; }; done

web-parts: web-tools $(WEB_LIBRARIES:%=$(UNPACKED)/%.ready)
	@[ -d '$(LOVE_JS)' ] || { mkdir -p '$(LOVE_JS).new' && cd '$(LOVE_JS).new' && \
	  tar -xzf "$$(npm pack --silent love.js@$(LOVE_JS_VERSION))" && mv package '$(LOVE_JS)' && rm -r '$(LOVE_JS).new'; }
	@$(MAKE) -s $(IN_PARALLEL) $(call cross_build,wasm,emcc) LUA_CFLAGS='-isystem $(UNPACKED)/lua5.1/src' \
	  CPPFLAGS='$(LIBRARY_FLAGS) -Ipackaging/web -DLUA_USER_H=\"lua_settings.h\"' CFLAGS=-O2 $(WASM)
	@rm -rf build/wasm/licences && mkdir build/wasm/licences
	@$(call copy_licences,$(WEB_LIBRARIES),build/wasm/licences)
	@cp '$(LOVE_JS)/LICENSE' build/wasm/licences/love.js.txt
	@cp /usr/share/common-licenses/LGPL-2.1 build/wasm/licences/LGPL-2.1.txt
	@for name in $(LOVE_JS_PARTS); do set -- /usr/share/doc/$$name*/copyright && cp "$$1" build/wasm/licences/$$name.txt || exit 1; done

UNBUILT += packaging/web/bridge.c

ifeq ($(NATIVE),wasm)
$(call library_objects,lua5.1): packaging/web/lua_settings.h
$(BINDING_OBJECTS) $(FORMATS_SOURCES:%.c=$(BUILD)/%.o): EXTRA_FLAGS += -Dlua_pcall=twweb_pcall

# emcc would link a side module, which takes the C library from its host. love.js exports next to none of that.
$(WASM): $(NATIVE_OBJECTS) $(call library_objects,lua5.1) $(BUILD)/packaging/web/bridge.o
	wasm-ld --experimental-pic -pie --no-entry --import-memory --gc-sections --strip-all --allow-undefined \
	  $(addprefix --export=,twweb_core twweb_formats twweb_raise __wasm_call_ctors) $^ \
	  -L"$$(em-config CACHE)/sysroot/lib/wasm32-emscripten/pic" -lc -lcompiler_rt -o $@
endif

.PHONY: web web-tools web-parts
