/* The mechanical half of a part.
 *
 * Each rotary or linear node is a coordinate with a position and a speed. A part acts through axes: an
 * axis is a weighted sum of coordinates, such as a shaft against its housing or the mismatch of a gear
 * mesh. The engine solves
 *
 *     Σ over axes of gain·(inertia·d(speed)/dt − force − reaction) = 0    for each coordinate
 *
 * where the reaction holds the axis at its target speed for as long as its bounds allow. A thermal node
 * is a coordinate too: its speed is the temperature above ambient, inertia is heat capacity and force is
 * heat flow. Every call here is for the physics thread.
 *
 * In the field's terms an axis with a reaction is a constraint, its gains are a row of the constraint
 * Jacobian, and a held one is active. */
#ifndef GYRATOR_MECHANICS_H
#define GYRATOR_MECHANICS_H

#include <gyrator/tables.h>
#include <gyrator/trace.h>

typedef int32_t gyr_coordinate; /* the frame, and the ambient air, is 0 */

enum { GYR_FRAME = 0 };

enum {
    /* It has a reaction: bounds, a target or limits of position. */
    GYR_AXIS_HOLDS = 1 << 0,
    /* Its reaction is a source's: the work counts as energy in, where otherwise it is lost. The energy
     * balance leaves thermal axes out, since heat counts when it is made; with this flag their drive is a
     * heater's, which counts as energy in and as lost at once. */
    GYR_AXIS_SOURCE = 1 << 1,
    /* Its drive comes across the bus, so the energy balance does not count it. */
    GYR_AXIS_CONVERTS = 1 << 2,
    /* physics_update writes `gain` and `pos`, because the relation is not linear. It has no inertia. */
    GYR_AXIS_CURVED = 1 << 3,
    /* It starts at `rest` with no speed, though it is not rigid: backlash or an elastic mesh. */
    GYR_AXIS_COUPLES = 1 << 4
};

/* What a part writes here stays until it writes again. Forces are positive along positive speed. Whatever
 * jumps, be it a gain, a bound or a stop, must do so in physics_changed or on a timer or a guard. */
typedef struct gyr_axis {
    /* The engine writes these. */
    double pos, speed;
    double reaction;
    double loss;      /* J so far */
    int32_t held;     /* the reaction holds it at its target */
    int32_t released; /* by gyr_release(): it has no reaction, and no force but its drive */
    int32_t term_count;

    double *gain; /* by term */
    double inertia;

    /* force = drive + drag + elastic − damping·speed − stiffness·(pos − rest).
     * The energy balance counts drive as energy in, drag and damping as lost, and the others as stored. */
    double drive, drag, elastic;
    double damping, stiffness, rest;

    /* lower ≤ reaction ≤ upper. Infinite bounds are rigid; equal and opposite ones are dry friction. A held
     * axis breaks away at `peak` times its bounds. */
    double lower, upper, peak;
    double target; /* speed */

    /* Friction that grows with the reaction R of another axis of the part, as in a lossy mesh. Sliding the
     * way R points adds with_load·|R| to the bound, and sliding against it adds against_load·|R|. Set `load`
     * in physics_setup. */
    const struct gyr_axis *load;
    double with_load, against_load;

    /* Rigid stops, infinite at first. Equal stops tie the position, without drift. */
    double min_pos, max_pos, restitution;

    /* The steepest fall of `drive` against speed that acts through the bus, such as Ke²/R. It bounds the
     * physics step. */
    double bus_slope;
    /* The same against position, such as a stepper's holding stiffness. */
    double bus_stiffness;

    /* If above zero, no step moves the axis further than this, so that none leaps over a cam's lobe. */
    double stride;

    /* The thermal coordinate that takes all that the axis loses, impacts too. Set it in physics_setup. */
    gyr_coordinate heat;

    /* Of a change in the winding's effort, the share that moves the part's first GYR_AXIS_CONVERTS axis. It
     * is 1 at first; a gear loss that grows with the effort makes it less. It only serves speed. */
    double bus_share;

    /* W that the energy balance adds to what the axis loses, and to what it stores. Where each of two parts
     * applies its own side of one force, these let one of them account for all of its work. */
    double extra_loss, extra_storing;
} gyr_axis;

