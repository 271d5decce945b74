#include "rig.h"

#include <dlfcn.h>
#include <gyrator/plugin.h>
#include <string.h>

enum { MOST = 16, MOST_FLOWS = 20, MOST_PARAMS = 1024, BIASES = 400, LINES = 24, STRETCHES = 100 };
enum { CURRENT, CHARGE };

typedef struct {
    gyr_part part;
    const gyr_device *device;
    const char *settings;
    int node_count, control_count, flow_count;
    uint64_t declared[MOST_FLOWS];
    uint32_t flags[MOST_FLOWS];
    gyr_unknown pin[MOST];
    double param[MOST_PARAMS], control[MOST], previous[MOST], slopes[MOST_FLOWS][2][MOST];
    gyr_argument arguments[MOST_PARAMS];
    const gyr_argument *given[MOST_PARAMS];
    gyr_flow flow[MOST_FLOWS];
} Rig;

/* The flows at one bias, with only the slopes that the engine would read. */
typedef struct {
    double value[MOST_FLOWS][2], slope[MOST_FLOWS][2][MOST];
} Reading;

static gyr_unknown add_unknown(gyr_part *part, G_GNUC_UNUSED uint32_t kind, G_GNUC_UNUSED const char *name) {
    return ++((Rig *)part)->node_count;
}

static int32_t add_control(gyr_part *part, G_GNUC_UNUSED gyr_unknown plus, G_GNUC_UNUSED gyr_unknown minus) {
    return ((Rig *)part)->control_count++;
}

static int32_t add_flow(gyr_part *part, G_GNUC_UNUSED gyr_unknown from, G_GNUC_UNUSED gyr_unknown to,
                        uint64_t controls, uint32_t flags) {
    Rig *rig = (Rig *)part;
    rig->declared[rig->flow_count] = controls;
    rig->flags[rig->flow_count] = flags;
    return rig->flow_count++;
}

static void stamp(G_GNUC_UNUSED gyr_part *part, G_GNUC_UNUSED uint32_t term, G_GNUC_UNUSED gyr_unknown from,
                  G_GNUC_UNUSED gyr_unknown to, G_GNUC_UNUSED int32_t plus, G_GNUC_UNUSED int32_t minus,
                  double value) {
    ck_assert(isfinite(value));
}

static void *allocate(G_GNUC_UNUSED gyr_part *part, size_t size) {
    return arena_alloc(test_arena(), size);
}

static double temperature(G_GNUC_UNUSED const gyr_part *part, double otherwise) {
    return otherwise;
}

static void refuse(G_GNUC_UNUSED gyr_part *part, const char *format, ...) {
    ck_abort_msg("refused: %s", format);
}

static const gyr_device *find_device(const char *name) {
    void *library = dlopen(BUILD_FOLDER "/plugins/semiconductors.so", RTLD_NOW);
    ck_assert_ptr_nonnull(library);
    const gyr_plugin *plugin = dlsym(library, "gyr_plugin_entry");
    uint32_t k = 0;
    while (k + 1 < plugin->device_count && strcmp(plugin->devices[k]->name, name) != 0)
        k++;
    ck_assert_str_eq(plugin->devices[k]->name, name);
    return plugin->devices[k];
}

static void set_param(Rig *rig, const char *setting) {
    const gyr_param *params = rig->device->params.rows;
    size_t length = strcspn(setting, "=");
    for (uint32_t k = 0; k < rig->device->params.count; k++) {
        if (strcspn(params[k].name, "|") == length && strncmp(params[k].name, setting, length) == 0) {
            rig->param[k] = g_ascii_strtod(setting + length + 1, NULL);
            rig->arguments[k].text = arena_printf(test_arena(), "%s", setting + length + 1);
            rig->given[k] = &rig->arguments[k];
            return;
        }
    }
    ck_abort_msg("no parameter fits %s", setting);
}

static void set_up(Rig *rig, void *work) {
    static const gyr_world world = {.temperature = 27, .nominal_temperature = 27, .gmin = 1e-12};
    static const gyr_now now = {0};
    static const gyr_circuit_host host = {.add_unknown = add_unknown,
                                          .add_control = add_control,
                                          .add_flow = add_flow,
                                          .allocate = allocate,
                                          .stamp = stamp,
                                          .temperature = temperature,
                                          .refuse = refuse};
    rig->part = (gyr_part){.host = &host,
                           .world = &world,
                           .now = &now,
                           .pin = rig->pin,
                           .param = rig->param,
                           .given = rig->given,
                           .work = work,
                           .state = (char *)work + rig->device->work_size,
                           .control = rig->control,
                           .previous = rig->previous,
                           .flow = rig->flow};
    for (uint32_t k = 0; k < rig->device->pins.count; k++)
        rig->pin[k] = ++rig->node_count;
    for (uint32_t k = 0; k < rig->device->params.count; k++)
        rig->param[k] = ((const gyr_param *)rig->device->params.rows)[k].fallback;
    for (int k = 0; k < MOST_FLOWS; k++)
        rig->flow[k] =
            (gyr_flow){.conductance = rig->slopes[k][CURRENT], .capacitance = rig->slopes[k][CHARGE]};
    g_auto(GStrv) settings = g_strsplit(rig->settings, " ", 0);
    for (char **setting = settings; *setting; setting++)
        set_param(rig, *setting);
    rig->device->setup(&rig->part);
    rig->device->stamp_initial(&rig->part);
}

