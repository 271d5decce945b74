#include "circuit/devices/formula.h"

#include "circuit/mna/signals.h"
#include "netlist/shape.h"

/* Four comparisons with three pieces each. With more, stamping every mode costs more than a flow does. */
enum { MOST_MODES = 81 };
/* In time scales: for how long an expression may have no finite value before that is an error. */
static const double FORGIVEN = 10;

typedef struct Formulation {
    Part *owner, *carrier;
    Live *live;
    gyr_unknown unknown;   /* ground if the owner is the carrier */
    gyr_unknown *variable; /* by leaf: the unknown that it is, or ground */
    int32_t *control;      /* by leaf, in a flow; or −1 */
    int *pieces;           /* by latch, if it is stamped: a mode is a number with these bases */
    double *slopes, *from;
    LastRun last_run;
    double undefined; /* the last value of a flow if that was not finite, else zero */
    bool is_stamped, has_warned;
} Formulation;

static const Program *program_of(const Formulation *self) {
    return self->live->formula->program;
}

static const gyr_param *row_of(const Formulation *self) {
    return &self->owner->core.instance->type->params[self->live->formula->param];
}

static const Evaluator *load_leaves(const Formulation *self) {
    Mna *mna = self->owner->mna;
    const Evaluator *evaluator = &self->live->evaluator;
    for (int k = 0; k < evaluator->program->leaf_count; k++)
        evaluator->leaf[k] =
            self->variable[k]
                ? mna->now.x[self->variable[k]]
                : mna_signal(mna, model_signal(mna->half->model, evaluator->program->leaves[k]));
    return evaluator;
}

/* Zero if it cannot be stamped. */
static int count_modes(const Formulation *self) {
    const Program *program = program_of(self);
    g_autofree bool *is_variable = g_new0(bool, (size_t)program->leaf_count + 1);
    for (int k = 0; k < program->leaf_count; k++)
        is_variable[k] = self->variable[k] != GYR_GROUND;
    Shape shape = program_shape(program, is_variable, self->pieces);
    bool is_bounded = row_of(self)->low != 0 || row_of(self)->high != 0;
    int count = shape == SHAPE_CONSTANT || (shape == SHAPE_LINEAR && !is_bounded);
    for (int k = 0; k < program->latch_count && count <= MOST_MODES; k++)
        count *= self->pieces[k];
    return count <= MOST_MODES ? count : 0;
}

/* In the carrier's setup. */
static void formulate(Formulation *self, Part *carrier, bool may_stamp) {
    Mna *mna = carrier->mna;
    const Program *program = program_of(self);
    self->carrier = carrier;
    self->variable = NEW(mna->half->arena, gyr_unknown, program->leaf_count);
    self->control = NEW(mna->half->arena, int32_t, program->leaf_count);
    self->slopes = NEW(mna->half->arena, double, program->leaf_count);
    self->from = NEW(mna->half->arena, double, program->leaf_count);
    self->last_run = last_run_new(mna->half->arena, program);
    self->pieces = NEW(mna->half->arena, int, program->latch_count);
    for (int k = 0; k < program->leaf_count; k++)
        self->variable[k] =
            network_unknown_of(&mna->network, model_signal(mna->half->model, program->leaves[k]));
    int modes = may_stamp ? count_modes(self) : 0;
    self->is_stamped = modes > 0;
    if (self->is_stamped)
        gyr_use_modes(&carrier->api, modes);
    for (int k = 0; k < program->leaf_count; k++)
        self->control[k] = self->variable[k] && !self->is_stamped
                               ? gyr_add_control(&carrier->api, self->variable[k], GYR_GROUND)
                               : -1;
}

/* ---- Stamped. The digit 2 stands for the piece −1 of sgn(). ---- */

static int32_t mode_of_latches(const Formulation *self) {
    int32_t mode = 0;
    for (int k = program_of(self)->latch_count - 1; k >= 0; k--)
        if (self->pieces[k] > 1)
            mode = mode * self->pieces[k] + ((int)self->live->evaluator.latch[k] + 3) % 3;
    return mode;
}

