/* What a plugin includes. A plugin is a shared object that exports one constant, made by GYR_PLUGIN(), and
 * imports nothing from the engine. */
#ifndef GYRATOR_PLUGIN_H
#define GYRATOR_PLUGIN_H

#include <gyrator/circuit.h>
#include <gyrator/mechanics.h>

#define GYR_ABI_VERSION 1

enum {
    /* `step` stamps a companion model for now->step, and calculate_current keeps its backward-Euler
     * history. The engine then takes plain single steps, no longer than the output interval. For an operating
     * point the part takes a few very long steps, unless it has a case of its own for a step of zero. If it
     * fails and goes on stamping the same conductance, the engine makes it an open circuit, and zeroes its
     * `state` and its slots. */
    GYR_COMPANION = 1 << 0,
    /* It draws on a supply that the netlist does not show, as a controlled source does. The energy balance
     * counts all its work as energy in. */
    GYR_ACTIVE = 1 << 1,
    /* Its first branch carries the current into its first pin, so i() needs no ammeter. */
    GYR_BRANCH_IS_CURRENT = 1 << 2,
    /* At one instant its timer fires after the others, and sees what they set. */
    GYR_MODULATOR = 1 << 3,
    /* Its timer fires only once both halves have accepted the instant, so on_event is never called for a step
     * that is later undone. Each firing ends a physics step. */
    GYR_FINAL_TIMER = 1 << 4,
    /* What its circuit half dissipates goes to the thermal pin `heat`; see gyr_temperature(). It fails when
     * it passes the parameters MaxPower (a mean over ThermalTime) or MaxTemp. The engine adds that pin (as
     * heat=NODE), those parameters and the event `fail` to the ends of the tables, unless they are there. A
     * part with no check_failure hook never sees GYR_FAILED: the engine makes it an open circuit. */
    GYR_HEATS = 1 << 5,
    /* It acts on parts with which it shares no node, as shapes that collide do. All such parts are solved
     * together, and find each other with gyr_post(). */
    GYR_MEETS = 1 << 6,
    /* on_event is called with GYR_ON_MODE once a guard of gyr_guard() has changed its mode. */
    GYR_HEARS_MODES = 1 << 7,
    /* It is a GYR_SEMICONDUCTOR whose `step` reads neither the time nor a slot. The engine may then bypass
     * `step` while the controls hardly move, as SPICE does. */
    GYR_MAY_BYPASS = 1 << 8,
    /* Its controls are voltages, and its flows bend no faster than a junction's. The engine then need not
     * follow microvolts on those controls. */
    GYR_SEMICONDUCTOR = 1 << 9
};

/* How a SPICE line reaches a part. Of the parts with a line's letter, the one whose `models`, `levels` and
 * `keys` fit is chosen, and one that fits by a key beats one that has none. Lists are split by spaces. */
typedef struct gyr_spice {
    const char *letter;
    const char *models; /* .model types. A GYR_FLAG parameter named like the type is set to 1. */
    const char *levels; /* of those models */
    const char *keys;   /* fits only if the line or its model names one of these parameters */
    uint32_t needs_model;
} gyr_spice;

struct gyr_canvas;

/* A type of part. Every hook is optional. A hook touches only memory that the engine gave it, because even
 * an accepted step can be undone. */
