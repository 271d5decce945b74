/* The embedding library. It never prints and never exits: messages go to a callback.
 *
 * A catalogue is constant once open, and any number of simulations may share it. A simulation belongs to
 * one thread at a time, and its callbacks run on the thread that drives it. */
#ifndef GYRATOR_GYRATOR_H
#define GYRATOR_GYRATOR_H

#include <gyrator/plugin.h>

#define GYR_API GYR_EXPORT

/* These are the command line's exit statuses too. */
typedef int32_t gyr_status;
enum { GYR_OK = 0, GYR_EXPECTATION_FAILED = 1, GYR_BAD_INPUT = 2, GYR_CANNOT_GO_ON = 3 };

enum { GYR_NOTE, GYR_WARNING, GYR_ERROR };

typedef struct gyr_event {
    double time;
    const char *part, *kind, *detail;
    uint32_t flags; /* of its gyr_event_kind */
} gyr_event;

typedef struct gyr_column {
    const char *name, *unit;
    uint32_t is_complex; /* it takes two values of each row: the real part, then the imaginary */
} gyr_column;

/* Any callback may be null. Pointers that it receives last until it returns. */
typedef struct gyr_listener {
    uint32_t size; /* sizeof(gyr_listener) */
    void *user;
    /* `text` is a whole line, such as "a.cir:3: error: …", without its newline. */
    void (*message)(void *user, uint32_t severity, const char *text);
    void (*event)(void *user, const gyr_event *);
    /* An analysis begins: "op", "dc", "ac" or "tran". Its first column is the abscissa, but for "op", which
     * has none. Waveforms are kept only if `row` is set. */
    void (*columns)(void *user, const char *analysis, const gyr_column *const *, size_t count);
    /* Either of these may return false to stop the run, which then ends with GYR_CANNOT_GO_ON. */
    bool (*row)(void *user, const double *values, size_t count);
    bool (*progress)(void *user, double fraction);
    /* The solution itself: a signal of gyr_sim_watch() over one stretch of a transient (a segment of its
     * dense output). A signal's stretches come in order and without gaps, and it may jump from one to the
     * next. */
    void (*stretch)(void *user, int32_t signal, double from, double to, const gyr_trace *);
    /* In place of the stretches of many skipped periods: the least and the greatest value of each period, as
     * they move from the first to the last. If it returns false, it gets the stretches after all. */
    bool (*band)(void *user, int32_t signal, double from, double to, double period, const gyr_trace *low,
                 const gyr_trace *high);
} gyr_listener;

GYR_API const char *gyr_version(void);

/* ---- The catalogue of part types ---- */

typedef struct gyr_catalogue gyr_catalogue;

/* Loads the plugins of the installed folder, of GYRATOR_PLUGIN_PATH and of `folders`, which is null or ends
 * with null. An entry may also be one shared object. Returns null after an error message. */
GYR_API gyr_catalogue *gyr_catalogue_open(const char *const *folders, const gyr_listener *);
/* The same for a program that starts often and briefly: a standard plugin is loaded only once a netlist needs
 * it. So only one thread at a time may use this catalogue, and gyr_catalogue_device() lists only what has
 * been loaded. */
GYR_API gyr_catalogue *gyr_catalogue_open_on_demand(const char *const *folders, const gyr_listener *);
/* For a program that carries its own copy: loads `home`/plugins alone, with `home`/library as the library. */
GYR_API gyr_catalogue *gyr_catalogue_open_at(const char *home, const gyr_listener *);
GYR_API void gyr_catalogue_close(gyr_catalogue *);

/* The types, sorted by name; null past the last. Their tables have this header's strides. */
GYR_API const gyr_device *gyr_catalogue_device(const gyr_catalogue *, size_t index);

/* Returns null after an error message that suggests the nearest name. */
GYR_API const gyr_device *gyr_catalogue_find(const gyr_catalogue *, const char *name, const gyr_listener *);

/* The shared object that a type comes from; null if it is not of this catalogue. */
GYR_API const char *gyr_catalogue_plugin(const gyr_catalogue *, const gyr_device *);

/* The folder of the standard library's subcircuits. */
GYR_API const char *gyr_catalogue_library(const gyr_catalogue *);

/* Tries every part of a plugin against the contract. Each fault is an error message that says how to mend it,
 * and each part that is tried a note. Returns GYR_BAD_INPUT if it cannot be loaded, and
 * GYR_EXPECTATION_FAILED for faults. */
GYR_API gyr_status gyr_check_plugin(const char *path, const gyr_listener *);

/* ---- Simulations ---- */

typedef struct gyr_sim gyr_sim;

