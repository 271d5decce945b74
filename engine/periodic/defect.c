#include "periodic/defect.h"

/* In units of reltol: the error that a jump may make before it is corrected, in a pivot, in a gauge and in a
 * total. The period after a jump is measured as it is, but sums are known better once they are corrected. */
static const double IN_A_PIVOT = 2, IN_A_GAUGE = 1.5, IN_A_TOTAL = 15;
/* The same in a measured sum. Its correction is only right where the map bends one way, so the correction
 * itself must be well within the error contract. */
static const double IN_A_SUM = 5;
/* The same in what is not corrected: the time that a free oscillation takes, and a variable with no column.
 */
static const double UNCORRECTED = 0.5;
/* A pivot's size is at most this many times its change in the jump, plus a share of its magnitude. So a slow
 * drift and a small ringing are followed too. */
static const double CHANGES = 2, LEAST_OF_MAGNITUDE = 0.2;
/* An error in a position never fades, and sets the phase of all that depends on it. So its size is the first
 * share of its travel in the jump, and of the second share of its travel before. */
static const double OF_TRAVEL = 0.25, OF_THE_PAST = 0.1;
/* Of its size: a residual that is larger says that the linear map does not hold, even for what fades at once.
 */
static const double LARGEST_RESIDUAL = 0.05;
/* The largest residual of an extreme; see weigh_extremes(). */
static const double OF_THE_ROOM = 0.5, OF_THE_CHANGE = 0.25;
/* Of the pivots' sizes: a shorter way says nothing about where the residual grew. */
static const double NO_WAY = 1e-4;
/* The error is followed in at least this many pieces, and then for this many times the jump's length. */
enum { PIECES = 12, AFTERMATH = 4 };

typedef struct {
    Defect *defect;
    Path *path;
    const PeriodMap *map;
    const Period *before, *next;
    const Gauge *gauges;
    double count;
    Waypoint end;
    double way, behind; /* the first is squared, and zero if it says nothing */
    double error[POINT_SIZE], error_sum[POINT_SIZE], weight_sum;
} Estimate;

Defect defect_new(Arena *arena, const PeriodMap *map) {
    return (Defect){.residual = NEW(arena, double, map->rows.count),
                    .sums = NEW(arena, double, map->rows.count),
                    .squares = NEW(arena, double, map->rows.count)};
}

static const Weight *weight_at(const PeriodMap *map, const Linearisation *slopes, int pivot) {
    return &map->variables.weight[slopes->pivot[pivot]];
}

static double scaled_dot(const PeriodMap *map, const Linearisation *slopes, const double *a,
                         const double *b) {
    double sum = 0;
    for (int j = 0; j < slopes->count; j++) {
        const Weight *weight = weight_at(map, slopes, j);
        sum += weight->is_position ? 0 : a[j] * b[j] / (weight->size * weight->size);
    }
    return sum;
}

double distance_from_origin(const PeriodMap *map, const Linearisation *slopes, const Period *period) {
    double way[MOST_PIVOTS];
    for (int j = 0; j < slopes->count; j++)
        way[j] = period->start[slopes->pivot[j]] - slopes->origin[j];
    return sqrt(scaled_dot(map, slopes, way, way));
}

static void find_residual(const Estimate *self) {
    const Path *path = self->path;
    double z[POINT_SIZE];
    for (int j = 0; j < path->slopes->count; j++)
        z[j] = self->next->start[path->slopes->pivot[j]] - path->base->start[path->slopes->pivot[j]];
    z[path->size - 2] = self->count;
    z[path->size - 1] = 1;
    for (int row = 0; row < self->map->rows.count; row++)
        self->defect->residual[row] = self->next->outcome[row] - path_outcome(path, row, z);
    for (int j = 0; j < path->slopes->count; j++)
        self->defect->offset[j] = self->end.z[j] - z[j];
}

/* With the Jacobian from `behind` lengths of the way before the base, the residual grows as (behind + s)² −
 * behind², where s is the share of the way. */
static double weight_of_residual(const Estimate *self, const Waypoint *point) {
    const double share =
        self->way > 0
            ? CLAMP(scaled_dot(self->map, self->path->slopes, point->z, self->end.z) / self->way, 0, 1)
            : path_count(self->path, point) / self->count;
    return share * (2 * self->behind + share) / (2 * self->behind + 1);
}

