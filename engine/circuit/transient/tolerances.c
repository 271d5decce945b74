#include "circuit/transient/tolerances.h"

#include "base/groups.h"
#include "circuit/mna/watched.h"

/* The estimate may be this many times reltol. The parabola's error is a quarter of the estimate. */
static const double STEP_SHARE = 4;
/* An unknown's size is at most this many swings, plus a share of its magnitude. A ripple is then resolved
 * down to about a tenth of that share. */
static const double SWINGS = 2, LEAST_OF_MAGNITUDE = 1e-2;
/* Of the largest of its kind: the least size, so that an unknown at rest near zero costs no steps. */
static const double LEAST_OF_LARGEST = 1e-5;
/* The largest voltage counts for no more than this many times its circuit's supply, plus this many vntol. A
 * converter that steps up by more only has smaller floors than it needs. */
static const double MOST_OF_SUPPLY = 10, LEAST_CEILING = 1e7;
/* An unwatched voltage keeps the largest size that it has had, so the ringing or the wiggle that is left
 * after an edge takes longer steps. But one that stores never counts as more than this many times its present
 * size, since a switch may yet pass a small signal on from it. Those steps are then twice as long. A current
 * does not, since an inrush says nothing of what follows. */
static const double MOST_OF_SIZE = 8;
/* Currents are differences of voltages, so they carry this much noise for each volt. */
static const double NOISE_SIEMENS = 1e-10;
/* By which the error of a current that is only written counts for less in a short step, so that a row beside
 * a jump may be 3 % off; and the share of the output step under which it counts for less again. */
static const double LENIENCE_IN_ROWS = 32, RARE_IN_ROWS = 1.0 / 16;
/* What an envelope keeps in a step. It outlasts a zero crossing, and where it is watched it follows a
 * ring-down. For a signal that is read at single instants it fades as fast as a decay that the steps resolve.
 * For one that is averaged, a surge excuses no error in the next period, nor a spike any in its tail. */
static const double FADING[] = {[UNWATCHED_WITHOUT_MEMORY] = 0.97,
                                [UNWATCHED] = 0.97,
                                [WATCHED] = 0.9,
                                [WATCHED_ON_AVERAGE] = 0.8,
                                [WATCHED_AT_INSTANTS] = 0.5};
/* Of the largest current: a residual in a flow that need not hold Newton's method up. */
static const double SLACK = 1e-4;
/* The errors of this many steps together stay within reltol. */
static const double STEPS_THAT_MAY_ADD = 100;
/* No quantity of a real circuit is as large, and its square is still finite. */
static const double BLOWN_UP = 1e30;

static int *find_groups(const Network *network, Arena *arena, int *count) {
    g_autofree int *parent = groups_new(network->size);
    g_autofree int *first = g_new0(int, network->model->instances->len);
    EACH (const Part, part, network->parts) {
        int *own = &first[part->core.instance->index];
        for (int k = 0; k < part->core.instance->type->pin_count && !component_is_helper(&part->core); k++)
            if (part->api.pin[k])
                groups_join(parent, *own = *own ? *own : part->api.pin[k], part->api.pin[k]);
    }
    for (int k = 1; k < network->size; k++) {
        const Part *owner = ITEM(network->unknowns, Unknown, k)->owner;
        int *own = owner ? &first[owner->core.instance->index] : NULL;
        if (own)
            groups_join(parent, *own = *own ? *own : k, k);
    }
    /* Coupled windings share no node, but their energy rings between them. */
    EACH (const Part, part, network->parts)
        EACH_TERM (term, part)
            if (term->kind == GYR_TERM_C && term->rows.plus && term->columns.plus)
                groups_join(parent, term->rows.plus, term->columns.plus);
    int *group_of = NEW(arena, int, network->size);
    g_autofree int *number = g_new0(int, (size_t)network->size);
    for (int k = 1; k < network->size; k++) {
        int *own = &number[groups_find(parent, k)];
        *own = *own ? *own : ++*count;
        group_of[k] = *own - 1;
    }
    return group_of;
}

static int compare_ends(gconstpointer a, gconstpointer b) {
    return ((const Pair *)a)->plus - ((const Pair *)b)->plus;
}