/* The instant that a hook is called for. */
typedef struct gyr_mech_now {
    double time;
    double step;               /* s; in physics_commit, the length of the accepted step */
    const double *pos, *speed; /* by coordinate */
    /* Nonzero if the physics step is forced too long for bus_slope. The circuit then assumes a constant
     * speed, and the part must add −bus_slope·gyr_unassumed() to its drive. */
    uint32_t stiff_bus;
    const double *acceleration; /* by coordinate; only for a GYR_PROBE_ACCELERATION probe */
} gyr_mech_now;

/* What the other parts put on a coordinate. */
typedef struct gyr_load {
    double drive;            /* the sum of their drives */
    double coupling;         /* the sum of what their couplings carry */
    double largest_coupling; /* the largest size among those */
} gyr_load;

typedef struct gyr_mech_host gyr_mech_host;

/* One part in one run. As for gyr_part, `state` and `keep` hold no pointers. `work` may hold motion too,
 * since it is undone with a step: all of it, or what physics_declare declares. */
typedef struct gyr_mech {
    const gyr_mech_host *host;
    const gyr_world *world;
    const gyr_mech_now *now;
    const char *name;
    const gyr_coordinate *pin;        /* the frame for a pin that is left out or electrical */
    const double *param;              /* live ones are brought up to date before each hook */
    const gyr_argument *const *given; /* by parameter; null where the netlist says nothing */
    void *work;                       /* handles and derived constants; a reset leaves it alone */
    void *state;                      /* zeroed before physics_reset */
    void *keep;                       /* damage: survives a reset, zeroed on PowerCycle */
    gyr_axis *const *axis;            /* numbered from 0 in the order they are added */
    /* Slots from the circuit, as at the end of this physics step; physics_update writes the others. */
    double *user_data;
    /* Slots from the circuit, as at the start of this physics step; the others as the circuit assumed them.
     */
    const double *user_data_before;
    uint32_t failed; /* read only */
    uint32_t open_pins;
    int32_t axis_count;
    const double *rate; /* by slot: that of a GYR_TOTAL_TO_MECHANICS, now */
} gyr_mech;

enum {
    GYR_START_POS,
    GYR_START_SPEED,
    /* Added to either: the start gives way to those that are stated, and to the couplings. */
    GYR_START_WEAKLY
};

/* Call these through the functions below. */
struct gyr_mech_host {
    uint32_t size;
    gyr_coordinate (*add_coordinate)(gyr_mech *, uint32_t domain, const char *name);
    gyr_axis *(*add_axis)(gyr_mech *, int32_t count, const gyr_coordinate *, const double *gain,
                          uint32_t flags);
    void (*use_guards)(gyr_mech *, int32_t count);
    void (*start)(gyr_mech *, uint32_t what, gyr_coordinate, double value);
    void *(*allocate)(gyr_mech *, size_t size);
    void (*post)(gyr_mech *, const char *topic, void *notice);
    void *(*posted)(const gyr_mech *, const char *topic, int32_t nth);
    void (*schedule)(gyr_mech *, double time);
    void (*load_on)(const gyr_mech *, gyr_coordinate, gyr_load *);
    void (*release)(gyr_mech *, gyr_coordinate);
    void (*use_rate)(gyr_mech *, int32_t param);
    double (*param_rate)(const gyr_mech *, int32_t param);
    double (*param_slope)(const gyr_mech *, int32_t param, gyr_coordinate);
    void (*emit)(gyr_mech *, const char *event, const char *format, ...);
    void (*fail)(gyr_mech *, const char *format, ...);
    void (*refuse)(gyr_mech *, const char *format, ...);
    const void *(*extension)(const char *id);
    void (*declare)(gyr_mech *, uint32_t kind, void *values, size_t size);
    void (*use_dependencies)(gyr_mech *, int32_t count);
    void (*depend_on)(gyr_mech *, int32_t nth, gyr_coordinate);
    uint32_t (*domain_of)(const gyr_mech *, gyr_coordinate);
};

