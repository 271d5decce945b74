/* A deck with its subcircuits expanded: a flat list of part calls, and the directives that remain. */
#pragma once

#include "loader/catalogue.h"
#include "netlist/variation.h"

typedef struct {
    gyr_argument shown;  /* first, since parts get a pointer to this */
    double value;        /* the starting value of a number that is not live */
    const Expr *formula; /* if it depends on time, signals or variables */
} Argument;

/* What the levels of a part's logic pins are where they meet an electrical pin. All zero means `vlogic`. */
typedef struct {
    const char *power, *ground; /* full names; they count if `power` is an electrical node */
    double volts;
    bool floats_low; /* an input that nothing drives is low */
} LogicSupply;

typedef struct {
    const PartType *type;
    const char *name;  /* full and in lower case: "xa.xm1" */
    const char *label; /* the same as written, for messages */
    Place place;
    const char **nodes;         /* full names, by pin; null for one that is left out */
    const Argument **arguments; /* by parameter; null where none is given */
    double multiplier;
    int placed_nodes; /* how many were given by their place on the line, and not by a pin's name */
    LogicSupply supply;
} Call;

typedef struct {
    const Card *card;
    Scope *scope;
} Directive;

/* The cards of a netlist and of the standard library, which serve any number of expansions. */
typedef struct {
    Arena *arena;
    const gyr_catalogue *catalogue;
    const Deck *deck;
    GHashTable *library;   /* see library_subcircuits() */
    const Deck *stand_ins; /* null until one is needed */
    char **settings, **variables;
    bool draws;
} Sources;

/* The options for a MOSFET's sizes where neither its line nor its model gives them: "def" and the size. */
enum { DEFAULT_SIZES = 4 };
static const char *const default_size_options[DEFAULT_SIZES] = {"defl", "defw", "defad", "defas"};

struct Netlist {
    Arena *arena;
    Report *report;
    const gyr_catalogue *catalogue;
    Sources *sources;
    Deck *deck; /* with the files that the expansion reads too */
    Variation variation;
    Scope *top;
    GPtrArray *calls, *directives, *variables;
    GHashTable *scopes;     /* a subcircuit instance's full name to its Scope */
    GHashTable *outputs;    /* "xa[name]" to the Expr of an .output */
    GHashTable *globals;    /* node names */
    GHashTable *real_nodes; /* the full names of those that XSPICE's real-valued outputs drive */
    GHashTable *settings; /* "vin" or "xm1.r" to the Card "name value" that overrides it; removed once used */
    GHashTable *set_later;      /* the names that actions set */
    GHashTable *given_settings; /* the names that the caller has set */
    GHashTable *stand_ins_used; /* their names */
    GHashTable *metered_pins;   /* see pin_meters.h */
    Binding *stepped_temperature;
    Binding *temperature, *gravity, *scale;  /* what .temp or .options gives, or null */
    Binding *default_sizes[DEFAULT_SIZES];   /* likewise */
    size_t recursive_bytes, expansion_count; /* of subcircuits within themselves, and of calls of .funcs */
    unsigned function_count;
    unsigned unknown_names; /* how many errors have been for a name that stands for nothing */
    bool is_expanded;       /* every part is known, and only directives remain to be read */
};

/* Adds a call with no nodes and no arguments yet. */
Call *netlist_add_call(Netlist *netlist, const PartType *type, const char *label, Place place);

/* Returns the leaf that stands for it. */
Expr *netlist_add_variable(Netlist *netlist, Variable variable);

/* Takes the override for a name, if there is one, and leaves the scanner at its value. */
bool netlist_take_setting(Netlist *netlist, const char *lower_name, Scanner *scanner);

/* The value before any action; NaN for text, or for an expression of time or signals. */
double netlist_starting_value(const Netlist *netlist, const Expr *expr);
/* The same, for a caller that keeps the value and not the expression. */
double netlist_constant(Netlist *netlist, const Expr *expr);

/* For an expression of variables alone, and its value at their starts. */
Evaluator netlist_evaluator(const Netlist *netlist, const Expr *expr);
double netlist_evaluate(const Netlist *netlist, const Evaluator *evaluator);

/* Null if there is none. */
static inline const PartType *netlist_part_type(const Netlist *netlist, const char *lower_name) {
    return catalogue_type(netlist->catalogue, lower_name, netlist->report);
}

/* The PartTypes that a SPICE line with this letter may be. */
static inline const GPtrArray *netlist_types_of_letter(const Netlist *netlist, char lower_letter) {
    return catalogue_types_of_letter(netlist->catalogue, lower_letter, netlist->report);
}
