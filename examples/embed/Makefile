# `make run` here, after `make` at the top. It uses the system's Box2D 2.4, or Box2D 3.1 from BOX2D_DIR=prefix.
OUT ?= ../../build/embed
MODULES ?= ../../build/5.4
FLAGS = -O2 -Wall -Wextra $(shell pkg-config --cflags lua5.4) $(if $(BOX2D_DIR),-isystem $(BOX2D_DIR)/include)
LIBRARY = $(firstword $(if $(BOX2D_DIR),$(wildcard $(BOX2D_DIR)/lib*/libbox2d*.a)) -lbox2d)

ifneq ($(wildcard $(BOX2D_DIR)/include/box2d/id.h),)
PHYSICS = box2d_3.c
else
PHYSICS = box2d_2.cpp
LIBRARY += -lstdc++
endif

run:
	@mkdir -p $(OUT)
	$(CC) $(FLAGS) main.c $(PHYSICS) $(if $(BOX2D_DIR),-L$(BOX2D_DIR)/lib) $(LIBRARY) \
	  $(shell pkg-config --libs lua5.4) -lm -o $(OUT)/embed
	LUA_PATH='../../lua/?.lua;../../lua/?/init.lua' LUA_CPATH='$(MODULES)/?.so' $(OUT)/embed dig.lua

.PHONY: run
