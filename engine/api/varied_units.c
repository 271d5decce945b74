/* The units of a sweep's values. A value has none of its own, so it takes that of the parameters whose
 * formula is the same as its own. */
#include "api/sim.h"

#include <string.h>

/* A text that two programs share only if they compute the same. The leaves of a `model`'s program are its
 * signals, and without one they are variables. */
static char *signature_of(const Program *program, const Model *model) {
    GString *text = g_string_new("");
    for (const Instruction *now = program->code; now < program->code + program->count; now++) {
        const int leaf = now->op == OP_LEAF ? program->leaves[now->index] : -1;
        g_string_append_printf(text, "(%d %a %d", (int)now->op, now->number,
                               leaf >= 0 && model ? model_signal(model, leaf)->index : leaf);
        for (int k = 0; k < now->count; k++)
            g_string_append_printf(text, " %d", now->arg[k]);
    }
    return g_string_free(text, FALSE);
}

static GHashTable *units_by_signature(const Model *model) {
    GHashTable *units = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (const Instance, instance, model->instances) {
        for (int k = 0; k < instance->formula_count; k++) {
            const Formula *formula = &instance->formulas[k];
            if (formula->live)
                continue;
            char *signature = signature_of(formula->program, model);
            const char *unit = instance_unit(instance, instance->type->params[formula->param].unit),
                       *other = g_hash_table_lookup(units, signature);
            g_hash_table_insert(units, signature, (char *)(!other || strcmp(other, unit) == 0 ? unit : ""));
        }
    }
    return units;
}

static GPtrArray *find_units(Arena *arena, const Model *model) {
    g_autoptr(GHashTable) known = units_by_signature(model);
    GPtrArray *units = arena_list(arena);
    EACH (const Varied, varied, model->netlist->variation.varied) {
        g_autofree char *signature = signature_of(varied->evaluator.program, NULL);
        const char *unit =
            strcmp(varied->shown.name, "temp") == 0 ? "degC" : g_hash_table_lookup(known, signature);
        g_ptr_array_add(units, (char *)(unit ? unit : ""));
    }
    return units;
}

const char *gyr_sim_varied_unit(gyr_sim *sim, size_t index) {
    sim->varied_units = sim->varied_units ? sim->varied_units : find_units(sim->arena, sim->core.model);
    return index < sim->varied_units->len ? sim->varied_units->pdata[index] : NULL;
}
