/* A drivetrain as a diagram. Each node is a shaft along y or a block on a rail, and the couplings lead from
 * one to the next in the netlist's order. */
#include "program/scene/scene.h"

#include <string.h>

enum { MOST_NODES = 60, MOST_ENDS = 3, FIRST_COLOUR = 2 };

static const double LENGTH = 1.3, LANE = 2.2;

typedef struct {
    const char *name;
    gyr_vector start;
    int carrier, shade, couplings, attachments;
    bool is_linear;
} Stop;

typedef struct {
    Scene *scene;
    GHashTable *stops; /* by node */
    double right;      /* of all that is drawn */
} Diagram;

/* The nodes that a part moves, without its housing. */
static int ends_of(const gyr_instance *part, const char **node) {
    const gyr_pin *pins = part->device->pins.rows;
    int count = 0;
    for (uint32_t k = 0; k < part->device->pins.count && count < MOST_ENDS; k++)
        if ((pins[k].domain == GYR_ROTARY || pins[k].domain == GYR_LINEAR || pins[k].domain == GYR_MOTION) &&
            part->node[k] && strcmp(part->node[k], "0") != 0 && strcmp(pins[k].name, "housing") != 0)
            node[count++] = part->node[k];
    return count;
}

static Item *add_round(Diagram *diagram, Shape shape, int carrier, gyr_vector centre, gyr_vector size,
                       int shade) {
    Item *item = scene_add(diagram->scene, LAYER_TRAIN, shape, carrier, centre, size, shade);
    item_aim(item, gyr_basis(1));
    return item;
}

static Item *add_label(Diagram *diagram, gyr_vector at, double radius, const char *name) {
    Item *label = scene_add(diagram->scene, LAYER_TRAIN, SHAPE_LABEL, STILL, at, gyr_vec(radius, 0, 0), 0);
    label->text = name;
    return label;
}

static bool is_linear(gyr_sim *sim, const char *name) {
    const gyr_node *node = NULL;
    for (size_t k = 0; (node = gyr_sim_node(sim, k)) && strcmp(node->name, name) != 0; k++)
        continue;
    return node && node->domain == GYR_LINEAR;
}

static Stop *add_stop(Diagram *diagram, const char *node, gyr_vector start) {
    Scene *scene = diagram->scene;
    Stop stop = {node, start, .shade = FIRST_COLOUR + (int)g_hash_table_size(diagram->stops),
                 .is_linear = is_linear(scene->sim, node)};
    gyr_vector middle = {start.x, start.y + LENGTH / 2, 0}, none = {0, 0, 0};
    Carrier carrier = {node,           {middle.x, middle.y},  {STILL, STILL, STILL, STILL, STILL, STILL},
                       stop.is_linear, {-INFINITY, INFINITY}, (int)scene->items->len};
    carrier.signal[stop.is_linear ? 2 : 5] = scene_watch(scene, "%s(%s)", "pos", node);
    stop.carrier = scene_add_carrier(scene, carrier);
    for (int end = -1; end <= 1 && stop.is_linear; end += 2)
        add_label(diagram, gyr_vec(middle.x, middle.y, 1.2 * end), 0.04, "");
    add_round(diagram, SHAPE_CYLINDER, STILL, middle, gyr_vec(stop.is_linear ? 0.02 : 0.06, 0, LENGTH), 0);
    if (stop.is_linear) {
        scene_add(scene, LAYER_TRAIN, SHAPE_CYLINDER, STILL, middle, gyr_vec(0.04, 0, 2.4), 0);
        scene_add(scene, LAYER_TRAIN, SHAPE_BOX, stop.carrier, none, gyr_vec(0.45, 0.45, 0.35), stop.shade);
    } else {
        add_round(diagram, SHAPE_CYLINDER, stop.carrier, none, gyr_vec(0.3, 0, 0.22), stop.shade);
        scene_add(scene, LAYER_TRAIN, SHAPE_BOX, stop.carrier, gyr_vec(0, 0, 0.17), gyr_vec(0.07, 0.24, 0.28),
                  1);
    }
    Item *label = add_label(diagram, none, 0.3, node);
    label->carrier = stop.carrier;
    label->shade = stop.shade;
    diagram->right = fmax(diagram->right, start.x);
    g_hash_table_insert(diagram->stops, (char *)node, g_memdup2(&stop, sizeof stop));
    return g_hash_table_lookup(diagram->stops, node);
}