static GArray *find_inner_ends(const Mna *mna) {
    GArray *ends = arena_array(mna->half->arena, sizeof(Pair));
    for (int k = 0; k < 2 * mna->flows.control_count; k++) {
        const Pair control = mna->flows.ends[k / 2],
                   own = k % 2 ? (Pair){control.minus, control.plus} : control;
        const Unknown *unknown = ITEM(mna->network.unknowns, Unknown, own.plus);
        if (unknown->owner && unknown->kind == GYR_VOLTAGE)
            g_array_append_val(ends, own);
    }
    g_array_sort(ends, compare_ends);
    return ends;
}

Tolerances tolerances_new(Mna *mna) {
    const Half *half = mna->half;
    Tolerances self = {mna};
    self.group_of = find_groups(&mna->network, half->arena, &self.group_count);
    self.groups = STATE_NEW(half->state, Group, self.group_count);
    self.high = STATE_NEW(half->state, double, mna->network.size);
    self.low = STATE_NEW(half->state, double, mna->network.size);
    self.tolerance = STATE_NEW(half->state, double, mna->network.size);
    self.old_size = STATE_NEW(half->state, double, mna->network.size);
    self.watch = NEW(half->arena, uint8_t, mna->network.size);
    self.slack = STATE_NEW(half->state, double, self.group_count);
    self.runs = NEW(half->arena, UnknownRun, mna->network.size);
    self.currents = unread_currents_new(&mna->network, half->arena);
    self.integrands = integrands_new(mna);
    self.junction_nodes = junction_nodes_new(&mna->network, half->arena);
    self.inner_ends = find_inner_ends(mna);
    self.decay = decay_estimator_new(mna, self.group_of, self.group_count);
    self.accuracy = (Accuracy){self.tolerance, self.slack, self.group_of};
    Detail detail = DETAIL_NONE;
    EACH (const Signal, signal, half->model->logged[CIRCUIT_TRACK])
        detail = MAX(detail, signal->detail);
    self.full_share = STEP_SHARE * half->options->reltol / strictness_for(detail);
    return self;
}

static inline double size_of(double high, double low) {
    double magnitude = larger(high, -low);
    return smaller(magnitude, SWINGS * (high - low) + LEAST_OF_MAGNITUDE * magnitude);
}

static double noise_current(const Group *group, const Options *options) {
    return options->abstol + NOISE_SIEMENS * group->largest[GYR_VOLTAGE];
}

double tolerances_current_floor(const Tolerances *tolerances, gyr_unknown k) {
    const Group *group = &tolerances->groups[tolerances->group_of[k]];
    return noise_current(group, tolerances->mna->half->options) +
           LEAST_OF_LARGEST * group->largest[GYR_CURRENT];
}

/* A current that is only written need not show all that is faster than its rows, such as each jump of a
 * transistor's capacitance. So in a step that is shorter than theirs its error counts for less, and less
 * again once a row is unlikely to fall in it. */
static double error_in_rows(const Tolerances *tolerances, double step, double error) {
    const double rows = step / tolerances->mna->half->setting->world.output_step;
    return smaller(error,
                   larger(rows * rows * rows, error / LENIENCE_IN_ROWS * smaller(rows / RARE_IN_ROWS, 1)));
}

/* In a tiny step a floating gate drive may be all rounding, at kilovolts. That is no solution, so a voltage
 * is excused no more than a step's share of the largest. */
static double excused(const Tolerances *tolerances, gyr_unknown k, double noise) {
    const Group *group = &tolerances->groups[tolerances->group_of[k]];
    return tolerances->mna->network.kind[k] == GYR_VOLTAGE
               ? smaller(noise, group->share * group->largest[GYR_VOLTAGE])
               : noise;
}

/* What is rounding, or below the absolute tolerances, in a measured unknown. */
static double floor_of(const Tolerances *tolerances, gyr_unknown k) {
    const Options *options = tolerances->mna->half->options;
    return tolerances->mna->network.kind[k] == GYR_CURRENT
               ? noise_current(&tolerances->groups[tolerances->group_of[k]], options)
               : options->vntol;
}

/* The envelope fades by steps, and after a spike of picoseconds a few steps reach microseconds. So an
 * integral also holds each step's error to a share of its own area, or of a usual step's. */
