/* The constant tables that describe a part. One table drives parsing, range checks and help text.
 *
 * Rows only grow at their end, and zero always means "absent", so write them with designated
 * initialisers. Units are SI, angles are in radians and temperatures in °C. */
#ifndef GYRATOR_TABLES_H
#define GYRATOR_TABLES_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GYR_PI 3.14159265358979323846
#define GYR_ZERO_CELSIUS 273.15

#define GYR_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct gyr_table {
    const void *rows;
    uint32_t count, stride;
} gyr_table;

#define GYR_TABLE(array)                                                                                     \
    { (array), GYR_COUNT(array), sizeof((array)[0]) }

// clang-format off
/* Three rows of a table, named for x, y and z. */
#define GYR_TRIPLE(before, after, ...)                                                                       \
    {before "x" after, __VA_ARGS__}, {before "y" after, __VA_ARGS__}, {before "z" after, __VA_ARGS__}
// clang-format on

/* Domains. Only like domains join. */
enum {
    GYR_ELECTRICAL = 1, /* V, A */
    GYR_ROTARY,         /* rad/s, N·m */
    GYR_LINEAR,         /* m/s, N */
    GYR_THERMAL,        /* °C, W */
    GYR_BODY,           /* a frame and a wrench */
    GYR_MOTION,         /* rotary or linear, as the node's other parts decide; units read "rad|m" */
    GYR_LOGIC           /* a level; see gyrator/logic.h */
};

enum {
    /* May be left out, and then is node 0. Optional pins come last. */
    GYR_PIN_OPTIONAL = 1 << 0,
    /* The part sees this pin through gyr_guard() alone, so a source that drives nothing else becomes a
     * list of instants and leaves the matrix. */
    GYR_PIN_SENSE = 1 << 1,
    /* An optional pin that is written name=NODE, as in heat=sink. Such pins come after all others. */
    GYR_PIN_NAMED = 1 << 2,
    /* A logic pin that the part drives. A change of any other calls its on_logic hook. */
    GYR_PIN_OUTPUT = 1 << 3
};

typedef struct gyr_pin {
    const char *name;
    uint32_t domain, flags;
} gyr_pin;

/* Parameter types. */
enum {
    GYR_REAL,
    GYR_INTEGER,
    GYR_FLAG, /* 0 or 1; its bare name means 1 */
    GYR_LIST, /* numbers, as in pulse(0 5 1u) or tc=1m,2u */
    GYR_TEXT,
    GYR_PATH, /* text, resolved against the folder of the netlist that wrote it */
    GYR_PART  /* the name of another part */
};

enum {
    GYR_REQUIRED = 1 << 0,
    GYR_LIVE = 1 << 1,       /* may be an expression of time and signals */
    GYR_FIXED = 1 << 2,      /* setup depends on it, so it cannot change during a run */
    GYR_POSITIONAL = 1 << 3, /* on a SPICE line it may go without its name, in table order */
    GYR_IN_MODEL = 1 << 4    /* may stand on a .model card; the part's own line overrides it */
};

typedef struct gyr_param {
    const char *name; /* other spellings follow a bar: "cjo|cj0" */
    const char *unit;
    const char *help;
    double fallback;
    double low, high; /* both zero: any value */
    uint32_t flags, type;
} gyr_param;

/* Ranges, for use inside a gyr_param initialiser. */
#define GYR_AT_LEAST_ZERO .low = 0, .high = INFINITY
#define GYR_ABOVE_ZERO .low = 1e-300, .high = INFINITY
#define GYR_ZERO_TO_ONE .low = 0, .high = 1

/* What the netlist wrote for a parameter. It lives as long as the part. */
typedef struct gyr_argument {
    const char *text;   /* GYR_TEXT, GYR_PATH and GYR_PART */
    const double *list; /* GYR_LIST */
    uint32_t count;
    uint32_t live; /* nonzero for an expression of time or signals */
} gyr_argument;

