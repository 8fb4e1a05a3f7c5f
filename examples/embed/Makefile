# `make run` here, after `make` at the top. It uses the system's Box2D, or the one under BOX2D_DIR=prefix.
OUT ?= ../../build/embed
MODULES ?= ../../build/5.4
FLAGS = -O2 -Wall -Wextra $(shell pkg-config --cflags lua5.4) $(BOX2D_DIR:%=-isystem %/include)
BOX2D = $(firstword $(wildcard $(BOX2D_DIR:%=%/lib*/libbox2d*.a)) -lbox2d)

run:
	@mkdir -p $(OUT)
	$(CC) $(FLAGS) main.c box2d_2.cpp box2d_3.c $(MODULES)/libtileweld-lua5.4.a $(MODULES)/libtileweld.a \
	  $(BOX2D_DIR:%=-L%/lib) $(BOX2D) $(shell pkg-config --libs lua5.4) -lstdc++ -lm -o $(OUT)/embed
	LUA_PATH='../../lua/?.lua;../../lua/?/init.lua' LUA_CPATH= $(OUT)/embed dig.lua

.PHONY: run