static void add_housing(Diagram *diagram, const gyr_instance *part, gyr_vector centre, double size) {
    int32_t failed = scene_failure_of(diagram->scene, part);
    Item *item = part->device->slots.count ? add_round(diagram, SHAPE_CYLINDER, STILL, centre,
                                                       gyr_vec(0.55 * size, 0, 1.1 * size), 0)
                                           : scene_add(diagram->scene, LAYER_TRAIN, SHAPE_BOX, STILL, centre,
                                                       gyr_vec(size, 0.8 * size, size), 0);
    item->failed = failed;
    add_label(diagram, centre, 0.65 * size, part->name);
}

static void add_gears(Diagram *diagram, const gyr_instance *part, gyr_vector counts, Stop *from,
                      const char *to, bool from_a) {
    const double za = fmax(counts.x, 1), zb = fmax(counts.y, 1);
    const double teeth[] = {from_a ? za : zb, from_a ? zb : za}, module = 2.2 / fmax(fmax(za, zb), 24);
    int32_t failed = scene_failure_of(diagram->scene, part);
    gyr_vector start = {from->start.x + module * (za + zb) / 2, from->start.y + LENGTH - 0.3, 0};
    const Stop *const stops[] = {from, add_stop(diagram, to, start)};
    for (int k = 0; k < 2; k++) {
        Item *gear = add_round(diagram, SHAPE_GEAR, stops[k]->carrier,
                               gyr_vec(0, (k ? -1 : 1) * (LENGTH / 2 - 0.15), 0),
                               gyr_vec(module * teeth[k] / 2, fmin(teeth[k], 200), 0.2), stops[k]->shade);
        gyr_matrix half_pitch = gyr_rotation(gyr_basis(2), k ? G_PI + G_PI / teeth[k] : 0);
        gear->axes = gyr_product(&gear->axes, &half_pitch);
        gear->failed = failed;
    }
    add_label(diagram, gyr_vec(start.x, start.y + 0.15, 0), module * teeth[1] / 2, part->name);
}

static void add_link(Diagram *diagram, gyr_vector from, gyr_vector to) {
    gyr_vector span = gyr_difference(to, from);
    if (gyr_length(span) > 0.5)
        item_aim(scene_add(diagram->scene, LAYER_TRAIN, SHAPE_CYLINDER, STILL, gyr_along(from, span, 0.5),
                           gyr_vec(0.025, 0, gyr_length(span)), 0),
                 span);
}

static void add_coupling(Diagram *diagram, const gyr_instance *part, const char **node, int count) {
    int known = 0;
    while (known < count && !g_hash_table_contains(diagram->stops, node[known]))
        known++;
    Stop *from =
        known < count
            ? g_hash_table_lookup(diagram->stops, node[known])
            : add_stop(diagram, node[known = 0],
                       gyr_vec(g_hash_table_size(diagram->stops) ? diagram->right + 1.5 * LANE : 0, 0, 0));
    bool is_first = from->couplings++ == 0;
    gyr_figure gears;
    if (is_first && known < 2 && find_figure(part, GYR_FIGURE_GEARS, &gears) &&
        !g_hash_table_contains(diagram->stops, node[!known])) {
        add_gears(diagram, part, gears.extent, from, node[!known], known == 0);
        return;
    }
    gyr_vector end = {from->start.x, from->start.y + LENGTH, 0},
               centre = {is_first ? end.x : diagram->right + LANE, end.y + 0.25, 0};
    add_housing(diagram, part, centre, 0.65);
    add_link(diagram, end, centre);
    for (int k = 0, placed = 0; k < count; k++) {
        const Stop *other = g_hash_table_lookup(diagram->stops, node[k]);
        if (!other)
            other = add_stop(diagram, node[k],
                             gyr_vec(placed++ ? diagram->right + LANE : centre.x, centre.y + 0.25, 0));
        if (other != from)
            add_link(diagram, centre,
                     other->start.y < centre.y - 0.1 ? gyr_vec(other->start.x, other->start.y + LENGTH, 0)
                                                     : other->start);
    }
}

