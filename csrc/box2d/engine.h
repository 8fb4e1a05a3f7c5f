/* The native driver: lua/tileweld/meta/driver.lua over a backend.
 *
 * The world above it gives the helpful messages and keeps well inside the bounds here. These are the last
 * line before Box2D's assertions, and hold for any caller.
 *
 * Reading a table or allocating can run Lua code, and that code can destroy anything. So each method reads
 * its tables first, and only then looks up the engine and its records. */
#ifndef TWB_ENGINE_H
#define TWB_ENGINE_H

#include "../core/base/table.h"
#include "../core/contact/pairs.h"
#include "../lua/args.h"
#include "../lua/contacts.h"
#include "backend.h"

#define TWB_EXTENT 99900.0       /* Box2D 3.1 asserts at 100 km */
#define TWB_STATIC_REACH 49500.0 /* and on a shape 100 km across */
#define TWB_MOVING_REACH 2000.0
#define TWB_MAX_FACTOR 1e7 /* gravity and its scale, damping, friction, speeds */
#define TWB_MAX_RESTITUTION 100.0

typedef struct twb_shape {
  twb_part part;
  twb_handle handle;
  twb_kind kind;
  struct twb_shape *previous, *next; /* on its body */
  tw_disc outline[];                 /* for the part */
} twb_shape;

typedef struct twb_chunk {
  twb_handle handle;
  tw_point origin;
  uint64_t serial; /* 0 in a free slot */
} twb_chunk;

typedef struct twb_piece {
  twb_handle handle;
  uint64_t chunk_serial; /* 0 in a free slot */
  uint32_t chunk;
  twb_kind kind;
} twb_piece;

/* A terrain's share of the engine. */
typedef struct twb_ground {
  uint64_t id, serials;
  size_t slot; /* in the engine's list */
  bool y_up;
  twb_body *body;      /* of a tile body, which all its chunks share */
  tw_terrain *terrain; /* only during a step that is tracked */
  tw_pose start;       /* of that body, as the step began */
  TW_ARRAY(twb_chunk) chunks;
  TW_ARRAY(twb_piece) pieces;
  TW_ARRAY(twb_part *) parts; /* by material */
} twb_ground;

typedef TW_ARRAY(twb_body *) twb_bodies;

/* A solid contact, with nothing in it that points at a shape or a terrain, so that it can outlive them. */
typedef struct twb_contact {
  uint64_t shape, other;
  uint32_t material;
  bool on_terrain, moving; /* whether `other` is a terrain, and whether that lies at `frame` */
  tw_pose frame;
  tw_face points;
  tw_point normal;
  double speed;
} twb_contact;

typedef struct twb_engine {
  twb_backend *backend; /* NULL once destroyed */
  tw_allocator allocator;
  double meter;
  tw_table bodies, shapes, joints, grounds_by_id;
  bool watches_forces; /* whether a joint can break */
  twb_bodies dynamic, kinematic, still;
  TW_ARRAY(struct twb_joint *) joint_list; /* what the table holds, to walk it */
  TW_ARRAY(twb_ground *) grounds;
  TW_ARRAY(twb_vec) points; /* of the shape being added */
  size_t sensors;           /* parts that are */
  /* Finding a contact's cell costs more than solving it. So until the game listens, the last step's contacts
   * only wait here, and the tracker gets them if it is asked after all or the cells are about to change. */
  TW_ARRAY(twb_contact) backlog;
  bool listening;
} twb_engine;

struct twb_listener {
  tw_touches *touches;
  twb_engine *postponing; /* whose backlog takes the contacts, or NULL if the tracker does */
  bool stepped;           /* contacts that come after the step are as its start found them */
};

/* Tells the tracker. `terrain` is that of `contact->other`, if it is one. */
void twb_track(tw_touches *touches, const twb_contact *contact, tw_terrain *terrain);

/* The live engine at index 1. */
twb_engine *twb_check_engine(lua_State *L);

/* These push the field, and give its index or its value. */
int twb_push_field(lua_State *L, int table, const char *key);
double twb_number_field(lua_State *L, int table, const char *key, double low, double high);
bool twb_flag_field(lua_State *L, int table, const char *key);
/* The record with the id at `index`. */
void *twb_check_record(lua_State *L, const tw_table *table, int index);
/* The id at index 2, with room made for it. */
uint64_t twb_check_new_id(lua_State *L, twb_engine *engine, tw_table *table);

static inline void twb_check_memory(lua_State *L, bool allocated) {
  if (!allocated) twl_fail(L, "world: %s", tw_strerror(TW_NO_MEMORY));
}

/* Turns x, y pairs into what the engine takes: divided by `meter`, in single precision, and without points
 * that then lie too close together. `geometry` comes with its kind and radius and borrows the engine's
 * buffer. `bounds` receives the box around the points. TW_DEGENERATE if too little is left. */
tw_status twb_make_geometry(twb_engine *engine, const double *numbers, size_t count, double meter,
                            twb_geometry *geometry, tw_box *bounds);

extern const luaL_Reg twb_body_methods[], twb_ground_methods[], twb_joint_methods[];

int twb_parts_of_step(const twb_engine *engine, double dt);
/* Adds up the joints' impulses after a part of a step. False if one has thrown a body out of range. */
bool twb_note_joints(twb_engine *engine, double dt, bool first);
bool twb_is_in_range(const twb_body *body);

/* Frees the record of a terrain whose shapes have left the backend. */
void twb_forget_ground(twb_engine *engine, twb_ground *ground);

/* These free the records alone: closing the backend frees what they stood for. */
void twb_free_bodies(twb_engine *engine);
void twb_free_grounds(twb_engine *engine);

#endif
