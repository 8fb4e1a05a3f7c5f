---@meta

---What a world needs from a physics engine. The world checks every argument first and holds the rules, so a
---driver only translates.
---
---Lengths are metres, except inside a native terrain, which speaks the game's units. The world chooses the ids
---of bodies, shapes and terrains: positive integers from one counter, never reused. No method is called during
---another. An id is alive when the world checks it, but a finalizer can destroy it before the call, which must raise.
---@class tileweld.Driver
---@field love_body? fun(self, body: integer): table
---@field busy? boolean Set during a method that can run finalizers, so that the world keeps their calls away.
local Driver = {} -- luacheck: ignore 241

---Makes a driver. Gravity is in metres a second squared, and `meter` is the game's units per metre.
---@alias tileweld.DriverFactory fun(gravity_x: number, gravity_y: number, meter: number): tileweld.Driver

---@class tileweld.DriverBody
---@field type "static"|"kinematic"|"dynamic"
---@field x number
---@field y number
---@field angle number
---@field restrained? boolean As for `set_type`.

---A shape in its body's frame. It has density 0 in the engine: mass comes from `set_mass`.
---
---A polygon has 3 to 8 points and positive area. A chain's first and last points are its ghosts, a loop ends
---where it began, and solid lies on the side of positive area. Chains are never sensors or on dynamic bodies.
---@class tileweld.DriverShape
---@field kind "circle"|"capsule"|"polygon"|"chain"
---@field points number[] x1, y1, x2, y2, ...; a circle's centre, or a capsule's two.
---@field radius number 0 unless it is round.
---@field box? { x: number, y: number, width: number, height: number, angle: number } The same polygon, if a box.
---@field friction number
---@field restitution number
---@field sensor boolean
---@field category integer
---@field mask integer
---@field one_way boolean
---@field surface_speed number Carries what stands on its top towards +x.
---@field y_up boolean Which side that top is.

---A joint. `x`, `y` is in the frame of its body, and `other_x`, `other_y` and the axis in that of the other.
---@class tileweld.DriverJoint
---@field type tileweld.JointType
---@field x number
---@field y number
---@field other_x number Or a mouse joint's target.
---@field other_y number
---@field axis_x number
---@field axis_y number
---@field reference number The body's angle less the other's at a joint angle of 0, within half a turn.
---@field length number
---@field rope boolean
---@field limited boolean
---@field lower number
---@field upper number
---@field max_force number The most that a mouse joint uses.
---@field hertz number 0 for no spring.
---@field damping_ratio number
---@field stiffness number The same spring, for the masses that the bodies have now.
---@field damping number
---@field collide boolean

---@param x number
---@param y number
function Driver:set_gravity(x, y) end

---Only for a body without shapes and joints. Its mass, velocity and properties are then set anew.
---@param body integer
---@param kind "static"|"kinematic"|"dynamic"
---@param restrained? boolean Keeps it from turning far in one step. Box2D 2 does that to every body.
function Driver:set_type(body, kind, restrained) end

---At least one of the bodies is dynamic. Neither is removed before the joint. Its motor is off.
---@param id integer
---@param body integer
---@param other integer
---@param def tileweld.DriverJoint
function Driver:add_joint(id, body, other, def) end

---@param joint integer
function Driver:remove_joint(joint) end

---@param joint integer
---@param speed number
---@param force number 0 turns it off.
function Driver:set_motor(joint, speed, force) end

---@param joint integer
---@param x number
---@param y number
function Driver:set_target(joint, x, y) end

---What it gave its body in the last step in which it was solved.
---@param joint integer
---@return number x
---@return number y
function Driver:joint_impulse(joint) end

---Call it once after each step. It lists the joints that are new, or awake after this step or the one before.
---@param list integer[] Takes their ids, and a nil after them.
function Driver:awake_joints(list) end

---@param exact boolean Whether `joint_impulse` must cover the whole step, even if that costs time.
function Driver:watch_forces(exact) end

---As `set_pose`, but it also stops the body, and clears all that an overflow may have left in it.
---@param body integer
---@param x number
---@param y number
---@param angle number
function Driver:put_back(body, x, y, angle) end

---The same for the bodies of static terrain that an overflow has reached.
function Driver:put_back_terrains() end

