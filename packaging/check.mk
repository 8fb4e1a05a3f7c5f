# Runs what `make dist` wrote: in LÖVE and under wine (check-dist), and on arm64 under qemu (check-arm64).
# They build only the systems that they run, in a folder of their own, so that build/dist stays whole.
HOST_SYSTEM = linux-$(subst aarch64,arm64,$(shell uname -m))

check-dist:
	$(call tally,dist,DIST=build/dist-checked SYSTEMS='$(HOST_SYSTEM) windows-x86_64' dist-in-love dist-on-windows)

check-arm64:
	$(call tally,arm64,DIST=build/dist-checked SYSTEMS='$(sort $(HOST_SYSTEM) linux-arm64)' dist-on-arm64)

# Only the folder is on the path, so the specs cannot reach another build.
with_dist = LUA_PATH='$(CURDIR)/$(DIST)/?.lua;$(CURDIR)/$(DIST)/?/init.lua;$(CURDIR)/?.lua' LUA_CPATH='$(CURDIR)/$(1)'
DIST_BUSTED = env -u LUA_CPATH LUA_PATH='$(CURDIR)/?.lua;;' TILEWELD_DIST='$(CURDIR)/$(DIST)/tileweld' \
  LUA='$(LUA)' BUILD='$(BUILD)' '$(LUA)' $(BUSTED_SCRIPT)

dist-in-love: dist all
	$(call by_file,the dist folder in LÖVE,DIST_BUSTED,$(filter-out %/windows_spec.lua,$(call specs_in,dist)))

# $(call cross_luajit,COMPILER_PREFIX,SYSTEM) builds Debian's LuaJIT in the target's folder.
define cross_luajit
rm -rf $(@D) && mkdir -p $(@D) && cp -R $(UNPACKED)/luajit/src $(UNPACKED)/luajit/dynasm $(@D)
env -i PATH="$$PATH" make -C $(@D)/src HOST_CC=gcc CROSS=$(1) TARGET_SYS=$(2) CCOPT=-O1 CCDEBUG= $(@F) >$(@D)/log 2>&1 || \
  { cat $(@D)/log; exit 1; }
cp $(@D)/src/$(@F) $@
endef

build/luajit-windows/luajit.exe: $(UNPACKED)/luajit.ready $(UNPACKED)/lua-filesystem.ready
	$(call cross_luajit,$(MINGW)-,Windows)
	cp $(@D)/src/lua51.dll $(@D)
	$(windows-x86_64_CC) -w -shared -I$(@D)/src $(UNPACKED)/lua-filesystem/src/lfs.c $(@D)/lua51.dll -o $(@D)/lfs.dll

build/luajit-arm64/luajit: $(UNPACKED)/luajit.ready $(UNPACKED)/lua-filesystem.ready
	$(call cross_luajit,aarch64-linux-gnu-,Linux)
	aarch64-linux-gnu-gcc -w -shared -fPIC -I$(@D)/src $(UNPACKED)/lua-filesystem/src/lfs.c -o $(@D)/lfs.so

# Without the two overrides, wine would offer to download Mono and Gecko.
WINE = env -u DISPLAY LC_ALL=C.UTF-8 WINEPREFIX='$(CACHE)/wine' WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
WINDOWS_BUSTED = $(WINE) $(call with_dist,build/luajit-windows/?.dll) wine build/luajit-windows/luajit.exe \
  spec/support/bare_busted.lua --exclude-tags=posix,box2d
ARM64_BUSTED = env $(call with_dist,build/luajit-arm64/?.so) qemu-aarch64 -L /usr/aarch64-linux-gnu \
  build/luajit-arm64/luajit spec/support/bare_busted.lua --exclude-tags=box2d

# One server stays up for all the runs. It would otherwise start for each, with its services.
dist-on-windows: dist build/luajit-windows/luajit.exe
	mkdir -p '$(CACHE)/wine'
	$(WINE) sh -c 'wineserver -p20; wineboot' >build/luajit-windows/wine.log 2>&1 </dev/null
	$(SUITE) 'Windows: paths and the command' $(WINE) WINDOWS_LUAJIT='$(CURDIR)/build/luajit-windows/luajit.exe' \
	  $(DIST_BUSTED) spec/dist/windows_spec.lua
	$(call by_file,Windows: core and maps,WINDOWS_BUSTED,$(call specs_in,core map))
	$(WINE) wineserver -k || :

dist-on-arm64: dist build/luajit-arm64/luajit
	$(call by_file,arm64: core and maps,ARM64_BUSTED,$(call specs_in,core map))

.PHONY: check-dist check-arm64