typedef struct gyr_sim_options {
    uint32_t size;               /* sizeof(gyr_sim_options) */
    uint32_t threads;            /* 1, 2, or 0 to use the physics thread when it pays; the same bits */
    const char *path;            /* the netlist; with `text`, only its name and its folder */
    const char *text;            /* null to read the file */
    const char *const *settings; /* "NAME=VALUE" for a .param or a PART.PARAM; null or ends with null */
    const gyr_listener *listener;
    const char *const *variables; /* the .params that gyr_sim_set() will change; null or ends with null */
    uint64_t draws; /* nonzero if gyr_sim_select() is to vary the random functions; .step implies it */
    const char *const *saved; /* further signals, each as on a .save line; null or ends with null */
} gyr_sim_options;

typedef struct gyr_measurement {
    const char *name;
    double value;        /* NaN if it could not be taken */
    const char *problem; /* why not, or null */
} gyr_measurement;

typedef struct gyr_expectation {
    const char *name;
    const char *wanted; /* as in "= 5 +- 1%" */
    double value;
    uint32_t passed;
    double margin; /* how far inside its limit, in tolerances or in shares of the bound; negative outside */
    double low, high; /* the limits; one of them may be infinite */
} gyr_expectation;

typedef struct gyr_stats {
    uint64_t circuit_steps, circuit_rejections, switchings, newton_passes, factorizations;
    uint64_t mechanics_steps, mechanics_rejections;
    uint64_t exchanges, threaded_exchanges, rollbacks;
    double circuit_seconds, mechanics_seconds;
    double simulated_time; /* s, that the transient reached */
    /* Of the circuit's switching, where that repeats. The first counts trials too. */
    uint64_t periods_simulated, periods_skipped;
    uint64_t logic_events; /* changes of a net */
} gyr_stats;

/* Reads and checks a netlist. Returns null after an error message. The catalogue must outlive it. */
GYR_API gyr_sim *gyr_sim_open(const gyr_catalogue *, const gyr_sim_options *);
GYR_API void gyr_sim_close(gyr_sim *);

/* Runs the netlist's analyses, once, and judges its .expect lines. */
GYR_API gyr_status gyr_sim_run(gyr_sim *);

/* Ends the run or the advance that is under way, or else the next, with GYR_CANNOT_GO_ON. It alone may be
 * called from any thread, or from a signal handler. A cancelled advance keeps the time that it has reached,
 * and may go on. */
GYR_API void gyr_sim_cancel(gyr_sim *);
/* Has runs and advances call `goes_on` about 20 times a second, on their own thread. False cancels. */
GYR_API void gyr_sim_poll_with(gyr_sim *, bool (*goes_on)(void *user), void *user);

/* A measurement, taken again by gyr_sim_verify(). */
typedef struct gyr_verification {
    const char *name;
    double value, tight_value; /* NaN if it could not be taken */
    double moved;              /* as a share of its signal's size */
    uint32_t passed;           /* it moved by no more than 0.5 %, and across no .expect limit */
} gyr_verification;

/* After gyr_sim_run(): runs the analyses again with a hundredth of reltol, an eighth of any fixed step, and
 * no shortcuts. Only messages and progress go to the listener, and the first run's results stand. Returns
 * GYR_EXPECTATION_FAILED, after an error message for each, if a measurement has not passed. */
GYR_API gyr_status gyr_sim_verify(gyr_sim *);
/* By measurement; null past the last, or unless that run has come to its end. */
GYR_API const gyr_verification *gyr_sim_verification(const gyr_sim *, size_t index);

/* Adds an expression of signals, such as "speed(wheel)", before the simulation first runs. Returns its
 * number, from 0 in the order of the calls, or −1 after an error message. */
GYR_API int32_t gyr_sim_watch(gyr_sim *, const char *expression);

/* Watches what the netlist's .save and .print lines name. */
GYR_API void gyr_sim_watch_saved(gyr_sim *);

/* ---- Sweeps ---- */

typedef struct gyr_param_value {
    const char *name;
    double value;
} gyr_param_value;

/* How many combinations the .step lines make; zero if there are none. */
GYR_API uint64_t gyr_sim_step_count(const gyr_sim *);
/* How many random values a run draws. */
GYR_API uint64_t gyr_sim_draw_count(const gyr_sim *);
/* Makes the simulation ready for one run of a sweep, whether it has been run or not. Runs count from 1 and go
 * round the steps, the first .step line fastest. Pointers that it has returned lapse. Call it before
 * gyr_sim_watch(). */