static void find_way(Estimate *self) {
    const Path *path = self->path;
    const double way = scaled_dot(self->map, path->slopes, self->end.z, self->end.z);
    self->way = way > NO_WAY * NO_WAY ? way : 0;
    self->behind = self->way > 0
                       ? distance_from_origin(self->map, path->slopes, path->base) / sqrt(way)
                       : (path->base->time - path->slopes->time) / (self->next->time - path->base->time);
}

/* Over one stride: the square of the mean, and the variance of the parabola through its three points. */
static void add_squares(const Estimate *self, const Waypoint *const points[3], const double *error,
                        double weight) {
    const Path *path = self->path;
    const OutcomeRows *rows = &self->map->rows;
    const double stride = path_count(path, points[2]) - path_count(path, points[0]);
    for (int row = rows->gauges; row < rows->leaves; row++) {
        if (self->gauges[row - rows->gauges].kind != GAUGE_SUM)
            continue;
        const double mean =
                         (path_outcome(path, row, points[2]->sum) - path_outcome(path, row, points[0]->sum)) /
                             stride +
                         path_outcome(path, row, error) + weight * self->defect->residual[row],
                     first = path_outcome(path, row, points[0]->z),
                     last = path_outcome(path, row, points[2]->z),
                     bend = path_outcome(path, row, points[1]->z) - (first + last) / 2,
                     variance = stride > 1 ? (last - first) * (last - first) / 12 + 4 * bend * bend / 45 : 0;
        self->defect->squares[row] +=
            stride * (mean * mean + variance) / path_outcome(path, rows->duration, points[1]->z);
    }
}

static void follow_error(Estimate *self) {
    Path *path = self->path;
    const Linearisation *slopes = path->slopes;
    Waypoint point = path->first, middle = point;
    for (double before = 0; path_count(path, &point) < self->count;) {
        const double done = path_count(path, &point);
        /* The first strides are short, since what is fast settles there. */
        const int level = ilogb(larger(smaller(smaller(self->count - done, done), self->count / PIECES), 1));
        const double stride = ldexp(1, level);
        const Waypoint from = point;
        path_stride(path, MAX(level - 1, 0), &from, &middle);
        path_stride(path, level, &from, &point);
        const double after = weight_of_residual(self, &point),
                     weight = (before + 4 * weight_of_residual(self, &middle) + after) / 6;
        double push[POINT_SIZE] = {0}, error[POINT_SIZE] = {0};
        for (int j = 0; j < slopes->count; j++) {
            push[j] = weight * self->defect->residual[slopes->pivot[j]];
            error[j] = self->error[j] / 2;
        }
        path_carry(path, level, self->error, push);
        for (int j = 0; j < slopes->count; j++)
            self->error_sum[j] += stride * (error[j] += self->error[j] / 2);
        self->weight_sum += stride * weight;
        add_squares(self, (const Waypoint *const[]){&from, &middle, &point}, error, weight);
        before = after;
    }
    for (int j = 0; j < slopes->count; j++)
        self->defect->offset[j] += self->error[j];
}

static double against(double error, double allowed) {
    return isnan(error) ? INFINITY : fabs(error) / (allowed + DBL_MIN);
}

/* Returns the largest error of any that counts. */
static double correct_sums(const Estimate *self) {
    const PeriodMap *map = self->map;
    const Path *path = self->path;
    const double reltol = map->setting->options->reltol;
    double worst = 0;
    for (int row = map->variables.first_total; row < map->rows.leaves; row++) {
        const double correction = path_outcome(path, row, self->error_sum) +
                                  self->weight_sum * self->defect->residual[row],
                     sum = self->defect->sums[row] = path_outcome(path, row, self->end.sum) + correction,
                     gains =
                         self->count * larger(fabs(path->base->outcome[row]), fabs(self->next->outcome[row]));
        const Gauge *gauge = row >= map->rows.gauges ? &self->gauges[row - map->rows.gauges] : NULL;
        if (row < map->variables.count)
            worst = larger(worst, against(correction, IN_A_TOTAL * reltol *
                                                          (fabs(path->base->start[row]) + gains +
                                                           map->variables.weight[row].size)));
        else if (row == map->rows.duration)
            worst = larger(worst, against(correction, UNCORRECTED * reltol * sum));
        else if (gauge && gauge->kind == GAUGE_SUM && gauge->matters_from <= path->base->time)
            worst = larger(worst, against(correction, IN_A_SUM * reltol * self->count * gauge->size));
    }
    return worst;
}

