/* A netlist with its names turned into indices. It is constant once built. */
#pragma once

#include "netlist/netlist.h"

typedef struct Instance Instance;

typedef struct {
    const char *name;
    uint32_t domain;
    int index;  /* from 1, among the electrical nodes, the nets or its island's; node 0 has 0 */
    int island; /* −1 if it is in the circuit */
    int pin_count;
    const Instance *first_user, *domain_giver;
    bool is_read; /* by an expression */
} Node;

/* A parameter that depends on time, signals or variables. */
typedef struct {
    int param;
    bool live;
    const Program *program;
} Formula;

struct Instance {
    const Call *call;
    const PartType *type;
    int index;
    Node **pins; /* for every pin of the type */
    uint32_t open_pins;
    Formula *formulas;
    int formula_count;
    int island;     /* −1 with no mechanical half */
    int first_slot; /* in each half's array of UserData */
    bool current_is_read;
    bool is_rated;             /* it has a MaxPower or a MaxTemp */
    const Instance *heat_port; /* carries its losses to its heat node, if it has one */
    bool is_heat_port;
};

/* The slots of a heat port. */
enum { PORT_TEMPERATURE, PORT_ENERGY };

typedef enum {
    SIGNAL_VOLTAGE,
    SIGNAL_CURRENT,
    SIGNAL_SPEED,
    SIGNAL_POS,
    SIGNAL_TEMP,
    SIGNAL_PROBE,
    SIGNAL_FAILED,
    SIGNAL_PARAM,
    SIGNAL_ENERGY,   /* one track's share */
    SIGNAL_RATE,     /* of a slot to the mechanics */
    SIGNAL_CARRIED,  /* a coupling variable, as the circuit carries it */
    SIGNAL_EFFORT,   /* the circuit's on that variable */
    SIGNAL_LOGIC,    /* the level of a net, as a voltage */
    SIGNAL_VARIABLE, /* these two are on no track */
    SIGNAL_MEASUREMENT
} SignalKind;

enum { ENERGY_IN, ENERGY_STORED, ENERGY_LOST, ENERGY_KINDS };

static inline double energy_imbalance(const double total[ENERGY_KINDS]) {
    return total[ENERGY_IN] - total[ENERGY_STORED] - total[ENERGY_LOST];
}
enum { READ_BY_RUN = 1 << 0, READ_BY_CIRCUIT = 1 << 1, READ_BY_MECHANICS = 1 << 2 };

/* How much of a signal's ripple the measurements and the rules need. None reads it, or they need its mean,
 * its mean square, its values at single instants, its own small swing, or its slope too. */
typedef enum { DETAIL_NONE, DETAIL_MEAN, DETAIL_SQUARE, DETAIL_INSTANTS, DETAIL_SWING, DETAIL_SLOPE } Detail;

/* By which a step's error must be smaller. The slope of a step's parabola would otherwise be up to 4.5 % off.
 */
static inline double strictness_for(Detail detail) {
    return detail == DETAIL_SLOPE ? 50 : 1;
}

/* Each part of the model that takes its own steps logs its own track: the circuit, then each island. */
enum { NO_TRACK = -1, CIRCUIT_TRACK = 0 };

typedef struct {
    SignalKind kind;
    int id;
    const char *name, *unit;
    Node *node;
    Instance *instance;
    int index; /* of the probe, parameter, kind of energy, slot, coupling, variable or measurement */
    unsigned readers;
    /* How often it is read, and how often of those by a plain avg or integ, for the rows of a waveform, and
     * by a part that names this one. */
    int read_count, sum_count, row_count, peer_count;
    Detail detail;
    bool mechanical;
    bool is_acceleration; /* a GYR_PROBE_ACCELERATION probe */
    int track, channel;   /* channel: its place in the track's log, or −1 */
    int coupling;         /* its coupling variable towards the circuit, or −1 */
} Signal;

/* A value that the circuit must extrapolate, because the mechanics are a macro step behind: a slot or a
 * signal. */
typedef struct {
    const Instance *instance;
    int index, slot;
    const Signal *signal;
    double scale;
    bool is_position;
    bool only_watched; /* the circuit does not use it, but its error may still bound the macro step */
    /* For a speed that the circuit may carry as an unknown; else −1. A signal has no effort. */
    int response; /* where its row starts; see instance/exchange.h */
    int carried_channel, effort_channel;
} CouplingVariable;