GYR_API gyr_status gyr_sim_select(gyr_sim *, uint64_t seed, uint64_t run);
/* The stepped and the random values of that run; null past the last. */
GYR_API const gyr_param_value *gyr_sim_varied(const gyr_sim *, size_t index);
/* The unit of the parameters that are just that value; empty if there are none, or if they differ. */
GYR_API const char *gyr_sim_varied_unit(gyr_sim *, size_t index);

/* ---- Driving a transient by hand, in place of gyr_sim_run() ----
 *
 * The netlist's first .tran says how it starts and gives the output step; without one, it starts from its
 * operating point and the output step is 1 ms. The run has no stop time. The first of these calls finds the
 * state at time 0. A mistake in a name or a value changes nothing; after GYR_CANNOT_GO_ON only
 * gyr_sim_restore() gets further. */

/* Time stands still once a `stop` action has acted. */
GYR_API gyr_status gyr_sim_advance(gyr_sim *, double seconds);
GYR_API double gyr_sim_time(const gyr_sim *);

/* A watched signal now; NaN after an error. What has just been set shows once time has advanced. */
GYR_API double gyr_sim_read(gyr_sim *, int32_t signal);

/* As the actions of .at do. `name` is a PART.PARAM or one of the options' variables; a null `part` is all. */
GYR_API gyr_status gyr_sim_set(gyr_sim *, const char *name, double value);
GYR_API gyr_status gyr_sim_reset(gyr_sim *, const char *part);
GYR_API gyr_status gyr_sim_power_cycle(gyr_sim *, const char *part);

/* The present value of a .param or a PART.PARAM. Before the transient has begun that is its starting value,
 * and this call does not begin it. A parameter that follows time or signals is an error, since it must be
 * watched. */
GYR_API gyr_status gyr_sim_get(gyr_sim *, const char *name, double *value);

typedef struct gyr_range {
    double low, high;
    const char *unit;  /* or empty */
    uint32_t is_whole; /* it takes only whole numbers */
    /* A parameter's formula, which setting it replaces, reads a variable; or time or a signal. */
    uint32_t follows_variable, follows_signal;
} gyr_range;

/* Narrows the finite `low` and `high` to the values around its start that gyr_sim_set() will take for a name,
 * with every other name at its start. Fills in the rest. It does not begin the transient. */
GYR_API gyr_status gyr_sim_range(gyr_sim *, const char *name, gyr_range *);

/* Types text to a part that has a receive_text hook, such as the serial port of a microcontroller. */
GYR_API gyr_status gyr_sim_send(gyr_sim *, const char *part, const char *text);

/* Takes the transient's measurements over the time so far, and judges the .expect lines. */
GYR_API gyr_status gyr_sim_measure(gyr_sim *);

/* A snapshot serves the simulation that it was taken of, any number of times until gyr_sim_select(), and what
 * follows it is the same to the bit each time. Null after an error message. */
typedef struct gyr_snapshot gyr_snapshot;
GYR_API gyr_snapshot *gyr_sim_snapshot(gyr_sim *);
GYR_API gyr_status gyr_sim_restore(gyr_sim *, const gyr_snapshot *);
GYR_API void gyr_snapshot_free(gyr_snapshot *);

/* Returns the size that a snapshot takes, and writes it if `capacity` allows. */
GYR_API size_t gyr_snapshot_to_bytes(const gyr_snapshot *, void *bytes, size_t capacity);
/* Makes those bytes a snapshot that serves this simulation, in any process. It must have the same netlist,
 * settings, watched signals and plugins, and the same version of Gyrator. Null after an error message. */
GYR_API gyr_snapshot *gyr_snapshot_from_bytes(gyr_sim *, const void *bytes, size_t size);

/* The continuous state as one vector: positions and speeds, voltages and currents, and what the parts
 * declare. Returns its length, and writes it if `capacity` allows. */
GYR_API size_t gyr_sim_get_state(gyr_sim *, double *values, size_t capacity);
/* Values that follow from the others, such as the voltage of a node with no capacitance, are found again once
 * time advances. */
GYR_API gyr_status gyr_sim_set_state(gyr_sim *, const double *values, size_t count);

/* ---- What a simulation holds ---- */

/* A part of the netlist, with its subcircuits expanded. */
typedef struct gyr_instance {
    const char *name; /* in full and in lower case: "xa.xm1" */
    const gyr_device *device;
    const char *const *node;          /* by pin; null for one that is left out */
    const double *param;              /* at the start; that of a live one has no meaning */
    const gyr_argument *const *given; /* by parameter; null where the netlist says nothing */
} gyr_instance;

typedef struct gyr_node {
    const char *name;
    uint32_t domain;
} gyr_node;

typedef struct gyr_analysis {
    const char *name;         /* "op", "dc", "ac" or "tran" */
    double step, start, stop; /* s, of a transient */
    uint64_t points, curves;  /* of a sweep, and of the one around it; zero if there is none */
} gyr_analysis;