static void stamp_mode(const Formulation *self, gyr_unknown from, gyr_unknown to, double gain) {
    const Program *program = program_of(self);
    gyr_part *api = &self->carrier->api;
    g_autofree double *latch = g_new0(double, (size_t)program->latch_count + 1);
    Evaluator evaluator = self->live->evaluator;
    evaluator.latch = latch;
    for (int k = 0, rest = api->mode; k < program->latch_count; rest /= self->pieces[k++])
        latch[k] = rest % self->pieces[k] == 2 ? -1 : rest % self->pieces[k];
    memset(evaluator.leaf, 0, sizeof(double) * (size_t)program->leaf_count);
    gyr_stamp_constant(api, from, to, gain * live_in_range(row_of(self), evaluator_run(&evaluator, 0)));
    evaluator_slopes(&evaluator, self->slopes);
    for (int k = 0; k < program->leaf_count; k++)
        if (self->slopes[k] != 0)
            gyr_stamp_gain(api, from, to, self->variable[k], GYR_GROUND, gain * self->slopes[k]);
}

static void stamp_value(const Formulation *self, gyr_unknown from, gyr_unknown to, double gain) {
    if (self->is_stamped && *self->live->is_replaced)
        gyr_stamp_constant(&self->carrier->api, from, to,
                           gain * self->owner->api.param[self->live->formula->param]);
    else if (self->is_stamped)
        stamp_mode(self, from, to, gain);
}

/* ---- As a flow ---- */

static double evaluate(Formulation *self, double gain, double otherwise, double *slope) {
    gyr_part *api = &self->carrier->api;
    int leaf_count = program_of(self)->leaf_count;
    memset(slope, 0, sizeof(double) * (size_t)self->carrier->control_count);
    self->undefined = 0;
    if (*self->live->is_replaced)
        return gain * self->owner->api.param[self->live->formula->param];
    const Evaluator *evaluator = load_leaves(self);
    for (int k = 0; k < leaf_count; k++) {
        if (self->control[k] >= 0)
            evaluator->leaf[k] = api->control[self->control[k]];
        self->from[k] = self->control[k] >= 0 ? api->previous[self->control[k]] : evaluator->leaf[k];
    }
    double value = evaluator_approach(evaluator, &self->last_run, self->from, api->now->time),
           held = live_in_range(row_of(self), value);
    evaluator_slopes(evaluator, self->slopes);
    for (int k = 0; k < leaf_count; k++) {
        if (self->control[k] < 0)
            continue;
        api->control[self->control[k]] = evaluator->leaf[k];
        if (held == value && isfinite(value + self->slopes[k]))
            slope[self->control[k]] = gain * self->slopes[k];
    }
    if (isfinite(held))
        return gain * held;
    self->undefined = otherwise != 0 ? held : NAN; /* an infinite resistance is an open one */
    return otherwise;
}

/* ---- The helper ---- */

static void helper_setup(gyr_part *api) {
    Formulation *self = api->work;
    if (self->unknown)
        formulate(self, part_of(api), true);
    if (self->unknown && !self->is_stamped)
        gyr_add_flow(api, GYR_GROUND, self->unknown, GYR_ALL_CONTROLS, 0);
    gyr_use_guards(api, program_of(self)->latch_count);
}

static void helper_stamp(gyr_part *api) {
    const Formulation *self = api->work;
    if (!self->unknown)
        return;
    gyr_stamp_conductance(api, self->unknown, GYR_GROUND, 1);
    stamp_value(self, GYR_GROUND, self->unknown, 1);
}

static void helper_step(gyr_part *api) {
    Formulation *self = api->work;
    api->flow->current = evaluate(self, self->owner->mna->source_scale, live_in_range(row_of(self), 0),
                                  api->flow->conductance);
}

/* Decks divide by signals that start at zero, and take roots of ones that round to just below it. */
static void helper_check(gyr_part *api) {
    Formulation *self = api->work;
    double *time_without_value = api->state;
    *time_without_value += isnan(self->undefined) ? api->now->step : 0;
    if (isnan(self->undefined) &&
        *time_without_value >= FORGIVEN * setting_time_scale(self->owner->mna->half->setting, api->now->time))
        gyr_refuse(api, "its value is not a finite number; look for a division by zero, or a root or a "
                        "logarithm of a negative number");
    else if (self->undefined != 0 && !self->has_warned)
        report_tell(self->owner->mna->half->report, GYR_WARNING, self->owner->core.instance->call->place,
                    "%s: at %.9g s its expression is not a finite number, and is taken as 0 (a resistance as "
                    "open); look for a division by zero, a root or a logarithm",
                    api->name, api->now->time);
    self->has_warned |= self->undefined != 0;
}

static void helper_guards(const gyr_part *api, double *value) {
    const Evaluator *evaluator = load_leaves(api->work);
    evaluator_run(evaluator, api->now->time);
    evaluator_margins(evaluator, value);
}