/* ---- In physics_setup ---- */

/* A coordinate inside the part. */
static inline gyr_coordinate gyr_add_coordinate(gyr_mech *mech, uint32_t domain, const char *name) {
    return mech->host->add_coordinate(mech, domain, name);
}

/* The axis Σ gain[k]·coordinate[k]. The pointer lives as long as the part. */
static inline gyr_axis *gyr_add_axis(gyr_mech *mech, int32_t count, const gyr_coordinate *coordinate,
                                     const double *gain, uint32_t flags) {
    return mech->host->add_axis(mech, count, coordinate, gain, flags);
}

/* The motion of `a` against `b`. */
static inline gyr_axis *gyr_add_axis_between(gyr_mech *mech, gyr_coordinate a, gyr_coordinate b,
                                             uint32_t flags) {
    const gyr_coordinate coordinate[] = {a, b};
    const double gain[] = {1, -1};
    return gyr_add_axis(mech, 2, coordinate, gain, flags);
}

/* The physics_guards hook writes this many values. */
static inline void gyr_mech_use_guards(gyr_mech *mech, int32_t count) {
    mech->host->use_guards(mech, count);
}

/* The part's forces may depend on this many coordinates that are on none of its axes; see gyr_depend_on(). */
static inline void gyr_use_dependencies(gyr_mech *mech, int32_t count) {
    mech->host->use_dependencies(mech, count);
}

/* States a starting position or speed. Those that no part states follow from the couplings, or are 0. */
static inline void gyr_mech_start(gyr_mech *mech, uint32_t what, gyr_coordinate coordinate, double value) {
    mech->host->start(mech, what, coordinate, value);
}

/* Sends the losses of all the axes added so far to a thermal coordinate, such as a pin heat=NODE. */
static inline void gyr_send_heat(gyr_mech *mech, gyr_coordinate heat) {
    for (int32_t k = 0; k < mech->axis_count; k++)
        mech->axis[k]->heat = heat;
}

/* The part will ask for this parameter's rate. Its expression may then read only time, positions and circuit
 * signals, which it sees as straight lines across each physics step and not as means. */
static inline void gyr_use_rate(gyr_mech *mech, int32_t param) {
    mech->host->use_rate(mech, param);
}

/* Zeroed memory that lives as long as the part. A step undoes it as it does `work`. physics_declare, which
 * runs once every part is set up, may call this too. */
static inline void *gyr_mech_allocate(gyr_mech *mech, size_t size) {
    return mech->host->allocate(mech, size);
}

/* Offers some of the part's memory, under a constant name, to the parts that are solved with it: those that
 * share a node with it, and if it has the flag GYR_MEETS, all others with that flag. */
static inline void gyr_post(gyr_mech *mech, const char *topic, void *notice) {
    mech->host->post(mech, topic, notice);
}

/* What has been posted so far, in the netlist's order; null past the last. Any hook may ask. */
static inline void *gyr_posted(const gyr_mech *mech, const char *topic, int32_t nth) {
    return mech->host->posted(mech, topic, nth);
}

/* The physics_declare hook of a part whose `work` only physics_setup writes, and whose `state` and `keep` are
 * discrete. */
static inline void gyr_mech_declare_discrete(gyr_mech *mech) {
    (void)mech;
}

/* ---- In physics_reset, physics_changed, physics_commit and physics_event ---- */

