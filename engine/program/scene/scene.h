/* A picture of the mechanism: solids on carriers, which watched signals move. */
#pragma once

#include "program/common/survey.h"
#include "program/scene/mesh.h"

#include <gyrator/drawing.h>
#include <jansson.h>

enum { CHANNELS = 6, STILL = -1 };

/* Its x, y, z, yaw, roll and pitch are each an offset plus a signal. */
typedef struct {
    const char *name;
    double offset[CHANNELS];
    int32_t signal[CHANNELS]; /* among the scene's, or STILL */
    /* It slides along z, on a rail from −1 to 1 that the page scales to its travel. */
    bool is_on_rail;
    double travel[2]; /* m; infinite where no part sets an end */
    int end_labels;   /* the first of the two items that say what the rail's ends stand for */
} Carrier;

/* Round solids have their axis along z, and `size` is the radius, a second figure, and the length. */
typedef enum {
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_CYLINDER,
    SHAPE_TORUS,
    SHAPE_GEAR,
    SHAPE_GROUND,
    SHAPE_LABEL, /* it names what lies within `size` of its centre */
    SHAPE_MESH   /* its `size` is its scale along each axis */
} Shape;
/* Bodies are drawn where they are. A drivetrain has no geometry, so it is drawn apart, as a diagram. */
typedef enum { LAYER_BODIES, LAYER_TRAIN } Layer;

typedef struct {
    Shape shape;
    gyr_vector size, centre; /* in its carrier's axes */
    gyr_matrix axes;
    int carrier;    /* or STILL */
    int shade;      /* 0 is grey and 1 black; the rest are colours */
    int32_t failed; /* the signal that turns it red, or STILL */
    Layer layer;
    const char *text;
    int mesh; /* among the scene's */
} Item;

typedef struct {
    gyr_sim *sim;
    GArray *carriers, *items;
    Watched watched;
    GArray *meshes;
    bool is_full; /* it has as many bodies or shafts as it may, so some may be missing */
} Scene;

/* Watches the signals that it needs. */
Scene scene_new(gyr_sim *sim);
void scene_clear(Scene *scene);
json_t *scene_json(const Scene *scene);
/* x, y, z and w. */
void rotation_to_quaternion(const gyr_matrix *m, double quaternion[4]);

/* ---- For the two layers ---- */

void scene_add_bodies(Scene *scene);
void scene_add_train(Scene *scene);

int32_t scene_watch(Scene *scene, const char *format, const char *name, const char *detail);
int scene_add_carrier(Scene *scene, Carrier carrier);
/* A solid that does not turn red, with no rotation. It is valid until the next is added. */
Item *scene_add(Scene *scene, Layer layer, Shape shape, int carrier, gyr_vector centre, gyr_vector size,
                int shade);
/* Reads each file once. Returns −1 for one that cannot be drawn. */
int scene_add_mesh(Scene *scene, const char *path);
/* Turns its z along an axis. */
void item_aim(Item *item, gyr_vector axis);
int32_t scene_failure_of(Scene *scene, const gyr_instance *instance);
/* What a part's `draw` hook gives, as gyr_figure. Unref it. */
GArray *figures_of(const gyr_instance *part, gyr_vector body_centre);
/* Whether a part has a figure of that kind. `first` may be null. */
bool find_figure(const gyr_instance *part, uint32_t kind, gyr_figure *first);