static double weigh_areas(const Tolerances *tolerances, double step, const double *error, const double *noise,
                          const double *x, gyr_unknown *worst) {
    const Integrands *integrands = &tolerances->integrands;
    double largest = 0;
    for (const Integrand *own = integrands->items; own < integrands->items + integrands->count; own++) {
        const gyr_unknown k = own->unknown;
        if (!own->is_only_summed || !(own->usual_step > 0))
            continue;
        const double size = larger(larger(fabs(tolerances->mna->x[k]), fabs(x[k])),
                                   own->usual_area / smaller(own->usual_step, step)),
                     allowed = SWINGS * tolerances->groups[tolerances->group_of[k]].share * size +
                               floor_of(tolerances, k),
                     share = (fabs(error[k]) - (noise ? noise[k] : 0)) / allowed;
        *worst = share > largest ? k : *worst;
        largest = larger(largest, share);
    }
    return largest;
}

double tolerances_weigh(const Tolerances *tolerances, double step, const double *error, const double *noise,
                        const double *x, gyr_unknown *worst) {
    const Equations *equations = &tolerances->mna->equations;
    double largest = weigh_areas(tolerances, step, error, noise, x, worst);
    for (int nth = 0, count = equations_solved_count(equations); nth < count; nth++) {
        int k = equations->solved[nth];
        double size = fabs(error[k]) - (noise ? excused(tolerances, k, noise[k]) : 0);
        if (size <= largest * tolerances->tolerance[k])
            continue;
        double with_end = tolerances->groups[tolerances->group_of[k]].share *
                          size_of(larger(tolerances->high[k], x[k]), smaller(tolerances->low[k], x[k]));
        size /= larger(tolerances->tolerance[k], with_end);
        if (tolerances->currents.is_written[k] && !isnan(size))
            size = error_in_rows(tolerances, step, size);
        if (size <= largest)
            continue;
        *worst = k;
        if (isnan(size))
            return INFINITY;
        largest = size;
    }
    return largest;
}

void tolerances_note_decay(Tolerances *tolerances, const Integrator *integrator) {
    decay_estimate(&tolerances->decay, integrator);
    for (int k = 0; k < tolerances->group_count; k++)
        tolerances->groups[k].decay = tolerances->decay.of_group[k];
}

void tolerances_drop_false_impulses(const Tolerances *tolerances, double *mean, const double *last,
                                    double duration) {
    const Integrands *integrands = &tolerances->integrands;
    for (const Integrand *own = integrands->items; own < integrands->items + integrands->count; own++) {
        const gyr_unknown k = own->unknown;
        const Group *group = &tolerances->groups[tolerances->group_of[k]];
        if (!own->is_only_summed &&
            fabs(mean[k] - last[k]) * duration <=
                group->share * own->usual_area + floor_of(tolerances, k) * own->usual_step)
            mean[k] = last[k];
    }
}

void tolerances_begin(Tolerances *tolerances, const double *x) {
    copy_vector(&tolerances->mna->network, tolerances->high, x);
    copy_vector(&tolerances->mna->network, tolerances->low, x);
    tolerances_follow(tolerances, x);
}

/* What the correction leaves goes with h⁵, and the estimate with h³. */
static void follow_memory(Group *group, double full_share) {
    group->memory = group->memory * group->decay.retained + 1;
    group->share =
        full_share * (group->memory > STEPS_THAT_MAY_ADD ? pow(STEPS_THAT_MAY_ADD / group->memory, 0.6) : 1);
    memset(group->largest, 0, sizeof group->largest);
}

void tolerances_note_skipped(const Tolerances *tolerances, double steps) {
    for (Group *group = tolerances->groups; group < tolerances->groups + tolerances->group_count; group++)
        if (group->decay.ringing > 0)
            group->memory =
                larger(group->memory, smaller(group->memory + steps, 1 / (1 - group->decay.retained)));
}

void tolerances_discount_step(const Tolerances *tolerances, double share) {
    for (Group *group = tolerances->groups; group < tolerances->groups + tolerances->group_count; group++)
        group->memory = larger(group->memory - share, 0);
}

