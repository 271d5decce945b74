#include "mechanics/host.h"

#include "mechanics/changes.h"
#include "mechanics/members.h"
#include "mechanics/multibody/multibody.h"
#include "mechanics/subsystem.h"

G_GNUC_PRINTF(2, 3)
static void refuse(gyr_mech *api, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    component_refuse_with(&member_of(api)->core, format, arguments);
    va_end(arguments);
}

static bool require(const gyr_mech *api, bool condition, const char *mistake) {
    return component_require(&member_of(api)->core, condition, mistake);
}

static bool in_setup(gyr_mech *api) {
    return require(api, member_of(api)->mechanism->in_setup,
                   "asks outside physics_setup for a coordinate, axis, guard, rate or start");
}

static bool in_run(gyr_mech *api) {
    return require(api, !member_of(api)->mechanism->in_setup, "reports an event from physics_setup");
}

static bool is_coordinate(gyr_mech *api, gyr_coordinate coordinate) {
    return require(api, (guint)coordinate < member_of(api)->mechanism->coordinates->len,
                   "uses a coordinate that it was never given");
}

static gyr_coordinate add_coordinate(gyr_mech *api, uint32_t domain, const char *name) {
    GArray *coordinates = member_of(api)->mechanism->coordinates;
    if (!in_setup(api))
        return GYR_FRAME;
    Coordinate coordinate = {.name = arena_printf(member_of(api)->core.half->arena, "%s.%s",
                                                  member_of(api)->core.instance->call->name, name),
                             .domain = domain,
                             .user = member_of(api)->core.instance,
                             .start = {NAN, NAN}};
    gyr_coordinate index = (gyr_coordinate)coordinates->len;
    g_array_append_val(coordinates, coordinate);
    if (domain == GYR_BODY)
        body_new(member_of(api)->mechanism, index);
    return index;
}

/* Always returns an axis, so that a part need not check. */
static gyr_axis *add_axis(gyr_mech *api, int32_t count, const gyr_coordinate *coordinate, const double *gain,
                          uint32_t flags) {
    Arena *arena = member_of(api)->core.half->arena;
    bool valid = in_setup(api) && require(api, count > 0 && coordinate && gain, "adds an axis with no terms");
    for (int k = 0; valid && k < count; k++)
        valid = is_coordinate(api, coordinate[k]);
    if (!member_of(api)->mechanism->in_setup)
        return arena_copy(arena, &(gyr_axis){.gain = NEW(arena, double, MAX(count, 0))}, sizeof(gyr_axis));
    return &mechanism_add_axis(member_of(api), valid ? count : 0, coordinate, gain, flags)->api;
}

static void use_guards(gyr_mech *api, int32_t count) {
    if (in_setup(api) && require(api, count >= 0 && member_of(api)->core.device->physics_guards,
                                 "asks for guards but has no physics_guards hook"))
        member_of(api)->core.guard_count = count;
}

static void start(gyr_mech *api, uint32_t what, gyr_coordinate index, double value) {
    bool weak = what & GYR_START_WEAKLY;
    what &= ~(uint32_t)GYR_START_WEAKLY;
    if (!in_setup(api) || !is_coordinate(api, index) ||
        !require(api, what <= GYR_START_SPEED && isfinite(value), "states an impossible start"))
        return;
    Coordinate *coordinate = coordinate_at(member_of(api)->mechanism, index);
    const char *noun = what == GYR_START_POS ? "position" : "speed";
    bool is_stated = coordinate->stated_by[what] && !coordinate->is_weak[what];
    if (weak && (is_stated || index == GYR_FRAME))
        return;
    if (index == GYR_FRAME && value != 0)
        refuse(api, "node 0 is the fixed frame, so its %s cannot start at %g", noun, value);
    else if (is_stated && fabs(coordinate->start[what] - value) > 1e-6 * fabs(value))
        refuse(api, "it starts the %s of '%s' at %g, but %s starts it at %g; state it once", noun,
               coordinate->name, value, coordinate->stated_by[what]->call->label, coordinate->start[what]);
    coordinate->start[what] = value;
    coordinate->is_weak[what] = weak;
    coordinate->stated_by[what] = member_of(api)->core.instance;
}

static void *allocate(gyr_mech *api, size_t size) {
    return member_of(api)->core.half->is_declaring || in_setup(api)
               ? component_allocate(&member_of(api)->core, size)
               : NULL;
}

static void declare(gyr_mech *api, uint32_t kind, void *values, size_t size) {
    component_declare(&member_of(api)->core, kind, values, size);
}

static void use_dependencies(gyr_mech *api, int32_t count) {
    if (in_setup(api) && require(api, count >= 0, "asks for a negative number of dependencies"))
        member_of(api)->dependency_count = count;
}

static void depend_on(gyr_mech *api, int32_t nth, gyr_coordinate coordinate) {
    const Member *member = member_of(api);
    if (!in_run(api) || !is_coordinate(api, coordinate) ||
        !require(api, nth >= 0 && nth < member->dependency_count,
                 "names a dependency that it did not ask for"))
        return;
    gyr_coordinate *own =
        ITEM(member->variables, gyr_coordinate, (int)member->variables->len - member->dependency_count + nth);
    if (*own == coordinate)
        return;
    const uint64_t place = mix((uint64_t)member->core.instance->index << 32 | (uint32_t)nth);
    member->mechanism->state->dependencies ^= mix(place + (uint64_t)*own) ^ mix(place + (uint64_t)coordinate);
    *own = coordinate;
    matrix_age_jacobian(member->subsystem->matrix);
}