---@param id integer
---@param def tileweld.DriverBody
function Driver:add_body(id, def) end

---Removes its shapes too.
---@param body integer
function Driver:remove_body(body) end

---@param id integer
---@param body integer
---@param def tileweld.DriverShape Not to be changed.
function Driver:add_shape(id, body, def) end

---@param shape integer
function Driver:remove_shape(shape) end

---Called for a dynamic body when it is made and after each change of its shapes.
---@param body integer
---@param mass number
---@param x number The centre of mass, in the body's frame.
---@param y number
---@param inertia number About the centre of mass; 0 for fixed rotation.
---@param outline number[] For tileweld.OneWay's `outline`.
function Driver:set_mass(body, mass, x, y, inertia, outline) end

---@param body integer
---@return number x
---@return number y
---@return number angle In any turn.
function Driver:pose(body) end

---Also resets the body's one-way state.
---@param body integer
---@param x number
---@param y number
---@param angle number
function Driver:set_pose(body, x, y, angle) end

---@param body integer
---@return number vx
---@return number vy
---@return number spin
function Driver:velocity(body) end

---Never for a static body. Wakes the body unless all three are 0.
---@param body integer
---@param vx number
---@param vy number
---@param spin number
function Driver:set_velocity(body, vx, vy, spin) end

---At the centre of mass of a dynamic body, for the next step. Wakes it.
---@param body integer
---@param fx number
---@param fy number
---@param torque number
function Driver:apply_force(body, fx, fy, torque) end

---One of world/properties.lua's, or `can_sleep`. A new body has the defaults.
---@param body integer
---@param name string
---@param value number|boolean
function Driver:set_property(body, name, value) end

---Never for a static body.
---@param body integer
---@return boolean
function Driver:is_awake(body) end

---Never for a static body.
---@param body integer
function Driver:wake(body) end

---Only for a dynamic body.
---@param body integer
function Driver:put_to_sleep(body) end

---Calls `drop` on a dynamic body's one-way state.
---@param body integer
function Driver:drop_through(body) end

---What a record keeps of a dynamic body's one-way state; see tileweld.OneWayPast.
---@param body integer
---@return number descent
---@return number depth
---@return boolean dropping
function Driver:one_way_past(body) end

---@param body integer
---@param descent number
---@param depth number
---@param dropping boolean
function Driver:set_one_way_past(body, descent, depth, dropping) end

---Drains a terrain's changes into the engine. The first call for an id adds the terrain.
---@param id integer
---@param native any The terrain's `_native`.
---@param y_up boolean
---@param materials table<integer, table> The terrain's `_materials`.
---@param body? integer For a tile body: the body that takes all its pieces. Removing it removes them.
function Driver:apply(id, native, y_up, materials, body) end

---Does nothing for an id that was never applied.
---@param id integer
function Driver:remove_terrain(id) end

---Steps the engine (8 velocity and 3 position iterations, or 4 sub-steps), with one-way pieces ruled by a
---tileweld.OneWay for each dynamic body. Tells `touches` of everything that touched in this step, sleepers
---included, where at least one of the two bodies is dynamic. Repeats do no harm; rejected one-way contacts are
---left out. The world calls `start` before and `finish` after.
---@param dt number From 1e-6 to 1.
---@param touches tileweld.Touches
---@param natives table<integer, any> Each terrain's `_native`, by id.
function Driver:step(dt, touches, natives) end

---A driver need not tell `touches` anything until the world calls it, before it uses them.
---@param touches tileweld.Touches
---@param natives table<integer, any>
function Driver:listen(touches, natives) end

---Optional, for a driver that keeps the last step's contacts until `listen`. Tells `touches` of them now, because a
---terrain is about to change or go.
---@param touches tileweld.Touches
---@param natives table<integer, any>
function Driver:catch_up(touches, natives) end

---Tells a space exactly what `pose` would give for each dynamic and kinematic body.
---@param space tileweld.Space
---@param moving table<integer, any> Their ids, as keys.
function Driver:place_moving(space, moving) end

---Wakes at least the dynamic bodies that meet the box.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
function Driver:wake_box(x1, y1, x2, y2) end

---Frees everything. A driver that is collected without this call must not leak.
function Driver:destroy() end