/* Kinds of UserData slot. Each half has its own copy of the slots, and each slot has one writer. */
enum {
    /* Written by the circuit half. The mechanics see its values at both ends of the physics step, so the
     * difference of a running total gives an exact mean. Where that mean will not do, and the part has no
     * GYR_TOTAL_TO_MECHANICS, they take the step in pieces, and each piece counts as a physics step. */
    GYR_TO_MECHANICS,
    /* Written by physics_update. The circuit sees what it is foreseen to be, as a parabola in time. A
     * speed that is only stamped, through gyr_slot_input(), also follows the winding's own effort. */
    GYR_TO_CIRCUIT,
    /* As GYR_TO_CIRCUIT, for an angle or a travel: the circuit sees a parabola that never jumps. */
    GYR_POSITION_TO_CIRCUIT,
    /* A running total that only gyr_accumulate() advances, such as a charge. physics_update sees its rate at
     * each instant, in `rate`, with as much of its ripple as matters. The engine declares it. */
    GYR_TOTAL_TO_MECHANICS
};

typedef struct gyr_slot {
    const char *name;
    const char *unit;
    /* Towards the circuit: errors count against the largest value so far, but no less than this. A
     * position's errors count against this alone: the distance over which the part's equations change. */
    double scale;
    uint32_t kind;
} gyr_slot;

enum {
    GYR_PROBE_MECHANICAL = 1 << 0, /* read by physics_probe; otherwise by probe */
    GYR_PROBE_TOTAL = 1 << 1,      /* advances when a step is committed, and is straight in between */
    /* A mechanical probe that reads now->acceleration. That is the result of all the forces, so no mechanical
     * part may depend on it. */
    GYR_PROBE_ACCELERATION = 1 << 2
};

/* A probe costs nothing unless the netlist reads it. */
typedef struct gyr_probe {
    const char *name;
    const char *unit;
    const char *help;
    uint32_t flags;
} gyr_probe;

enum {
    /* Its message is a line of the part's own output, so every one is shown however many there are. */
    GYR_EVENT_TEXT = 1 << 0
};

/* An event that the part may report. A part that lists "fail" gets the probe `failed`. */
typedef struct gyr_event_kind {
    const char *name;
    const char *help;
    uint32_t flags;
} gyr_event_kind;

/* Kinds of state; see the `declare` hook. All but the first are doubles. */
enum {
    GYR_DISCRETE,   /* it changes only at events: a mode, a flag, a count, a constant that follows from
                       parameters */
    GYR_CONTINUOUS, /* it moves smoothly, or a little at each sample: a current, an integrator, a filter's
                       memory */
    GYR_TOTAL, /* it adds up, and its value does not decide its rate: charge passed, energy lost, time counted
                */
    GYR_INSTANT /* a time, such as that of the last edge */
};

/* Declares a variable, a struct or an array as state, with a gyr_part or a gyr_mech. */
#define GYR_DECLARE(half, kind, values) ((half)->host->declare((half), (kind), &(values), sizeof(values)))

/* Why on_event or physics_event is called. */
enum {
    GYR_ON_TIMER,
    GYR_ON_GUARD, /* index: the guard that went negative */
    GYR_ON_SLIP,  /* index: the axis that broke away */
    GYR_ON_GRIP,  /* index: the axis that came to be held */
    GYR_ON_HIT,   /* index: the axis that reached a limit of its position */
    GYR_ON_MODE   /* index: the mode that it has left; see GYR_HEARS_MODES */
};

enum { GYR_TRANSIENT, GYR_DC, GYR_AC };

/* The settings of a run. */
typedef struct gyr_world {
    uint32_t size;
    uint32_t analysis;
    /* s, as the .tran line has them; zero outside a transient. A run that is driven by hand may go on past
     * its stop time, so take it only for defaults. */
    double output_step, stop_time;
    double ambient;             /* °C */
    double temperature;         /* °C, of a SPICE device that has no heat node */
    double nominal_temperature; /* °C, at which model parameters were measured */
    double gravity;             /* m/s², along −z */
    double gmin;                /* S, across each junction */
    double logic_high;          /* V, that stand for a high level where a netlist says nothing else */
} gyr_world;

#endif