static bool relatch(const Part *helper, bool is_at_a_fold) {
    const Formulation *self = helper->api.work;
    const Evaluator *evaluator = load_leaves(self);
    if (!(is_at_a_fold && evaluator_cross_bands(evaluator, helper->api.now->time)) &&
        !evaluator_leave_rail(evaluator, helper->api.now->time) &&
        !evaluator_relatch(evaluator, helper->api.now->time))
        return false;
    mna_announce(helper->mna, JUMP_OF_MODES, 0);
    if (self->is_stamped && self->carrier->api.mode != GYR_FAILED)
        mna_set_mode(helper->mna, self->carrier, mode_of_latches(self));
    return true;
}

static const Evaluator *load_formula(const Part *helper) {
    return load_leaves(helper->api.work);
}

static void helper_on_event(gyr_part *api, uint32_t reason, int32_t index) {
    const Part *helper = part_of(api);
    const Formulation *self = api->work;
    (void)reason;
    if (relatch(helper, false))
        mna_announce(
            helper->mna, JUMP_OF_MODES,
            cause_of_latch(helper->core.first_guard + index, self->live->evaluator.latch[index] > 0));
}

static const gyr_device live_helper = {.work_size = sizeof(Formulation),
                                       .state_size = sizeof(double),
                                       .setup = helper_setup,
                                       .stamp_initial = helper_stamp,
                                       .step = helper_step,
                                       .calculate_current = helper_check,
                                       .guards = helper_guards,
                                       .on_event = helper_on_event};

/* Null if the parameter is not live. */
static Part *helper_new(Part *owner, int param) {
    Live *live = parameters_live(&owner->core.parameters, param);
    Part *helper = live ? mna_add_part(owner->mna, owner->core.instance, &live_helper) : NULL;
    if (!helper)
        return NULL;
    *(Formulation *)helper->api.work = (Formulation){.owner = owner, .live = live};
    helper->relatch = relatch;
    helper->load_formula = load_formula;
    helper->live = live;
    return helper;
}

gyr_unknown formula_add_unknown(Part *part, int param) {
    Part *helper = helper_new(part, param);
    if (!helper)
        return GYR_GROUND;
    Formulation *self = helper->api.work;
    const gyr_param *row = row_of(self);
    uint32_t kind = names_hold(row->unit, "V")   ? GYR_VOLTAGE
                    : names_hold(row->unit, "A") ? GYR_CURRENT
                                                 : UNKNOWN_OTHER;
    self->unknown = network_add_unknown(&part->mna->network, kind, row->name, helper);
    return self->unknown;
}

/* ---- What gyrator/formula.h calls ---- */

static bool host_use(gyr_part *api, int32_t param, bool may_stamp) {
    Part *part = part_of(api);
    if (!component_has_param(&part_of(api)->core, param) ||
        !component_require(&part_of(api)->core, part->mna->phase == PHASE_SETUP && !part->formulation,
                           "asks for a formula twice, or outside setup"))
        return false;
    Part *helper = helper_new(part, param);
    if (!helper)
        return false;
    part->formulation = helper->api.work;
    formulate(part->formulation, part, may_stamp);
    return !part->formulation->is_stamped;
}

static void host_stamp(gyr_part *api, int32_t param, gyr_unknown from, gyr_unknown to, double gain) {
    const Part *part = part_of(api);
    if (part->formulation)
        stamp_value(part->formulation, from, to, gain);
    else if (component_has_param(&part_of(api)->core, param))
        gyr_stamp_constant(api, from, to, gain * api->param[param]);
}

static double host_evaluate(gyr_part *api, double gain, double otherwise, double *slope) {
    Formulation *self = part_of(api)->formulation;
    return component_require(&part_of(api)->core, self && !self->is_stamped && api->control,
                             "evaluates a formula that is no flow") &&
                   self
               ? evaluate(self, gain, otherwise, slope)
               : otherwise;
}

static double host_copies_of(gyr_part *api, int32_t param) {
    const Part *part = part_of(api);
    const char *name =
        param != GYR_ITSELF && component_has_param(&part_of(api)->core, param) && api->given[param]
            ? api->given[param]->text
            : NULL;
    const Instance *peer = name ? g_hash_table_lookup(part->mna->half->model->instance_by_name, name) : NULL;
    return peer ? peer->call->multiplier : part->multiplier;
}

const gyr_formula_host formula_host = {sizeof formula_host, host_use, host_stamp, host_evaluate,
                                       host_copies_of};
