/* The types of part that the loaded plugins offer. */
#pragma once

#include "base/arena.h"
#include "base/names.h"
#include "base/report.h"

/* A descriptor brought to this engine's layout, whichever release it was built against. */
typedef struct {
    gyr_device device;
    const gyr_pin *pins;
    const gyr_param *params;
    const gyr_slot *slots;
    const gyr_probe *probes;
    const gyr_event_kind *events;
    int pin_count, required_pins, placed_pins; /* placed: those that are not written by name */
    int param_count, slot_count, probe_count, event_count;
    bool has_circuit, has_logic, has_mechanics;
    struct {
        int pin, max_power, thermal_time, max_temp;
    } heat; /* rows of the tables, for a part with GYR_HEATS */
    const char *file;
} PartType;

struct gyr_catalogue {
    Arena *arena;
    GPtrArray *types;      /* PartType, sorted by name */
    GPtrArray **by_letter; /* the same by SPICE letter, in lower case; null where there are none */
    GHashTable *by_name;
    GHashTable *seen;           /* the files that have been loaded */
    GArray *unloaded;           /* of IndexedPart; null unless plugins are loaded on demand */
    const char *library_folder; /* the standard library of subcircuits */
};

/* These load the plugins that they need. One that cannot be loaded leaves an error, and offers no part. */
const PartType *catalogue_type(const gyr_catalogue *catalogue, const char *lower_name, Report *report);
const GPtrArray *catalogue_types_of_letter(const gyr_catalogue *catalogue, char lower_letter, Report *report);

void catalogue_offer_names(const gyr_catalogue *catalogue, Nearest *nearest);

/* Checks a plugin's descriptor and copies it. Returns null after an error that names the file. */
PartType *part_type_new(Arena *arena, const gyr_device *device, const char *file, Report *report);

/* These return −1 for an unknown name. */
int part_type_param(const PartType *type, const char *name);
/* As in " a b [housing]". */
const char *part_type_pin_list(Arena *arena, const PartType *type);
int part_type_probe(const PartType *type, const char *name);
int part_type_event(const PartType *type, const char *name);

void part_type_offer_params(const PartType *type, Nearest *nearest);