/* The part's other end is the frame. */
static void limit_travel(Diagram *diagram, const gyr_instance *part, const Stop *stop) {
    double *travel = g_array_index(diagram->scene->carriers, Carrier, stop->carrier).travel;
    const bool is_first = part->node[0] && strcmp(part->node[0], stop->name) == 0;
    gyr_figure figure;
    if (!find_figure(part, GYR_FIGURE_TRAVEL, &figure))
        return;
    travel[0] = fmax(travel[0], is_first ? figure.extent.x : -figure.extent.y);
    travel[1] = fmin(travel[1], is_first ? figure.extent.y : -figure.extent.x);
}

/* The first part on the start of a train sits on its end, and the others beside it. */
static void add_attachment(Diagram *diagram, const gyr_instance *part, Stop *stop) {
    limit_travel(diagram, part, stop);
    if (find_figure(part, GYR_FIGURE_NO_HOUSING, NULL))
        return;
    int nth = stop->attachments++ + (stop->start.y > 0);
    gyr_vector centre = nth ? gyr_vec(stop->start.x - 0.2 - 0.7 * nth, stop->start.y + LENGTH / 2, 0)
                            : gyr_vec(stop->start.x, stop->start.y - 0.4, 0);
    add_housing(diagram, part, centre, nth ? 0.4 : 0.9);
    add_link(diagram, centre, gyr_vec(stop->start.x, centre.y, 0));
}

static const char *last_name(const char *path) {
    return strrchr(path, '.') ? strrchr(path, '.') + 1 : path;
}

/* A label leaves out the subcircuits that its part is in, unless another label would then read the same. */
static void shorten_labels(Scene *scene) {
    Item *const items = (Item *)(void *)scene->items->data;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint k = 0; k < scene->items->len; k++)
        if (!g_hash_table_add(seen, (char *)last_name(items[k].text)))
            g_hash_table_add(shared, (char *)last_name(items[k].text));
    for (guint k = 0; k < scene->items->len; k++)
        if (!g_hash_table_contains(shared, last_name(items[k].text)))
            items[k].text = last_name(items[k].text);
}

/* Among bodies the diagram is drawn only if there are couplings to show. */
void scene_add_train(Scene *scene) {
    g_autoptr(GHashTable) stops = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Diagram diagram = {scene, stops};
    bool has_bodies = scene->carriers->len > 0;
    const gyr_instance *part = NULL;
    const char *node[MOST_ENDS];
    for (size_t k = 0; g_hash_table_size(stops) < MOST_NODES && (part = gyr_sim_instance(scene->sim, k)); k++)
        if (ends_of(part, node) > 1)
            add_coupling(&diagram, part, node, ends_of(part, node));
    for (size_t k = 0; (part = gyr_sim_instance(scene->sim, k)); k++) {
        if (ends_of(part, node) != 1)
            continue;
        Stop *stop = g_hash_table_lookup(stops, node[0]);
        if (!stop && !has_bodies && g_hash_table_size(stops) < MOST_NODES)
            stop = add_stop(&diagram, node[0],
                            gyr_vec(g_hash_table_size(stops) ? diagram.right + 1.5 * LANE : 0, 0, 0));
        if (stop)
            add_attachment(&diagram, part, stop);
    }
    shorten_labels(scene);
    scene->is_full |= g_hash_table_size(stops) >= MOST_NODES;
}
