/* Which values gyr_sim_set() will take for a name. */
#include "api/by_hand.h"
#include "directives/rules.h"

#include <string.h>

/* The way from the start to each end is tried at so many points, and then halved where it is first refused.
 */
enum { TRIALS = 64, HALVINGS = 60 };

/* A part's parameter that the name sets: itself, or through a formula of .params. */
typedef struct {
    const Instance *instance;
    const gyr_param *param;
    const Program *program; /* null for itself */
    Evaluator evaluator;
    int leaf; /* that stands for the name */
} Dependent;

static const Variable *variable_at(const Model *model, int index) {
    return model->netlist->variables->pdata[index];
}

static void add_if_dependent(GArray *dependents, Arena *arena, const Model *model, const Instance *instance,
                             const Formula *formula, int variable) {
    const Program *program = formula->program;
    Dependent dependent = {instance, &instance->type->params[formula->param], program,
                           evaluator_new(arena, NULL, program), -1};
    for (int leaf = 0; leaf < program->leaf_count; leaf++) {
        const int index = model_signal(model, program->leaves[leaf])->index;
        dependent.evaluator.leaf[leaf] = variable_at(model, index)->start;
        dependent.leaf = index == variable ? leaf : dependent.leaf;
    }
    if (dependent.leaf >= 0)
        g_array_append_val(dependents, dependent);
}

/* A live formula is held to its parameter's range, and so refuses nothing. */
static GArray *dependents_of(Arena *arena, const Model *model, const Action *target) {
    GArray *dependents = arena_array(arena, sizeof(Dependent));
    if (target->instance) {
        const Dependent itself = {target->instance, &target->instance->type->params[target->index]};
        return g_array_append_val(dependents, itself);
    }
    EACH (const Instance, instance, model->instances)
        for (int k = 0; k < instance->formula_count; k++)
            if (!instance->formulas[k].live)
                add_if_dependent(dependents, arena, model, instance, &instance->formulas[k], target->index);
    return dependents;
}

static bool is_taken(const GArray *dependents, double value) {
    for (guint k = 0; k < dependents->len; k++) {
        const Dependent *dependent = &g_array_index(dependents, Dependent, k);
        const gyr_param *param = dependent->param;
        if (dependent->program)
            dependent->evaluator.leaf[dependent->leaf] = value;
        const double result = dependent->program ? evaluator_run(&dependent->evaluator, 0) : value;
        const bool is_bounded = param->low != 0 || param->high != 0;
        if (!isfinite(result) || (is_bounded && (result < param->low || result > param->high)))
            return false;
    }
    return true;
}

static double last_taken(const GArray *dependents, double start, double end) {
    double good = start, bad = NAN;
    for (int trial = 1; trial <= TRIALS && isnan(bad); trial++) {
        const double value = trial == TRIALS ? end : start + (end - start) * trial / TRIALS;
        *(is_taken(dependents, value) ? &good : &bad) = value;
    }
    if (isnan(bad))
        return end;
    for (int halving = 0; halving < HALVINGS; halving++) {
        const double middle = (good + bad) / 2;
        *(is_taken(dependents, middle) ? &good : &bad) = middle;
    }
    if (fabs(good) > 1e-9 * fabs(end - start))
        return good;
    /* Where it must stay off zero, as a resistance does, there is no last value. */
    return is_taken(dependents, 0) ? 0 : start / 100;
}

/* A .param has the unit and the type of the parameters that are just that .param. */
static void describe(const GArray *dependents, gyr_range *range) {
    range->unit = NULL;
    range->is_whole = false;
    for (guint k = 0; k < dependents->len; k++) {
        const Dependent *dependent = &g_array_index(dependents, Dependent, k);
        if (dependent->program && dependent->program->count > 1)
            continue;
        const char *unit = instance_unit(dependent->instance, dependent->param->unit);
        range->unit = !range->unit || strcmp(range->unit, unit) == 0 ? unit : "";
        range->is_whole |= dependent->param->type == GYR_INTEGER || dependent->param->type == GYR_FLAG;
    }
    range->unit = range->unit ? range->unit : "";
}

gyr_status gyr_sim_range(gyr_sim *sim, const char *name, gyr_range *range) {
    Report mistake;
    const Scanner where = sim_caller(sim, __func__, &mistake);
    Action target = {0};
    if (!action_find_target(sim->core.script, &where, arena_lower(sim->arena, name), &target))
        return report_flush(&mistake);
    Arena *scratch = arena_new();
    const GArray *dependents = dependents_of(scratch, sim->core.model, &target);
    const Argument *given = target.instance ? target.instance->call->arguments[target.index] : NULL;
    const double start = target.instance ? instance_starting_param(target.instance, target.index)
                                         : variable_at(sim->core.model, target.index)->start,
                 within = fmax(range->low, fmin(start, range->high));
    if (is_taken(dependents, within)) {
        range->low = last_taken(dependents, within, range->low);
        range->high = last_taken(dependents, within, range->high);
    }
    describe(dependents, range);
    range->follows_variable = given && given->formula && given->formula->has_variable;
    range->follows_signal = given && given->shown.live;
    arena_free(scratch);
    return GYR_OK;
}