/* `offset` is the error that is left `later` periods after the jump. */
static double weigh_in_pivots(const Estimate *self, const double *offset, double later) {
    const PeriodMap *map = self->map;
    const Path *path = self->path;
    const double reltol = map->setting->options->reltol;
    double worst = 0;
    for (int j = 0; j < path->slopes->count; j++) {
        const Weight *weight = weight_at(map, path->slopes, j);
        const double change = fabs(self->end.z[j]),
                     size = weight->is_position
                                ? OF_TRAVEL * (weight->size + change * (1 + later / self->count) +
                                               OF_THE_PAST * fabs(self->next->start[path->slopes->pivot[j]]))
                                : smaller(weight->size, CHANGES * change + LEAST_OF_MAGNITUDE * weight->size);
        worst = larger(worst, against(offset[j], IN_A_PIVOT * reltol * size));
    }
    return worst;
}

static double weigh_in_gauges(const Estimate *self, const double *offset, double later) {
    const PeriodMap *map = self->map;
    const Path *path = self->path;
    const double reltol = map->setting->options->reltol,
                 time = self->next->time + 2 * later * map->cycle.period;
    double worst = 0;
    for (int row = map->rows.gauges; row < map->rows.leaves; row++) {
        const Gauge *gauge = &self->gauges[row - map->rows.gauges];
        if (gauge->kind >= GAUGE_LEVEL && gauge->kind <= GAUGE_PEAK && gauge->matters_from <= time)
            worst = larger(
                worst,
                against(path_outcome(path, row, offset),
                        IN_A_GAUGE * reltol *
                            (gauge->size + (gauge->matters_from > self->next->time
                                                ? fabs(self->next->outcome[row] - self->before->outcome[row])
                                                : 0))));
    }
    return worst;
}

static double weigh_offset(const Estimate *self, const double *offset, double later) {
    return larger(weigh_in_pivots(self, offset, later), weigh_in_gauges(self, offset, later));
}

/* An error in one pivot may show only later in another, as a twist does in a speed. One that fades in a
 * period counts only in the gauges, which had it all along the jump. */
static double weigh_aftermath(const Estimate *self, const double *by_pivot) {
    double offset[POINT_SIZE] = {0}, later = 1;
    memcpy(offset, by_pivot, sizeof(double) * (size_t)self->path->slopes->count);
    double worst = weigh_in_gauges(self, offset, 0);
    path_carry(self->path, 0, offset, NULL);
    worst = larger(worst, weigh_offset(self, offset, later));
    double until = AFTERMATH * self->count;
    for (int k = 0; k < self->map->observer->gauge_count; k++)
        if (self->gauges[k].kind == GAUGE_LEVEL)
            until = larger(until,
                           (self->gauges[k].matters_from - self->next->time) / (2 * self->map->cycle.period));
    for (int level = 0; later < until && later * self->path->slopes->growth < 1 && level < MOST_LEVELS;
         level++) {
        path_carry(self->path, level, offset, NULL);
        worst = larger(worst, weigh_offset(self, offset, later *= 2));
    }
    return worst;
}

static double weigh_variables(const Estimate *self) {
    const PeriodMap *map = self->map;
    const Linearisation *slopes = self->path->slopes;
    double worst = 0;
    for (int j = 0; j < slopes->count; j++) {
        const double share =
            self->defect->residual[slopes->pivot[j]] / (LARGEST_RESIDUAL * weight_at(map, slopes, j)->size);
        worst = weight_at(map, slopes, j)->is_position ? worst : larger(worst, fabs(share));
    }
    self->defect->lacks_a_pivot = false;
    for (int k = 0; k < map->variables.first_total; k++) {
        const double gain = self->next->outcome[k] - self->next->start[k];
        if (slopes->is_tried[k] || !counts_as_a_move(map, self->next, k, gain))
            continue;
        self->defect->lacks_a_pivot = true;
        worst = larger(worst, against(self->count * gain, UNCORRECTED * map->setting->options->reltol *
                                                              map->variables.weight[k].size));
    }
    return worst;
}

