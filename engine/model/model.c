#include "model/model.h"

#include "netlist/argument.h"

bool model_restart(Model *model) {
    Arena *scratch = arena_new();
    EACH (const Instance, instance, model->instances) {
        const Scanner where = {
            .place = instance->call->place, .subject = instance->call->label, .report = model->report};
        for (const Formula *formula = instance->formulas;
             formula && formula < instance->formulas + instance->formula_count; formula++) {
            if (formula->live)
                continue;
            Evaluator evaluator = evaluator_new(scratch, NULL, formula->program);
            for (int k = 0; k < formula->program->leaf_count; k++) {
                int variable = model_signal(model, formula->program->leaves[k])->index;
                evaluator.leaf[k] = ((const Variable *)model->netlist->variables->pdata[variable])->start;
            }
            Argument *argument = (Argument *)instance->call->arguments[formula->param];
            argument->value = evaluator_run(&evaluator, 0);
            argument_check(&where, &instance->type->params[formula->param], argument->value);
        }
    }
    arena_free(scratch);
    return report_ok(model->report);
}

bool model_has_part(const Model *model, const char *name, const Scanner *where) {
    return g_hash_table_contains(model->netlist->scopes, name) || model_instance(model, name, where);
}

static const Instance *first_part_inside(const Model *model, const char *subcircuit) {
    EACH (const Instance, instance, model->instances)
        if (name_covers(subcircuit, instance->call->name))
            return instance;
    return NULL;
}

Instance *model_instance(const Model *model, const char *name, const Scanner *where) {
    Instance *instance = g_hash_table_lookup(model->instance_by_name, name);
    if (instance)
        return instance;
    Nearest nearest = {.wanted = name};
    model->netlist->unknown_names++;
    nearest_offer_keys(&nearest, model->instance_by_name);
    const Instance *inside = first_part_inside(model, name);
    if (inside)
        scan_error(where, "'%s' is a subcircuit; name a part inside it, as in %s", name, inside->call->name);
    else
        scan_error(where, "there is no part '%s'%s", name, nearest_hint(&nearest, ""));
    return NULL;
}

const char *instance_unit(const Instance *instance, const char *unit) {
    const char *bar = unit ? strchr(unit, '|') : NULL;
    if (!bar)
        return unit ? unit : "";
    for (int k = 0; k < instance->type->pin_count; k++)
        if (instance->type->pins[k].domain == GYR_MOTION && instance->pins[k]->domain == GYR_LINEAR)
            return bar + 1;
    g_autofree char *rotary = g_strndup(unit, (gsize)(bar - unit));
    return g_intern_string(rotary);
}

double instance_starting_param(const Instance *instance, int param) {
    const Argument *argument = instance->call->arguments[param];
    return argument ? argument->value : instance->type->params[param].fallback;
}

const char *domain_name(uint32_t domain) {
    static const char *const names[] = {[GYR_ELECTRICAL] = "electrical",
                                        [GYR_ROTARY] = "rotary",
                                        [GYR_LINEAR] = "linear",
                                        [GYR_THERMAL] = "thermal",
                                        [GYR_BODY] = "body",
                                        [GYR_MOTION] = "rotary or linear",
                                        [GYR_LOGIC] = "logic"};
    return names[domain];
}
