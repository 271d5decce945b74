#include "loader/catalogue.h"

#include <string.h>

enum { MOST_PINS = 32, MOST_ROWS = 4096, ROOM_FOR_HEAT_ROWS = 3 };

/* Every kind of row starts with its name. Returns null if one has none. */
static const void *copy_rows(Arena *arena, gyr_table *table, size_t stride) {
    if (table->count > MOST_ROWS || (table->count && (!table->rows || table->stride < sizeof(char *))))
        return NULL;
    char *rows = arena_alloc(arena, stride * (table->count + ROOM_FOR_HEAT_ROWS));
    for (size_t k = 0; k < table->count; k++) {
        const char *name = NULL;
        memcpy(rows + k * stride, (const char *)table->rows + k * table->stride, MIN(stride, table->stride));
        memcpy((void *)&name, rows + k * stride, sizeof name);
        if (!name || !*name)
            return NULL;
    }
    table->rows = rows;
    table->stride = (uint32_t)stride;
    return rows;
}

/* Returns the place of the row that has this one's name, which is added if there is none. */
static int ensure_row(gyr_table *copied, const void *row) {
    char *rows = (char *)copied->rows;
    for (uint32_t k = 0; k < copied->count; k++)
        if (names_hold(*(const char **)(void *)(rows + (size_t)k * copied->stride),
                       *(const char *const *)row))
            return (int)k;
    memcpy(rows + (size_t)copied->count * copied->stride, row, copied->stride);
    return (int)copied->count++;
}

static void add_heat_rows(PartType *type) {
    gyr_device *device = &type->device;
    type->heat.pin =
        ensure_row(&device->pins, &(gyr_pin){"heat", GYR_THERMAL, GYR_PIN_OPTIONAL | GYR_PIN_NAMED});
    type->heat.max_power = ensure_row(
        &device->params, &(gyr_param){"MaxPower", "W", "mean dissipation above which it burns out", INFINITY,
                                      GYR_ABOVE_ZERO, .flags = GYR_IN_MODEL | GYR_FIXED});
    type->heat.thermal_time = ensure_row(
        &device->params, &(gyr_param){"ThermalTime", "s", "time constant of the mean that MaxPower limits",
                                      0.1, GYR_ABOVE_ZERO, .flags = GYR_IN_MODEL});
    type->heat.max_temp =
        ensure_row(&device->params,
                   &(gyr_param){"MaxTemp", "degC", "temperature of the heat pin at which it burns out",
                                INFINITY, -GYR_ZERO_CELSIUS, INFINITY, .flags = GYR_IN_MODEL | GYR_FIXED});
    ensure_row(&device->events, &(gyr_event_kind){"fail", "it passed MaxPower or MaxTemp, and is open"});
}

static const char *copy_tables(Arena *arena, PartType *type) {
    gyr_device *device = &type->device;
    type->pins = copy_rows(arena, &device->pins, sizeof(gyr_pin));
    type->params = copy_rows(arena, &device->params, sizeof(gyr_param));
    type->slots = copy_rows(arena, &device->slots, sizeof(gyr_slot));
    type->probes = copy_rows(arena, &device->probes, sizeof(gyr_probe));
    type->events = copy_rows(arena, &device->events, sizeof(gyr_event_kind));
    if (!type->pins || !type->params || !type->slots || !type->probes || !type->events)
        return "a table has a row with no name; fill each table with GYR_TABLE() of an array of named rows";
    if (device->flags & GYR_HEATS)
        add_heat_rows(type);
    type->pin_count = (int)device->pins.count;
    type->param_count = (int)device->params.count;
    type->slot_count = (int)device->slots.count;
    type->probe_count = (int)device->probes.count;
    type->event_count = (int)device->events.count;
    return NULL;
}

static const char *check_pins(PartType *type) {
    if (type->pin_count > MOST_PINS)
        return "it has more than 32 pins";
    for (int k = 0; k < type->pin_count; k++) {
        const gyr_pin *pin = &type->pins[k];
        if (pin->domain < GYR_ELECTRICAL || pin->domain > GYR_LOGIC)
            return "a pin has no domain; give it one, such as GYR_ELECTRICAL";
        type->has_logic |= pin->domain == GYR_LOGIC;
        if ((pin->flags & GYR_PIN_OUTPUT) && pin->domain != GYR_LOGIC)
            return "only a logic pin can be an output";
        if (!(pin->flags & GYR_PIN_OPTIONAL) && type->required_pins++ != k)
            return "a required pin follows an optional one; put optional pins last";
        if (pin->flags & GYR_PIN_NAMED ? !(pin->flags & GYR_PIN_OPTIONAL) : type->placed_pins++ != k)
            return "a named pin must be optional, and come after all others";
    }
    return NULL;
}