enum { GYR_SLIDER_CONTROL, GYR_KEY_HOLDS, GYR_KEY_ADDS };

/* A .slider or a .key line. */
typedef struct gyr_control {
    uint32_t kind;
    const char *name; /* for gyr_sim_set() */
    const char *key;
    double start;
    double low, high; /* of a slider */
    double value;     /* a slider's step, or what a key holds or adds */
    double rate;      /* per second, at which a key moves the value; zero for at once */
} gyr_control;

enum { GYR_CROSSOVER, GYR_PHASE_MARGIN, GYR_GAIN_MARGIN };

/* A measurement of a loop gain. */
typedef struct gyr_margin {
    const char *name;
    const char *loop; /* the column of the .ac that holds the loop gain */
    uint32_t kind;
} gyr_margin;

/* A .match line. */
typedef struct gyr_match {
    const char *name;               /* of the measurement that is its rms difference */
    const char *expression, *trace; /* its left side, which gyr_sim_watch() takes, and its right */
    double from, to;                /* s: where the two are compared */
    const double *samples;          /* of the right side, within that window or not: time and value in turn */
    size_t count;                   /* of those pairs */
} gyr_match;

/* A part's share of energy(in) and of energy(lost), in J. */
typedef struct gyr_share {
    double supplied, lost;
} gyr_share;

/* What these return lives as long as the simulation. Those with an index give null past the last. */
GYR_API const char *gyr_sim_title(const gyr_sim *);
GYR_API const char *gyr_sim_input_file(const gyr_sim *, size_t index);
GYR_API const gyr_instance *gyr_sim_instance(gyr_sim *, size_t index);
GYR_API const gyr_node *gyr_sim_node(gyr_sim *, size_t index);
GYR_API const gyr_analysis *gyr_sim_analysis(gyr_sim *, size_t index);
GYR_API const gyr_control *gyr_sim_control(const gyr_sim *, size_t index);
GYR_API const gyr_margin *gyr_sim_margin(const gyr_sim *, size_t index);
GYR_API const gyr_match *gyr_sim_match(gyr_sim *, size_t index);
/* The .param lines of the top level that are plain numbers, by name. It leaves out those that may change
 * during a run: the `variables` of the options, and the names that a .slider, a .key or an action sets.
 * gyr_sim_get() reads those. */
GYR_API const gyr_param_value *gyr_sim_param(gyr_sim *, size_t index);
/* By instance, over the transient so far. It is zero unless some energy() is measured or watched. */
GYR_API const gyr_share *gyr_sim_share(gyr_sim *, size_t index);
GYR_API const gyr_column *gyr_sim_watched(const gyr_sim *, size_t index);
GYR_API const gyr_measurement *gyr_sim_measurement(const gyr_sim *, size_t index);
/* Empty if it has none, or if that cannot be known. */
GYR_API const char *gyr_sim_measurement_unit(const gyr_sim *, size_t index);
GYR_API const gyr_expectation *gyr_sim_expectation(const gyr_sim *, size_t index);
GYR_API const gyr_stats *gyr_sim_stats(const gyr_sim *);

/* ---- A recorder: a listener that keeps what it hears, in place of callbacks ---- */

typedef struct gyr_recorder gyr_recorder;

typedef struct gyr_message {
    uint32_t severity;
    const char *text;
} gyr_message;

/* All the rows of one analysis. */
typedef struct gyr_waveforms {
    const char *analysis;
    const gyr_column *const *columns;
    size_t column_count;
    const double *values;    /* row after row */
    size_t row_count, width; /* a complex column takes two of a row's `width` values */
} gyr_waveforms;

/* It serves one thread at a time, and must outlive the simulations that are given its listener. */
GYR_API gyr_recorder *gyr_recorder_new(uint32_t keeps_waveforms);
GYR_API void gyr_recorder_free(gyr_recorder *);
GYR_API const gyr_listener *gyr_recorder_listener(const gyr_recorder *);
/* Forgets all that it has heard. */
GYR_API void gyr_recorder_clear(gyr_recorder *);

/* What these return lasts until the recorder hears more, or is cleared. They give null past the last. */
GYR_API const gyr_message *gyr_recorder_message(const gyr_recorder *, size_t index);
GYR_API const gyr_event *gyr_recorder_event(const gyr_recorder *, size_t index);
GYR_API const gyr_waveforms *gyr_recorder_waveforms(const gyr_recorder *, size_t index);
/* The last error message, or null. */
GYR_API const char *gyr_recorder_error(const gyr_recorder *);

#endif