typedef struct gyr_device {
    uint32_t size; /* sizeof(gyr_device) */
    uint32_t flags;
    const char *name;
    const char *help;
    /* Parameters that make a working part, as in "R=2 Ke=10m". `gyrator check` tries it with them. Without
     * this it guesses the required ones. A GYR_PART parameter may name Vpeer, L1 or L2. */
    const char *example;
    const gyr_spice *spice;
    gyr_table pins, params, slots, probes, events;

    /* ---- The circuit half, on the circuit's thread ---- */
    uint32_t work_size, state_size, keep_size;
    /* Once, before the run: asks for unknowns, inputs, modes and flows. */
    void (*setup)(gyr_part *);
    /* At the start and on PowerCycle, after `keep` is zeroed. */
    void (*power_cycle)(gyr_part *);
    /* After each power_cycle and on Reset, after `state` and the part's own slots are zeroed. */
    void (*reset)(gyr_part *);
    /* Once for each mode, and again after a reset or a change of parameter: linear terms and guards. It
     * runs before the first reset, too. */
    void (*stamp_initial)(gyr_part *);
    /* Before each attempt at the step that ends at now->time. What it writes is undone with the attempt. */
    void (*pre_step)(gyr_part *);
    /* In each Newton pass: the flows, from the controls. It may run for any instant, in any order. */
    void (*step)(gyr_part *);
    /* Once for each accepted step: commits state and totals. */
    void (*calculate_current)(gyr_part *);
    /* After it, unless the part has failed. A timed failure schedules its instant. */
    void (*check_failure)(gyr_part *);
    /* At an accepted instant: a GYR_ON_TIMER, a GYR_ON_GUARD of the `guards` hook, or a GYR_ON_MODE. */
    void (*on_event)(gyr_part *, uint32_t reason, int32_t index);
    /* The next four only read, and may run for any instant. */
    /* The piece of the part's nth input that holds `time`. */
    void (*wave)(const gyr_part *, int32_t nth, double time, gyr_piece *);
    /* Continuous values. When one goes negative the step ends there, and on_event must make it hold again. */
    void (*guards)(const gyr_part *, double *value);
    double (*probe)(const gyr_part *, int32_t index);
    /* Without this hook the energy balance takes the part's share from its terms and flows. */
    void (*energy)(const gyr_part *, gyr_energy *);

    /* ---- The mechanical half, on the physics thread ---- */
    uint32_t mech_work_size, mech_state_size, mech_keep_size;
    /* Once, before the run: asks for axes and states the start. */
    void (*physics_setup)(gyr_mech *);
    /* At the start, on Reset and on PowerCycle. Motion is not reset. */
    void (*physics_reset)(gyr_mech *);
    /* After a reset, a failure or a change of parameter: what is constant on the axes. */
    void (*physics_changed)(gyr_mech *);
    /* Once before each physics step, when new slots have come from the circuit. */
    void (*physics_receive)(gyr_mech *);
    /* What varies on the axes, and the slots towards the circuit. It must be smooth between events, may run
     * for any instant in any order, and writes nothing else. The engine finds its slopes. */
    void (*physics_update)(gyr_mech *);
    /* Once for each accepted step: commits state, totals and damage. */
    void (*physics_commit)(gyr_mech *);
    /* At an accepted instant. */
    void (*physics_event)(gyr_mech *, uint32_t reason, int32_t index);
    /* As `guards` and `probe`. */
    void (*physics_guards)(const gyr_mech *, double *value);
    double (*physics_probe)(const gyr_mech *, int32_t index);

    /* Null for an id that the part does not know. */
    const void *(*extension)(const char *id);

    /* ---- State, for each half ---- */
    /* Once, after setup: says with GYR_DECLARE() which values in `state`, `keep` and the slots are
     * continuous, totals or instants. The rest of those blocks is discrete. A value that it declares in
     * `work`, or in memory from gyr_allocate(), becomes state too. */
    void (*declare)(gyr_part *);
    /* For what is too large to copy at each step, such as a long history; only snapshots hold it. `save`
     * returns the size that it needs, and writes that many bytes, with no pointers, if `capacity` allows. */
    size_t (*save)(const gyr_part *, void *bytes, size_t capacity);
    /* After `state` and `keep` are loaded. The bytes may come from another process that ran the same netlist.
     */
    void (*load)(gyr_part *, const void *bytes, size_t size);
    /* When the run ends, even if setup failed or never ran: frees what the part has not had from the engine.
     */
    void (*destroy)(gyr_part *);
    /* The same four. Without physics_declare, all of `work` and of the allocated memory is undone with a
     * step. With it, only what it declares there is, so it must declare all that any hook but physics_setup
     * writes and a later call reads. */
    void (*physics_declare)(gyr_mech *);
    size_t (*physics_save)(const gyr_mech *, void *bytes, size_t capacity);
    void (*physics_load)(gyr_mech *, const void *bytes, size_t size);
    void (*physics_destroy)(gyr_mech *);

    /* ---- Further hooks of the circuit half ---- */
    /* As the netlist is read: a probe that only some instances have, such as a variable of a firmware. `name`
     * is in lower case. Returns a number above the rows of `probes`, which the `probe` hook will get; or −1,
     * after writing to `problem` why there is none. See gyr_probe_in_use(). */
    int32_t (*find_probe)(const gyr_argument *const *given, const char *name, char *problem, size_t capacity);
    /* Text from gyr_sim_send(), at an accepted instant. It may do what on_event may. Returns false, and takes
     * none of the text, if it has no room. */
    bool (*receive_text)(gyr_part *, const char *text);
    /* Its logic inputs have changed; see gyrator/logic.h. */
    void (*on_logic)(gyr_part *);

    /* ---- For the 3D view; see gyrator/drawing.h ---- */
    void (*draw)(struct gyr_canvas *);
} gyr_device;

typedef struct gyr_plugin {
    uint32_t abi_version;
    uint32_t device_count;
    const gyr_device *const *devices;
} gyr_plugin;

#ifdef __cplusplus
#define GYR_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define GYR_EXPORT __attribute__((visibility("default")))
#endif

/* Exports the parts of a shared object: GYR_PLUGIN(&first, &second); */
#define GYR_PLUGIN(...)                                                                                      \
    static const gyr_device *const gyr_plugin_devices[] = {__VA_ARGS__};                                     \
    GYR_EXPORT const gyr_plugin gyr_plugin_entry = {GYR_ABI_VERSION, GYR_COUNT(gyr_plugin_devices),          \
                                                    gyr_plugin_devices}

#endif