static void find_runs(Tolerances *tolerances) {
    const Equations *equations = &tolerances->mna->equations;
    const uint8_t *kind = tolerances->mna->network.kind;
    UnknownRun *run = NULL;
    tolerances->run_count = 0;
    for (int nth = 0; nth < equations_solved_count(equations); nth++) {
        const int k = equations->solved[nth];
        Group *group = &tolerances->groups[tolerances->group_of[k]];
        if (!run || run->group != group || run->kind != kind[k])
            *(run = &tolerances->runs[tolerances->run_count++]) =
                (UnknownRun){equations->solved + nth, 0, kind[k], group};
        run->count++;
    }
}

/* Leaves each tolerance without its floor. Returns the sum of the unknowns' sizes. */
static double follow_envelopes(const Tolerances *tolerances, const UnknownRun *run,
                               const double *restrict x) {
    double *restrict high = tolerances->high, *restrict low = tolerances->low,
                     *restrict old_size = tolerances->old_size, *restrict tolerance = tolerances->tolerance,
                     largest = run->group->largest[run->kind], total = 0;
    /* An envelope that followed a ringing into each zero crossing would have every fourth step rejected. */
    const double share = run->group->share,
                 least_fading = run->group->decay.ringing > 0 ? FADING[WATCHED] : 0;
    for (const int *k = run->unknowns, *end = k + run->count; k < end; k++) {
        const double value = x[*k], fading = larger(FADING[tolerances->watch[*k]], least_fading),
                     top = larger(value + fading * (high[*k] - value), value),
                     bottom = smaller(value + fading * (low[*k] - value), value),
                     magnitude = larger(top, -bottom), size = size_of(top, bottom),
                     old = tolerances->watch[*k] <= UNWATCHED && run->kind == GYR_VOLTAGE
                               ? larger(old_size[*k], size)
                               : 0;
        high[*k] = top;
        low[*k] = bottom;
        old_size[*k] = old;
        tolerance[*k] =
            share *
            larger(size, tolerances->watch[*k] == UNWATCHED ? smaller(old, MOST_OF_SIZE * size) : old);
        largest = larger(largest, magnitude);
        total += magnitude;
    }
    run->group->largest[run->kind] = largest;
    return total;
}

static void follow_supplies(const Tolerances *tolerances) {
    Mna *mna = tolerances->mna;
    const double *values = mna_configuration(mna)->values;
    const Entries b = mna->equations.b;
    for (const struct Entry *entry = b.entries; entry < b.entries + b.count; entry++) {
        Group *group = &tolerances->groups[tolerances->group_of[entry->row]];
        if (mna->network.kind[entry->row] == GYR_CURRENT)
            group->supply = larger(group->supply, fabs(values[entry->place] * mna->inputs.u[entry->column]));
    }
}

static double excess_of(const Group *group, const Options *options) {
    return group->largest[GYR_VOLTAGE] / (MOST_OF_SUPPLY * group->supply + LEAST_CEILING * options->vntol);
}

/* An op-amp's model may hold a node at megavolts, ahead of a clamp, with currents to match. They say nothing
 * of the real signals' sizes. */
static void discount_model_gains(const Tolerances *tolerances) {
    const Options *options = tolerances->mna->half->options;
    bool knows_supplies = false;
    for (Group *group = tolerances->groups; group < tolerances->groups + tolerances->group_count; group++) {
        if (!(excess_of(group, options) > 1))
            continue;
        if (!knows_supplies)
            follow_supplies(tolerances);
        knows_supplies = true;
        const double excess = larger(excess_of(group, options), 1);
        group->largest[GYR_VOLTAGE] /= excess;
        group->largest[GYR_CURRENT] /= excess;
    }
}

static void add_floor(const Tolerances *tolerances, const UnknownRun *run) {
    const Options *options = tolerances->mna->half->options;
    const Group *group = run->group;
    const double of_largest = group->share * LEAST_OF_LARGEST * group->largest[run->kind],
                 tightening = group->share / tolerances->full_share,
                 least = run->kind == GYR_VOLTAGE   ? tightening * options->vntol + of_largest
                         : run->kind == GYR_CURRENT ? tightening * options->abstol + of_largest +
                                                          NOISE_SIEMENS * group->largest[GYR_VOLTAGE]
                                                    : options->abstol;
    for (const int *k = run->unknowns, *end = k + run->count; k < end; k++)
        tolerances->tolerance[*k] += least;
}