static const char *check_hooks(PartType *type) {
    const gyr_device *device = &type->device;
    type->has_circuit =
        device->setup || device->stamp_initial || device->calculate_current || type->has_logic;
    if (device->on_logic && !type->has_logic)
        return "it has an on_logic hook but no logic pin";
    type->has_mechanics = device->physics_setup || device->physics_update;
    if (device->step && !device->setup)
        return "it has a step hook but no setup hook to ask for flows";
    if (!type->has_circuit && !type->has_mechanics)
        return "it does nothing; give it a setup, stamp_initial or physics_setup hook";
    if ((device->flags & GYR_HEATS) &&
        (!type->has_circuit || type->pins[type->heat.pin].domain != GYR_THERMAL))
        return "GYR_HEATS needs a circuit half, and a pin named heat must be thermal";
    if (type->slot_count && !(type->has_circuit && type->has_mechanics))
        return "it has UserData slots but only one half";
    for (int k = 0; k < type->slot_count; k++)
        if (type->slots[k].kind > GYR_TOTAL_TO_MECHANICS)
            return "a slot has no kind that this release knows; give it one, such as GYR_TO_CIRCUIT";
    if ((device->guards && !device->on_event) || (device->physics_guards && !device->physics_event))
        return "it has guards but no event hook to answer them";
    if ((device->flags & GYR_HEARS_MODES) && !device->on_event)
        return "it has the flag GYR_HEARS_MODES but no on_event hook to hear them";
    if (!device->save != !device->load || !device->physics_save != !device->physics_load)
        return "it has only one of the hooks to save and to load";
    for (int k = 0; k < type->probe_count; k++) {
        bool mechanical = type->probes[k].flags & GYR_PROBE_MECHANICAL;
        if (mechanical ? !device->physics_probe || !type->has_mechanics
                       : !device->probe || !type->has_circuit)
            return "it lists a probe but has no hook to read it";
    }
    if (device->spice && (!device->spice->letter || strlen(device->spice->letter) != 1))
        return "its SPICE letter is not one letter";
    return NULL;
}

PartType *part_type_new(Arena *arena, const gyr_device *device, const char *file, Report *report) {
    Place place = {file, 0};
    if (!device || device->size < offsetof(gyr_device, work_size) || !device->name || !*device->name) {
        report_bad_input(report, place, "a part's descriptor needs .size = sizeof(gyr_device) and a .name");
        return NULL;
    }
    PartType *type = NEW(arena, PartType, 1);
    memcpy(&type->device, device, MIN(device->size, sizeof type->device));
    type->device.size = sizeof type->device;
    type->file = file;
    const char *problem = copy_tables(arena, type);
    problem = problem ? problem : check_pins(type);
    problem = problem ? problem : check_hooks(type);
    if (problem) {
        report_bad_input(report, place, "part '%s' cannot be used: %s", device->name, problem);
        return NULL;
    }
    return type;
}

int part_type_param(const PartType *type, const char *name) {
    for (int k = 0; k < type->param_count; k++)
        if (names_hold(type->params[k].name, name))
            return k;
    return -1;
}

const char *part_type_pin_list(Arena *arena, const PartType *type) {
    g_autoptr(GString) pins = g_string_new("");
    for (int k = 0; k < type->placed_pins; k++)
        g_string_append_printf(pins, k < type->required_pins ? " %s" : " [%s]", type->pins[k].name);
    return arena_text(arena, pins->str, pins->len);
}

int part_type_probe(const PartType *type, const char *name) {
    for (int k = 0; k < type->probe_count; k++)
        if (names_hold(type->probes[k].name, name))
            return k;
    return -1;
}

int part_type_event(const PartType *type, const char *name) {
    for (int k = 0; k < type->event_count; k++)
        if (same_name(type->events[k].name, name))
            return k;
    return -1;
}

void part_type_offer_params(const PartType *type, Nearest *nearest) {
    for (int k = 0; k < type->param_count; k++)
        nearest_offer(nearest, type->params[k].name);
}