/* An extreme within a period need not be linear in the state, even where the map is: a resonator's amplitude
 * is not. Its residual then says how little is known of it on the way. So it must be small beside the room
 * that is left to the level that matters, or beside a change that shows it to have gone one way. */
static double weigh_extremes(const Estimate *self) {
    const PeriodMap *map = self->map;
    const OutcomeRows *rows = &map->rows;
    double worst = 0;
    for (int row = rows->margins; row < rows->leaves; row++) {
        const Gauge gauge = row < rows->gauges ? (Gauge){GAUGE_SIGN} : self->gauges[row - rows->gauges];
        const double first = self->path->base->outcome[row], last = self->next->outcome[row];
        if (gauge.kind != GAUGE_PEAK && (gauge.kind != GAUGE_SIGN || first == 0))
            continue;
        const double room =
            gauge.kind == GAUGE_PEAK ? gauge.bound - larger(first, last) : smaller(fabs(first), fabs(last));
        worst = larger(worst, against(self->defect->residual[row],
                                      larger(OF_THE_ROOM * room, OF_THE_CHANGE * fabs(last - first)) +
                                          IN_A_GAUGE * map->setting->options->reltol * gauge.size));
    }
    return worst;
}

static bool keeps_signs_and_counts(const Estimate *self) {
    const OutcomeRows *rows = &self->map->rows;
    const double *before = self->path->base->outcome, *after = self->next->outcome;
    for (int row = rows->margins; row < rows->leaves; row++) {
        const GaugeKind kind = row < rows->gauges ? GAUGE_SIGN : self->gauges[row - rows->gauges].kind;
        if ((kind == GAUGE_SIGN && before[row] != 0 && !(before[row] * after[row] > 0)) ||
            (kind == GAUGE_COUNT && before[row] != after[row]))
            return false;
    }
    return true;
}

void defect_find(Defect *defect, Path *path, const Gauge *gauges, double count, const Period *next) {
    Estimate self = {defect, path, path->map, path->base, next, gauges, count, path->first};
    path_advance(path, count, &self.end);
    find_residual(&self);
    find_way(&self);
    memset(defect->squares, 0, sizeof(double) * (size_t)self.map->rows.count);
    follow_error(&self);
    defect->error = larger(larger(correct_sums(&self), weigh_aftermath(&self, defect->offset)),
                           larger(weigh_variables(&self), weigh_extremes(&self)));
    if (!keeps_signs_and_counts(&self))
        defect->error = INFINITY;
}

bool defect_take_base(Defect *defect, const Path *path, const Gauge *gauges) {
    const OutcomeRows *rows = &path->map->rows;
    const double *outcome = path->base->outcome;
    for (int row = rows->gauges; row < rows->leaves; row++) {
        const Gauge *gauge = &gauges[row - rows->gauges];
        const double sum = defect->sums[row] = path_outcome(path, row, path->first.z);
        defect->squares[row] = sum * sum / outcome[rows->duration];
        if (isnan(sum) || (gauge->kind == GAUGE_COUNT && (outcome[row] > 0 || gauge->bound < 0)))
            return false;
    }
    return true;
}

double defect_weigh_onward(const Defect *defect, Path *onward, const Gauge *gauges, double count,
                           const Period *before) {
    const Linearisation *slopes = onward->slopes;
    const int level = ilogb(larger(count / PIECES, 1)), strides = (int)ldexp(count, -level);
    Estimate self = {NULL, onward, onward->map, before, onward->base, gauges, count};
    double push[POINT_SIZE] = {0};
    for (int nth = 1; nth <= strides; nth++) {
        for (int j = 0; j < slopes->count; j++)
            push[j] = defect->residual[slopes->pivot[j]] * nth * nth / (strides * strides);
        path_carry(onward, level, self.error, push);
    }
    /* The period that settles has taken in one residual already. */
    for (int j = 0; j < slopes->count; j++) {
        self.error[j] -= push[j];
        self.end.z[j] = onward->base->start[slopes->pivot[j]] - before->start[slopes->pivot[j]];
    }
    return weigh_aftermath(&self, self.error);
}