static void loosen_junction_nodes(const Tolerances *tolerances) {
    const JunctionNodes *junctions = &tolerances->junction_nodes;
    junction_nodes_weigh(junctions, tolerances->high, tolerances->low, tolerances->mna->half->options->vntol);
    EACH_ITEM (const RegionNode, own, junctions->nodes)
        tolerances->tolerance[own->node] =
            larger(tolerances->tolerance[own->node],
                   tolerances->groups[tolerances->group_of[own->node]].share * junctions->size[own->region]);
}

/* The drop in a transistor's series resistance shows every kink of its capacitances. Unless that is watched,
 * it matters only by what it does to the pins, whose own errors show that. */
static void loosen_inner_nodes(const Tolerances *tolerances) {
    double *tolerance = tolerances->tolerance;
    for (const Pair *pair = ITEM(tolerances->inner_ends, Pair, 0), *end = pair + tolerances->inner_ends->len;
         pair < end;) {
        const gyr_unknown own = pair->plus;
        double least = INFINITY, most = 0;
        for (; pair < end && pair->plus == own; pair++) {
            least = smaller(least, tolerance[pair->minus]);
            most = larger(most, tolerance[pair->minus]);
        }
        const bool is_hidden =
            tolerances->watch[own] <= UNWATCHED &&
            part_is_a_semiconductor(ITEM(tolerances->mna->network.unknowns, Unknown, own)->owner);
        tolerance[own] = larger(tolerance[own], is_hidden ? most : least);
    }
}

/* A junction's tangent is off by as much as a voltage of δ²/(2·kT/q) would put it, δ from where it touches.
 * That may be half of vntol. But a source's current shows the jump to the next tangent, divided by the step's
 * length. So where one is read, δ over kT/q must be within the tolerance of a steady current. */
static double bypass_voltage(const Options *options, bool reads_a_source) {
    const Options own = options_no_looser_than_default(options);
    return !options_allow(options, SHORTCUT_BYPASS) ? 0
           : reads_a_source ? STEP_SHARE * own.reltol * LEAST_OF_MAGNITUDE * JUNCTION_SCALE
                            : sqrt(JUNCTION_SCALE * own.vntol);
}

gyr_unknown tolerances_follow(Tolerances *tolerances, const double *x) {
    const Mna *mna = tolerances->mna;
    double total = 0;
    if (mna_has_new_layout(mna, &tolerances->layout)) {
        find_runs(tolerances);
        watches_find(&mna->network, mna->half->setting, tolerances->watch);
        junction_nodes_find(&tolerances->junction_nodes, &mna->network, tolerances->watch);
        tolerances->accuracy.bypass_voltage =
            bypass_voltage(mna->half->options, unread_currents_find(&tolerances->currents, &mna->network));
    }
    for (int k = 0; k < tolerances->group_count; k++)
        follow_memory(&tolerances->groups[k], tolerances->full_share);
    for (int k = 0; k < tolerances->run_count; k++)
        total += follow_envelopes(tolerances, &tolerances->runs[k], x);
    discount_model_gains(tolerances);
    for (int k = 0; k < tolerances->run_count; k++)
        add_floor(tolerances, &tolerances->runs[k]);
    if (tolerances->junction_nodes.nodes->len)
        loosen_junction_nodes(tolerances);
    if (tolerances->inner_ends->len)
        loosen_inner_nodes(tolerances);
    EACH_ITEM (const gyr_unknown, k, tolerances->currents.unread)
        tolerances->tolerance[*k] = BLOWN_UP;
    EACH_ITEM (const gyr_unknown, k, tolerances->currents.summed)
        integrands_find_spare(&tolerances->integrands, *k, tolerances->groups[tolerances->group_of[*k]].share,
                              tolerances->tolerance[*k]);
    /* The error of a carried speed shows in what it acts on, and the bus checks the rest. */
    EACH (const Carried, carried, mna->network.in_use)
        tolerances->tolerance[carried->speed] = tolerances->tolerance[carried->effort] = BLOWN_UP;
    for (int k = 0; k < tolerances->group_count; k++)
        tolerances->slack[k] = SLACK * tolerances->groups[k].largest[GYR_CURRENT];
    for (int k = 1; !(total < BLOWN_UP) && k < mna->network.size; k++)
        if (!(tolerances_magnitude(tolerances, k) < BLOWN_UP))
            return k;
    return GYR_GROUND;
}
