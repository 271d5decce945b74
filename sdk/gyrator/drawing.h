/* How a part is drawn in the 3D view. Its `draw` hook puts figures on a canvas, from its parameters alone. It
 * may be called any number of times, on any thread.
 *
 * Solids are stated in the starting pose, in the world's axes, and move with the body on the part's first
 * pin. They turn red if the part fails. A part on rotary or linear nodes has no place in space, and is a
 * housing in the diagram of the drivetrain unless it says otherwise. */
#ifndef GYRATOR_DRAWING_H
#define GYRATOR_DRAWING_H

#include <gyrator/plugin.h>
#include <gyrator/vector.h>

/* Kinds of figure, and what `extent` holds. Round solids have their axis along the z of `axes`. */
enum {
    GYR_FIGURE_BOX,      /* the whole length, width and height */
    GYR_FIGURE_SPHERE,   /* the radius */
    GYR_FIGURE_CYLINDER, /* the radius, nothing, and the whole length */
    GYR_FIGURE_TORUS,    /* the radius of the ring, and that of the tube */
    GYR_FIGURE_PLANE,
    GYR_FIGURE_MESH, /* the scale along each axis */
    /* The part makes the body, with this centre and these axes. It has the probes x, y, z, yaw, roll and
       pitch. */
    GYR_FIGURE_BODY,
    /* A body with no solid is drawn as rods from its centre to these points, and to its joints. */
    GYR_FIGURE_POINT,
    /* Joints between the bodies on the first two pins. A hinge's third pin is its angle. */
    GYR_FIGURE_WELD,
    GYR_FIGURE_HINGE,
    GYR_FIGURE_SLIDER,
    GYR_FIGURE_BALL,
    /* In the diagram: a pair of gears on the first two nodes, with these numbers of teeth. */
    GYR_FIGURE_GEARS,
    /* In the diagram: nothing, since its node stands for it. */
    GYR_FIGURE_NO_HOUSING,
    /* In the diagram: the least and the greatest position of the first node against the second, or the frame.
     * Either may be infinite. */
    GYR_FIGURE_TRAVEL
};

enum {
    /* It hides the solids that collide, of its own body and subcircuit. */
    GYR_FIGURE_DRESSES = 1 << 0,
    GYR_FIGURE_COLLIDES = 1 << 1
};

/* Shades. The page's other colours are numbered from 1. */
enum { GYR_SHADE_BLACK = -1, GYR_SHADE_OF_BODY };

typedef struct gyr_figure {
    uint32_t size; /* sizeof(gyr_figure) */
    uint32_t kind, flags;
    int32_t shade;
    gyr_vector centre; /* a coordinate that is NaN is that of the body's centre */
    gyr_matrix axes;
    gyr_vector extent;
    const char *mesh; /* the path of an STL file; it must live as long as the part */
} gyr_figure;

typedef struct gyr_canvas {
    const double *param; /* at the start; that of a live one has no meaning */
    const gyr_argument *const *given;
    gyr_vector body_centre; /* in the starting pose */
    void (*add)(struct gyr_canvas *, const gyr_figure *);
} gyr_canvas;

static inline gyr_figure gyr_figure_of(uint32_t kind, gyr_vector centre, gyr_matrix axes, gyr_vector extent) {
    const gyr_figure figure = {sizeof(gyr_figure), kind, 0, GYR_SHADE_OF_BODY, centre, axes, extent, NULL};
    return figure;
}

static inline gyr_figure gyr_sphere_figure(gyr_vector centre, double radius) {
    return gyr_figure_of(GYR_FIGURE_SPHERE, centre, gyr_identity(), gyr_vec(radius, 0, 0));
}

/* The two ends must differ. */
static inline gyr_figure gyr_rod_figure(gyr_vector from, gyr_vector to, double radius) {
    const gyr_vector span = gyr_difference(to, from);
    return gyr_figure_of(GYR_FIGURE_CYLINDER, gyr_along(from, span, 0.5), gyr_axes_about(span),
                         gyr_vec(radius, 0, gyr_length(span)));
}

static inline void gyr_draw(gyr_canvas *canvas, gyr_figure figure) {
    canvas->add(canvas, &figure);
}

/* A pair of gears, for the diagram. */
static inline void gyr_draw_gears(gyr_canvas *canvas, double first_teeth, double second_teeth) {
    gyr_draw(canvas, gyr_figure_of(GYR_FIGURE_GEARS, gyr_vec(0, 0, 0), gyr_identity(),
                                   gyr_vec(first_teeth, second_teeth, 0)));
}

/* The ends of a node's travel, for the diagram. */
static inline void gyr_draw_travel(gyr_canvas *canvas, double least, double greatest) {
    gyr_draw(canvas,
             gyr_figure_of(GYR_FIGURE_TRAVEL, gyr_vec(0, 0, 0), gyr_identity(), gyr_vec(least, greatest, 0)));
}

/* The `draw` hook of a part that needs no housing in the diagram. */
static inline void gyr_draw_no_housing(gyr_canvas *canvas) {
    gyr_draw(canvas,
             gyr_figure_of(GYR_FIGURE_NO_HOUSING, gyr_vec(0, 0, 0), gyr_identity(), gyr_vec(0, 0, 0)));
}

#endif