static void post(gyr_mech *api, const char *topic, void *notice) {
    Subsystem *subsystem = member_of(api)->subsystem;
    if (!in_setup(api))
        return;
    subsystem->posts =
        subsystem->posts ? subsystem->posts : arena_name_table(member_of(api)->core.half->arena);
    if (!g_hash_table_contains(subsystem->posts, topic))
        g_hash_table_insert(subsystem->posts, (char *)topic, arena_list(member_of(api)->core.half->arena));
    g_ptr_array_add(g_hash_table_lookup(subsystem->posts, topic), notice);
}

static void *posted(const gyr_mech *api, const char *topic, int32_t nth) {
    GHashTable *posts = member_of(api)->subsystem->posts;
    const GPtrArray *notices = posts ? g_hash_table_lookup(posts, topic) : NULL;
    return notices && (guint)nth < notices->len ? notices->pdata[nth] : NULL;
}

static void schedule(gyr_mech *api, double time) {
    if (require(api, member_of(api)->core.device->physics_event,
                "schedules a time but has no physics_event hook"))
        component_schedule(&member_of(api)->core, time);
}

static double gain_on(const Axis *axis, gyr_coordinate coordinate) {
    double gain = 0;
    for (int k = 0; k < axis->api.term_count; k++)
        gain += axis->coordinate[k] == coordinate ? axis->api.gain[k] : 0;
    return gain;
}

/* A part's couplings count as one, as a gear's mesh does with its loss. */
static void load_on(const gyr_mech *api, gyr_coordinate coordinate, gyr_load *load) {
    *load = (gyr_load){0};
    if (!is_coordinate((gyr_mech *)api, coordinate) || coordinate == GYR_FRAME)
        return;
    EACH (const Member, other, coordinate_at(member_of(api)->mechanism, coordinate)->members) {
        double coupling = 0;
        if (other == member_of(api))
            continue;
        EACH (const Axis, axis, other->axes) {
            double gain = gain_on(axis, coordinate);
            load->drive += gain * axis->api.drive;
            if (!(axis->flags & GYR_AXIS_CONVERTS))
                coupling += gain * (axis->api.reaction + axis_force(axis) - axis->api.drive);
        }
        load->coupling += coupling;
        load->largest_coupling = larger(load->largest_coupling, fabs(coupling));
    }
}

static void release(gyr_mech *api, gyr_coordinate coordinate) {
    if (!in_run(api) || !is_coordinate(api, coordinate) || coordinate == GYR_FRAME ||
        member_of(api)->state->released)
        return;
    member_of(api)->state->released = coordinate;
    changes_release(&member_of(api)->subsystem->energy);
}

static void use_rate(gyr_mech *api, int32_t param) {
    Member *member = member_of(api);
    if (!in_setup(api) || !component_has_param(&member_of(api)->core, param) ||
        !require(api, !member->followed, "uses the rates of two parameters"))
        return;
    member->followed = parameters_live(&member->core.parameters, param);
    for (int leaf = 0; member->followed && leaf < member->followed->formula->program->leaf_count; leaf++) {
        const Signal *signal =
            model_signal(member_of(api)->core.half->model, member->followed->formula->program->leaves[leaf]);
        if (signal->mechanical && signal->kind != SIGNAL_POS)
            refuse(api, "%s cannot read %s, whose rate is not known; use time, pos() and circuit signals",
                   member->core.instance->type->params[param].name, signal->name);
    }
}

static double param_rate(const gyr_mech *api, int32_t param) {
    return component_has_param(&member_of(api)->core, param) ? member_param_rate(member_of(api), param) : 0;
}

static double param_slope(const gyr_mech *api, int32_t param, gyr_coordinate coordinate) {
    return component_has_param(&member_of(api)->core, param)
               ? member_param_slope(member_of(api), param, coordinate)
               : 0;
}

G_GNUC_PRINTF(3, 4)
static void emit(gyr_mech *api, const char *event, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (in_run(api))
        component_emit(&member_of(api)->core, api->now->time, event, format, arguments);
    va_end(arguments);
}

G_GNUC_PRINTF(2, 3)
static void fail(gyr_mech *api, const char *format, ...) {
    if (!in_run(api) || api->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    component_emit(&member_of(api)->core, api->now->time, "fail", format, arguments);
    va_end(arguments);
    api->failed = true;
    member_of(api)->state->changed = true;
    mechanism_announce(member_of(api)->mechanism, JUMP_OF_MODES);
}

static uint32_t domain_of(const gyr_mech *api, gyr_coordinate coordinate) {
    return is_coordinate((gyr_mech *)api, coordinate)
               ? coordinate_at(member_of(api)->mechanism, coordinate)->domain
               : 0;
}

static const void *extension(const char *id) {
    return strcmp(id, GYR_BODY_HOST) == 0 ? &body_host : NULL;
}

const gyr_mech_host mechanics_host = {
    sizeof(gyr_mech_host),
    add_coordinate,
    add_axis,
    use_guards,
    start,
    allocate,
    post,
    posted,
    schedule,
    load_on,
    release,
    use_rate,
    param_rate,
    param_slope,
    emit,
    fail,
    refuse,
    extension,
    declare,
    use_dependencies,
    depend_on,
    domain_of,
};