/* Sets the part's one timer: a step ends at that time, and physics_event is called. Infinity cancels it. */
static inline void gyr_mech_schedule(gyr_mech *mech, double time) {
    mech->host->schedule(mech, time);
}

/* The other parts' couplings on this coordinate let go, until this part's PowerCycle: each axis there with a
 * reaction, stiffness or damping, unless it has inertia, is a source or converts. */
static inline void gyr_release(gyr_mech *mech, gyr_coordinate coordinate) {
    mech->host->release(mech, coordinate);
}

/* Names one of those coordinates, or the frame for none. The implicit method then finds the derivatives
 * against it, which only serves speed. */
static inline void gyr_depend_on(gyr_mech *mech, int32_t nth, gyr_coordinate coordinate) {
    mech->host->depend_on(mech, nth, coordinate);
}

/* GYR_ROTARY or GYR_LINEAR for the node on a GYR_MOTION pin, unless that is the frame. */
static inline uint32_t gyr_domain_of(const gyr_mech *mech, gyr_coordinate coordinate) {
    return mech->host->domain_of(mech, coordinate);
}

/* Reports one of the part's events, with a printf message. */
#define gyr_mech_emit(mech, ...) ((mech)->host->emit((mech), __VA_ARGS__))

/* Reports the event `fail` with a printf message, sets `failed` until PowerCycle, and has physics_changed
 * called. */
#define gyr_mech_fail(mech, ...) ((mech)->host->fail((mech), __VA_ARGS__))

/* ---- In any hook ---- */

/* Ends the run with an error at the part's line. Say what to change. */
#define gyr_mech_refuse(mech, ...) ((mech)->host->refuse((mech), __VA_ARGS__))

static inline void gyr_set_friction(gyr_axis *axis, double size) {
    axis->lower = -size;
    axis->upper = size;
}

/* How fast a live parameter changes, per second; see gyr_use_rate(). Zero for a constant. */
static inline double gyr_param_rate(const gyr_mech *mech, int32_t param) {
    return mech->host->param_rate(mech, param);
}

/* The slope of a live parameter against the position of a coordinate. */
static inline double gyr_param_slope(const gyr_mech *mech, int32_t param, gyr_coordinate coordinate) {
    return mech->host->param_slope(mech, param, coordinate);
}

/* All that an axis puts along itself, but for its inertia. */
static inline double gyr_axis_force(const gyr_axis *axis) {
    return axis->released ? axis->drive
                          : axis->drive + axis->drag + axis->elastic - axis->damping * axis->speed -
                                axis->stiffness * (axis->pos - axis->rest) + axis->reaction;
}

/* What all of the part's axes have lost so far, in J. */
static inline double gyr_mech_loss(const gyr_mech *mech) {
    double loss = 0;
    for (int32_t k = 0; k < mech->axis_count; k++)
        loss += mech->axis[k]->loss;
    return loss;
}

/* Not in physics_update, where the other parts may not have run yet. */
static inline gyr_load gyr_load_on(const gyr_mech *mech, gyr_coordinate coordinate) {
    gyr_load load;
    mech->host->load_on(mech, coordinate, &load);
    return load;
}

/* What a running total from the circuit gained over this physics step. */
static inline double gyr_gained(const gyr_mech *mech, int32_t slot) {
    return mech->user_data[slot] - mech->user_data_before[slot];
}

/* The mean rate of one running total over another, such as charge over time; `otherwise` if no time has
 * passed. */
static inline double gyr_mean_rate(const gyr_mech *mech, int32_t total, int32_t time, double otherwise) {
    return gyr_gained(mech, time) > 0 ? gyr_gained(mech, total) / gyr_gained(mech, time) : otherwise;
}

/* With a stiff bus, how far a speed that physics_update has just written is above what the circuit assumed;
 * else 0. */
static inline double gyr_unassumed(const gyr_mech *mech, int32_t slot) {
    return mech->now->stiff_bus ? gyr_gained(mech, slot) : 0;
}

#endif
