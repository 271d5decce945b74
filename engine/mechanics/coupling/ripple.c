#include "mechanics/coupling/ripple.h"

#include "mechanics/constraints/active_set.h"
#include "mechanics/members.h"

/* In units of reltol. The ripple that may be left out of a speed, against its size; and where its swing is
 * measured. The first stays under the error that the macro step aims for. */
static const double OF_SPEED = 0.05, OF_SWING = 1e-4;
/* The same for a temperature, against its value in °C or its rise; and for a probe. */
static const double OF_TEMPERATURE = 1.5, OF_PROBE = 2;
/* The same where only its mean is read, and the ripple is faster than the output step. */
static const double OF_MEAN_TEMPERATURE = 20;
/* A trial costs as much as the island is large, so beyond this many the drives share trials. */
enum { MOST_GROUPS = 4 };

Ripple ripple_new(Matrix *matrix, State *state) {
    Mechanism *mechanism = matrix->mechanism;
    Arena *arena = mechanism->half->arena;
    Ripple self = {mechanism, matrix, arena_list(arena), state, .point = point_new(mechanism)};
    EACH (Signal, signal, mechanism->half->model->logged[mechanism->track])
        if (setting_detail(mechanism->half->setting, signal) > DETAIL_MEAN &&
            (signal->kind == SIGNAL_PROBE || signal->kind == SIGNAL_PARAM))
            g_ptr_array_add(self.probes, signal);
    self.checkpoint = state ? arena_alloc(arena, state_size(state)) : NULL;
    double **const by_unknown[] = {&self.at_start,   &self.level,         &self.push,
                                   &self.first_push, &self.push_at_level, &self.push_between},
                   **const by_guard[] = {&self.guard_at_level, &self.drop, &self.total_drop};
    for (size_t k = 0; k < G_N_ELEMENTS(by_unknown); k++)
        *by_unknown[k] = mechanism_new_vector(mechanism);
    for (size_t k = 0; k < G_N_ELEMENTS(by_guard); k++)
        *by_guard[k] = NEW(arena, double, mechanism->guard_count);
    self.probe_at_level = NEW(arena, double, self.probes->len);
    return self;
}

/* All that a drive can change in the residual of a stage, at the point that is being looked at. */
static void sum_forces(const Mechanism *mechanism, double *sum) {
    clear_unknowns(mechanism, sum);
    EACH (const Axis, axis, mechanism->axes) {
        axis_spread(axis, axis_force(axis), sum);
        if (axis->row)
            sum[axis->row] = axis->mode == ACTIVE ? axis->api.target : axis_sliding_reaction(axis);
    }
}

/* Leaves the change in the forces in `push`, and the mechanism looking at the point that it leads to. */
static void try_levels(const Ripple *self, const Course *course) {
    Mechanism *mechanism = self->mechanism;
    Matrix *matrix = self->matrix;
    course_hold(course);
    mechanism_look_at_start(mechanism);
    sum_forces(mechanism, self->push);
    for (int k = 0; k < mechanism->size; k++)
        matrix->rhs[k] = self->push[k] -= self->at_start[k];
    matrix_solve(matrix);
    for (int k = 1; k < mechanism->size; k++)
        self->point.x[k] = mechanism->start.x[k] + matrix->solution[k];
    for (int k = 1; k <= mechanism->count && mechanism->reads_accelerations; k++)
        self->point.acceleration[k] =
            mechanism->start.acceleration[k] + matrix->factored_alpha * matrix->solution[k];
    mechanism_look_at(mechanism, mechanism->state->time, &self->point);
    active_set_guards(mechanism, self->point.guard);
    members_read_guards(mechanism, self->point.guard);
}

/* The drives of a group go to a share of the way through their ranges, and all others to their means. */
static void try_group(const Ripple *self, const Course *course, int group, double share) {
    EACH_ITEM (Drive, drive, course->drives)
        drive->taken = (gyr_trace){drive->group == group ? drive->low + share * (drive->high - drive->low)
                                                         : drive->mean};
    try_levels(self, course);
}

/* In tolerances. */
static double speed_change(const Ripple *self, double alpha) {
    const Mechanism *mechanism = self->mechanism;
    const double ambient = fabs(mechanism->half->setting->world.ambient);
    const bool is_unseen =
        mechanism->detail <= DETAIL_MEAN && alpha * mechanism->half->setting->world.output_step > 1;
    double worst = 0;
    for (int k = 1; k <= mechanism->count; k++) {
        const double size = mechanism->speed_scale[k],
                     allowed = mechanism->detail >= DETAIL_SWING ? OF_SWING * size
                               : coordinate_at(mechanism, k)->domain == GYR_THERMAL
                                   ? (is_unseen ? OF_MEAN_TEMPERATURE : OF_TEMPERATURE) * (size + ambient)
                                   : OF_SPEED * size;
        worst = larger(worst, fabs(self->point.x[k] - self->level[k]) / allowed);
    }
    return worst / mechanism->half->options->reltol;
}