/* Check's assertions are slow even when they pass, so these loops call it only to fail. */
static void require(const Rig *rig, bool holds, const char *what, int flow, int kind) {
    if (!holds)
        ck_abort_msg("%s %s: the %s of flow %d %s at %.9g %.9g %.9g", rig->device->name, rig->settings,
                     kind == CURRENT ? "current" : "charge", flow, what, rig->control[0], rig->control[1],
                     rig->control[2]);
}

/* At bias + distance·direction. */
static void read_flows(Rig *rig, const double *bias, const double *direction, double distance,
                       Reading *reading) {
    for (int k = 0; k < rig->control_count; k++)
        rig->control[k] = rig->previous[k] = bias[k] + distance * direction[k];
    rig->device->step(&rig->part);
    for (int k = 0; k < rig->control_count; k++)
        require(rig, rig->control[k] == rig->previous[k], "is limited at rest", 0, CURRENT);
    for (int flow = 0; flow < rig->flow_count; flow++) {
        for (int kind = CURRENT; kind <= CHARGE; kind++) {
            double value = reading->value[flow][kind] =
                kind == CURRENT ? rig->flow[flow].current : rig->flow[flow].charge;
            require(rig,
                    value == 0 ||
                        (rig->flags[flow] & (kind == CURRENT ? GYR_FLOW_CONDUCTS : GYR_FLOW_STORES)),
                    "is not declared", flow, kind);
            for (int k = 0; k < rig->control_count; k++)
                reading->slope[flow][kind][k] =
                    rig->declared[flow] & GYR_CONTROL(k) ? rig->slopes[flow][kind][k] : 0;
        }
    }
}

/* Half of the voltages lie around the knee of a junction, and the rest reach breakdown and strong inversion.
 */
static void pick_bias(GRand *random, double *bias) {
    for (int k = 0; k < MOST; k++)
        bias[k] =
            g_rand_boolean(random) ? g_rand_double_range(random, -1, 1) : g_rand_double_range(random, -8, 8);
}

static void check_slopes(Rig *rig, const double *bias, int control) {
    const double h = 1e-6;
    double direction[MOST] = {0};
    Reading below = {0}, here = {0}, above = {0};
    direction[control] = 1;
    read_flows(rig, bias, direction, -h, &below);
    read_flows(rig, bias, direction, h, &above);
    read_flows(rig, bias, direction, 0, &here);
    for (int flow = 0; flow < rig->flow_count; flow++) {
        for (int kind = CURRENT; kind <= CHARGE; kind++) {
            double slope = here.slope[flow][kind][control],
                   difference = (above.value[flow][kind] - below.value[flow][kind]) / (2 * h);
            double rounding = 1e-13 * fabs(here.value[flow][kind]) / h + (kind == CURRENT ? 1e-15 : 1e-20);
            require(rig, fabs(slope - difference) <= 1e-4 * fabs(slope) + rounding, "has a wrong slope", flow,
                    kind);
        }
    }
}

/* Over a short enough stretch, a continuous function gains what its slopes at the ends foretell. A stretch on
 * which one does not is halved, until it holds a corner at most. */
static void check_stretch(Rig *rig, const double *bias, const double *direction, double from, double length) {
    Reading before = {0}, after = {0};
    read_flows(rig, bias, direction, from, &before);
    read_flows(rig, bias, direction, from + length, &after);
    for (int flow = 0; flow < rig->flow_count; flow++) {
        for (int kind = CURRENT; kind <= CHARGE; kind++) {
            double miss = after.value[flow][kind] - before.value[flow][kind],
                   room = (kind == CURRENT ? 1e-13 : 1e-19) + 1e-6 * fabs(after.value[flow][kind]);
            for (int k = 0; k < rig->control_count; k++) {
                double gain =
                    (before.slope[flow][kind][k] + after.slope[flow][kind][k]) * direction[k] * length / 2;
                miss -= gain;
                room += (length > 1e-7 ? 0.05 : 2) * fabs(gain);
            }
            if (fabs(miss) <= room)
                continue;
            require(rig, length > 1e-10, "jumps", flow, kind);
            check_stretch(rig, bias, direction, from, length / 2);
            check_stretch(rig, bias, direction, from + length / 2, length / 2);
            return;
        }
    }
}

static void check_line(Rig *rig, const double *from, const double *to) {
    double direction[MOST];
    for (int k = 0; k < MOST; k++)
        direction[k] = to[k] - from[k];
    for (int k = 0; k < STRETCHES; k++)
        check_stretch(rig, from, direction, (double)k / STRETCHES, 1.0 / STRETCHES);
}

void assert_smooth(const char *part, const char *settings) {
    g_autofree Rig *rig = g_new0(Rig, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    rig->device = find_device(part);
    rig->settings = settings;
    g_autofree void *work = g_malloc0(rig->device->work_size + rig->device->state_size);
    set_up(rig, work);
    double bias[MOST], other[MOST];
    for (int k = 0; k < BIASES; k++) {
        pick_bias(random, bias);
        for (int control = 0; control < rig->control_count; control++)
            check_slopes(rig, bias, control);
    }
    for (int k = 0; k < LINES; k++) {
        pick_bias(random, bias);
        pick_bias(random, other);
        check_line(rig, bias, other);
    }
}