/* A mechanism that shares nothing with the others but the frame. */
typedef struct {
    GPtrArray *instances, *nodes;
    GPtrArray *drives;    /* the circuit's signals that act on it */
    GPtrArray *couplings; /* its coupling variables */
    GPtrArray *carried;   /* those that may be carried; the first `port_count` are slots, with an effort */
    int port_count, response_size;
} Island;

typedef struct Model {
    Arena *arena;
    Report *report;
    Netlist *netlist;
    GPtrArray *instances, *nodes, *signals, *islands, *couplings;
    GHashTable *instance_by_name, *node_by_name, *signal_by_name;
    Node frame;
    int electrical_count, net_count, slot_count, response_size;
    int track_count;
    GPtrArray **logged; /* by track: its signals, by channel */
    int *first_channel; /* by track, and one past the last: how many signals the tracks before it have */
    bool keeps_energy_balance, has_logic;
    double ambient; /* °C */
} Model;

/* Works out the parameters again, after the variables' starts have changed. */
bool model_restart(Model *model);

/* Whether a part or a subcircuit has this full name; if not, that is an error. */
bool model_has_part(const Model *model, const char *name, const Scanner *where);

static inline const Signal *model_signal(const Model *model, int id) {
    return model->signals->pdata[id];
}

/* The part whose half computes a signal. */
static inline const Instance *signal_owner(const Signal *signal) {
    return signal->node ? signal->node->first_user : signal->instance;
}

/* A probe from the find_probe hook has no row, and so no flags. */
static inline bool signal_is_total(const Signal *signal) {
    const PartType *type = signal->kind == SIGNAL_PROBE ? signal->instance->type : NULL;
    return type && signal->index < type->probe_count && (type->probes[signal->index].flags & GYR_PROBE_TOTAL);
}

/* In an AC analysis these are phasors. The others keep their values, as the gm of a SPICE device does. */
static inline bool signal_is_phasor(const Signal *signal) {
    return signal->kind <= SIGNAL_TEMP || (signal->kind == SIGNAL_PROBE && !signal_is_total(signal) &&
                                           !signal->instance->type->device.spice);
}

/* The place of a logged signal among those of all the tracks. */
static inline int model_channel(const Model *model, const Signal *signal) {
    return model->first_channel[signal->track] + signal->channel;
}

static inline int model_channel_count(const Model *model) {
    return model->first_channel[model->track_count];
}

static inline bool domain_is_of_the_circuit(uint32_t domain) {
    return domain == GYR_ELECTRICAL || domain == GYR_LOGIC;
}

static inline Island *model_island(const Model *model, int index) {
    return model->islands->pdata[index];
}

/* Where the rows of an island that has ports start in a response. */
static inline int island_response(const Island *island) {
    return ((const CouplingVariable *)island->carried->pdata[0])->response;
}

static inline bool slot_is_to_mechanics(const gyr_slot *slot) {
    return slot->kind == GYR_TO_MECHANICS || slot->kind == GYR_TOTAL_TO_MECHANICS;
}

static inline bool instance_has_slot(const Instance *instance, uint32_t kind) {
    for (int k = 0; k < instance->type->slot_count; k++)
        if (instance->type->slots[k].kind == kind)
            return true;
    return false;
}

/* Whether its mechanical half sees only the changes of the circuit's slots, and no rates. */
static inline bool instance_sees_only_means(const Instance *instance) {
    return instance_has_slot(instance, GYR_TO_MECHANICS) &&
           !instance_has_slot(instance, GYR_TOTAL_TO_MECHANICS);
}

/* In an AC analysis these operations act on phasors. The others take a phasor's parts, or its magnitude. */
static inline bool keeps_phase(Op op) {
    return (op >= OP_ADD && op <= OP_NEGATE) || op == OP_IF || op == OP_SQRT || op == OP_EXP || op == OP_LN;
}

/* Finds a part by its full name. Returns null after an error. */
Instance *model_instance(const Model *model, const char *name, const Scanner *where);

const char *domain_name(uint32_t domain);

/* A parameter of an instance at the start. */
double instance_starting_param(const Instance *instance, int param);
/* The unit of a row of its tables, or empty. Of "ROTARY|LINEAR" it is the one that fits its nodes. */
const char *instance_unit(const Instance *instance, const char *unit);
