#include "program/scene/scene.h"

#include "program/common/page.h"

#include <string.h>

Scene scene_new(gyr_sim *sim) {
    Scene scene = {sim,
                   g_array_new(FALSE, FALSE, sizeof(Carrier)),
                   g_array_new(FALSE, FALSE, sizeof(Item)),
                   {watched_count(sim), 0}};
    scene.meshes = g_array_new(FALSE, FALSE, sizeof(Mesh));
    g_array_set_clear_func(scene.meshes, mesh_clear);
    scene_add_bodies(&scene);
    scene_add_train(&scene);
    return scene;
}

void scene_clear(Scene *scene) {
    g_clear_pointer(&scene->carriers, g_array_unref);
    g_clear_pointer(&scene->items, g_array_unref);
    g_clear_pointer(&scene->meshes, g_array_unref);
}

int32_t scene_watch(Scene *scene, const char *format, const char *name, const char *detail) {
    return watch_printf(scene->sim, format, name, detail) < 0 ? STILL : scene->watched.count++;
}

int scene_add_carrier(Scene *scene, Carrier carrier) {
    g_array_append_val(scene->carriers, carrier);
    return (int)scene->carriers->len - 1;
}

Item *scene_add(Scene *scene, Layer layer, Shape shape, int carrier, gyr_vector centre, gyr_vector size,
                int shade) {
    g_array_append_val(scene->items,
                       ((Item){shape, size, centre, gyr_identity(), carrier, shade, STILL, layer, ""}));
    return &g_array_index(scene->items, Item, scene->items->len - 1);
}

int scene_add_mesh(Scene *scene, const char *path) {
    guint index = 0;
    while (index < scene->meshes->len && strcmp(g_array_index(scene->meshes, Mesh, index).path, path) != 0)
        index++;
    if (index == scene->meshes->len) {
        const Mesh mesh = mesh_read(path);
        g_array_append_val(scene->meshes, mesh);
    }
    return g_array_index(scene->meshes, Mesh, index).corners ? (int)index : -1;
}

void item_aim(Item *item, gyr_vector axis) {
    item->axes = gyr_axes_about(axis);
}

int32_t scene_failure_of(Scene *scene, const gyr_instance *instance) {
    return instance_can_fail(instance) ? scene_watch(scene, "@%s[%s]", instance->name, "failed") : STILL;
}

typedef struct {
    gyr_canvas api; /* first, since the hook hands this pointer back */
    GArray *figures;
} Canvas;

static bool is_finite(gyr_vector vector) {
    return isfinite(vector.x + vector.y + vector.z);
}

/* A solid that is not finite is left out, since JSON could not hold it. */
static void add_figure(gyr_canvas *canvas, const gyr_figure *given) {
    gyr_figure figure = {0};
    memcpy(&figure, given, MIN(given->size, sizeof figure));
    figure.centre = gyr_completed(figure.centre, canvas->body_centre);
    if (is_finite(figure.centre) && (is_finite(figure.extent) || figure.kind == GYR_FIGURE_TRAVEL) &&
        is_finite(gyr_apply(&figure.axes, gyr_vec(1, 1, 1))) &&
        (figure.kind != GYR_FIGURE_MESH || figure.mesh))
        g_array_append_val(((Canvas *)canvas)->figures, figure);
}

GArray *figures_of(const gyr_instance *part, gyr_vector body_centre) {
    Canvas canvas = {{part->param, part->given, body_centre, add_figure},
                     g_array_new(FALSE, FALSE, sizeof(gyr_figure))};
    if (part->device->draw)
        part->device->draw(&canvas.api);
    return canvas.figures;
}

bool find_figure(const gyr_instance *part, uint32_t kind, gyr_figure *first) {
    g_autoptr(GArray) figures = figures_of(part, gyr_vec(0, 0, 0));
    for (guint k = 0; k < figures->len; k++) {
        if (g_array_index(figures, gyr_figure, k).kind != kind)
            continue;
        if (first)
            *first = g_array_index(figures, gyr_figure, k);
        return true;
    }
    return false;
}

/* From the largest component, which is never near zero. */
void rotation_to_quaternion(const gyr_matrix *m, double quaternion[4]) {
    const double products[4][4] = {
        {1 + m->x.x - m->y.y - m->z.z, m->x.y + m->y.x, m->x.z + m->z.x, m->y.z - m->z.y},
        {m->x.y + m->y.x, 1 - m->x.x + m->y.y - m->z.z, m->y.z + m->z.y, m->z.x - m->x.z},
        {m->x.z + m->z.x, m->y.z + m->z.y, 1 - m->x.x - m->y.y + m->z.z, m->x.y - m->y.x},
        {m->y.z - m->z.y, m->z.x - m->x.z, m->x.y - m->y.x, 1 + m->x.x + m->y.y + m->z.z}};
    int largest = 0;
    for (int k = 1; k < 4; k++)
        largest = products[k][k] > products[largest][largest] ? k : largest;
    for (int k = 0; k < 4; k++)
        quaternion[k] = products[largest][k] / (2 * sqrt(products[largest][largest]));
}

static json_t *vector_json(gyr_vector vector) {
    return json_numbers((const double[]){vector.x, vector.y, vector.z}, 3);
}

static json_t *rail_json(const Carrier *carrier) {
    if (!carrier->is_on_rail)
        return NULL;
    return json_pack("{so si}", "travel", json_numbers(carrier->travel, 2), "labels", carrier->end_labels);
}

json_t *scene_json(const Scene *scene) {
    static const char *const shapes[] = {"box",  "sphere", "cylinder", "torus",
                                         "gear", "ground", "label",    "mesh"};
    json_t *carriers = json_array(), *items = json_array();
    for (guint k = 0; k < scene->carriers->len; k++) {
        const Carrier *carrier = &g_array_index(scene->carriers, Carrier, k);
        const int32_t *s = carrier->signal;
        json_array_append_new(carriers, json_pack("{so s[iiiiii] so*}", "offset",
                                                  json_numbers(carrier->offset, CHANNELS), "signal", s[0],
                                                  s[1], s[2], s[3], s[4], s[5], "rail", rail_json(carrier)));
    }
    for (guint k = 0; k < scene->items->len; k++) {
        const Item *item = &g_array_index(scene->items, Item, k);
        double turn[4];
        rotation_to_quaternion(&item->axes, turn);
        json_array_append_new(items,
                              json_pack("{ss so so so si si si si so si}", "shape", shapes[item->shape],
                                        "size", vector_json(item->size), "centre", vector_json(item->centre),
                                        "turn", json_numbers(turn, 4), "carrier", item->carrier, "shade",
                                        item->shade, "failed", item->failed, "layer", item->layer, "text",
                                        json_text(item->text), "mesh", item->mesh));
    }
    json_t *meshes = json_array();
    for (guint k = 0; k < scene->meshes->len; k++)
        json_array_append_new(meshes, mesh_json(&g_array_index(scene->meshes, Mesh, k)));
    return json_pack("{sb so so so}", "full", scene->is_full, "carriers", carriers, "items", items, "meshes",
                     meshes);
}
