/* The .options card. */
#pragma once

#include "netlist/netlist.h"

#define OPTION_CARDS ".options .option .opt .temp"

/* Ways of saving work that must not change a result beyond its tolerance. Each is an option that is 0 or 1.
 */
typedef enum {
    SHORTCUT_TIMED_GUARDS,
    SHORTCUT_PERIODIC_GUARDS,
    SHORTCUT_TWIN_GUARDS,
    SHORTCUT_PROPAGATORS,
    SHORTCUT_OVERSHOOT,
    SHORTCUT_WARM_START,
    SHORTCUT_SMOOTH_EDGES,
    SHORTCUT_OLD_JACOBIANS,
    SHORTCUT_OLD_PIVOTS,
    SHORTCUT_OLD_SWINGS,
    SHORTCUT_BYPASS,
    SHORTCUT_RINGING,
    SHORTCUT_SKIPPING,
    SHORTCUTS
} Shortcut;

typedef struct {
    double reltol, abstol, vntol, gmin;
    double rshunt, gshunt, cshunt;   /* zero: none */
    double fixed_step, physics_step; /* zero: automatic */
    double substeps;
    double logic_high, gravity, ambient, temperature, nominal_temperature;
    double all_shortcuts, shortcut[SHORTCUTS];
} Options;

static inline bool options_allow(const Options *options, Shortcut shortcut) {
    return options->all_shortcuts != 0 && options->shortcut[shortcut] != 0;
}

/* A copy in which reltol, abstol and vntol are at most their defaults. */
Options options_no_looser_than_default(const Options *options);

/* Returns false after an error. */
bool options_read(Netlist *netlist, Options *options);
