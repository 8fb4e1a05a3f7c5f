# `make check-web`: the specs in a headless browser, and whole pages in Chromium.
CHROMIUM ?= chromium
# Not BROWSER, which is often set to the user's own.
SPEC_BROWSER = $(CHROMIUM)
# The other files in spec/love start programs, or use LuaJIT.
WEB_LOVE_SPECS = cave conveyor draw fixture_hook idle_world migration misuse scenarios tile_bodies view_edges view_files
WEB_SPECS = $(call specs_in,engine game core map web) $(WEB_LOVE_SPECS:%=spec/love/%_spec.lua)

check-web: web-builds
	$(call tally,web,$(call for_lua,5.1) web-specs web-pages)

# All the pages, but not the slowest spec files.
SLOW_SPECS = properties scenarios sweep misuse limits routes brute_force all_features solve examples dungeon
check-web-quick:
	@$(MAKE) check-web WEB_SPECS='$(filter-out $(foreach name,$(SLOW_SPECS),%$(name)_spec.lua),$(WEB_SPECS))'

bench-web: web-builds
	@$(MAKE) -s $(call for_lua,5.1) web-costs

web-builds: web-parts
	@$(MAKE) -s $(IN_PARALLEL) build-5.1

web-specs:
	$(call pack_page,spec/web/runner,build/web-runner) >/dev/null
	$(SUITE) '$(notdir $(SPEC_BROWSER)): specs' node spec/web/specs.js '$(SPEC_BROWSER)' $(JOBS) build/web-runner $(WEB_SPECS)

WEB_PAGES = env $(WITH_LUA) LUA='$(LUA)' node spec/web/pages.js '$(CHROMIUM)' $(PACK_INPUTS)
web-pages:
	$(SUITE) '$(notdir $(CHROMIUM)): pages' $(WEB_PAGES)

web-costs:
	MEASURE=1 ONLY=examples/ $(WEB_PAGES)

.PHONY: check-web check-web-quick bench-web web-builds web-specs web-pages web-costs