static bool moves_a_probe(const Ripple *self) {
    const double share = OF_PROBE * self->mechanism->half->options->reltol;
    for (guint k = 0; k < self->probes->len; k++)
        if (fabs(mechanism_signal(self->mechanism, self->probes->pdata[k]) - self->probe_at_level[k]) >
            share * fabs(self->probe_at_level[k]))
            return true;
    return false;
}

/* Whether the push at a share of the way lies on the line between those at the two extremes. */
static bool is_linear(const Ripple *self, const double *between, double share) {
    for (int k = 1; k < self->mechanism->size; k++) {
        const double low = self->first_push[k] - between[k], high = self->push[k] - between[k];
        if (fabs(low * (1 - share) + high * share) >
            self->mechanism->half->options->reltol * fabs(high * share) + 1e-12 * fabs(self->at_start[k]))
            return false;
    }
    return true;
}

/* Where the group's first drive has its mean. */
static double share_of_mean(const Course *course, int group) {
    EACH_ITEM (const Drive, drive, course->drives)
        if (drive->group == group)
            return (drive->mean - drive->low) / (drive->high - drive->low);
    return 0;
}

static void weigh_group(const Ripple *self, const Course *course, int group, bool is_shared, double alpha) {
    const Mechanism *mechanism = self->mechanism;
    const double share = share_of_mean(course, group);
    double change[2] = {0}; /* in tolerances, at the two extremes */
    bool matters = false;
    memset(self->drop, 0, sizeof(double) * (size_t)mechanism->guard_count);
    if (is_shared) {
        try_group(self, course, group, share);
        copy_unknowns(mechanism, self->push_between, self->push);
    }
    for (int side = 0; side < 2 && !matters; side++) {
        try_group(self, course, group, side);
        change[side] = speed_change(self, alpha);
        for (int k = 0; k < mechanism->guard_count; k++)
            self->drop[k] = larger(self->drop[k], self->guard_at_level[k] - self->point.guard[k]);
        matters = moves_a_probe(self) || isnan(change[side]) ||
                  (side && !is_linear(self, is_shared ? self->push_between : self->push_at_level, share));
        copy_unknowns(mechanism, self->first_push, self->push);
    }
    for (int k = 0; k < mechanism->guard_count; k++)
        self->total_drop[k] += self->drop[k];
    EACH_ITEM (Drive, drive, course->drives) {
        const double reach[] = {drive->mean - drive->low, drive->high - drive->mean};
        if (drive->group != group)
            continue;
        drive->allowed = matters || drive->line ? 0 : INFINITY;
        for (int side = 0; side < 2; side++)
            if (reach[side] > 0 && change[side] > 0)
                drive->allowed = smaller(drive->allowed, reach[side] / (alpha * change[side]));
    }
}

static void take_level(const Ripple *self, const Course *course) {
    const Mechanism *mechanism = self->mechanism;
    try_group(self, course, MOST_GROUPS, 0);
    copy_unknowns(mechanism, self->level, self->point.x);
    copy_unknowns(mechanism, self->push_at_level, self->push);
    for (int k = 0; k < mechanism->guard_count; k++) {
        self->guard_at_level[k] = self->point.guard[k];
        self->total_drop[k] = 0;
    }
    for (guint k = 0; k < self->probes->len; k++)
        self->probe_at_level[k] = mechanism_signal(mechanism, self->probes->pdata[k]);
}

static bool threatens_a_guard(const Ripple *self) {
    for (int k = 0; k < self->mechanism->guard_count; k++)
        if (self->total_drop[k] > larger(self->guard_at_level[k], 0))
            return true;
    return false;
}

/* A ripple's time is its impulse over its size. */
static double fastest_rate(const Course *course) {
    double rate = 0;
    EACH_ITEM (const Drive, drive, course->drives)
        if (drive->ripples && drive->impulse > 0)
            rate = larger(rate, (drive->high - drive->low) / (2 * drive->impulse));
    return power_of_two_below(larger(rate, 1 / (course->circuit->to - course->circuit->from)));
}

void ripple_weigh(Ripple *self, const Course *course) {
    Mechanism *mechanism = self->mechanism;
    const double alpha = fastest_rate(course);
    bool matters = self->matrix->factored_alpha != alpha && !matrix_factor(self->matrix, alpha, NULL);
    if (self->state)
        state_save(self->state, self->checkpoint);
    self->point.pos = mechanism->start.pos;
    sum_forces(mechanism, self->at_start);
    if (!matters) {
        int count = 0;
        EACH_ITEM (Drive, drive, course->drives)
            drive->group = drive->ripples ? count++ % MOST_GROUPS : -1;
        take_level(self, course);
        for (int group = 0; group < MIN(count, MOST_GROUPS); group++)
            weigh_group(self, course, group, count > group + MOST_GROUPS, alpha);
        matters = threatens_a_guard(self);
    }
    EACH_ITEM (Drive, drive, course->drives)
        drive->allowed = matters ? 0 : drive->allowed;
    if (self->state)
        state_load(self->state, self->checkpoint);
}
