#include "mechanics/transient/formulas.h"

#include "integrate/instant.h"
#include "netlist/features.h"

typedef struct {
    const Live *live;
    FeatureSearch search;
} Searched;

IslandFormulas island_formulas_new(Mechanism *mechanism) {
    Arena *arena = mechanism->half->arena;
    IslandFormulas formulas = {mechanism, arena_array(arena, sizeof(Searched))};
    EACH (const Member, member, mechanism->updating)
        EACH_LIVE (live, &member->core.parameters)
            if (live->formula->live && live->formula->program->has_features)
                g_array_append_val(formulas.searches,
                                   ((Searched){live, feature_search_new(arena, &live->evaluator)}));
    return formulas;
}

/* A shaft at rest has a speed that is all noise. It would seem to cross a kink at zero in every step, however
 * short. */
static void drop_noise(const Mechanism *mechanism, const Program *program, double *leaves) {
    for (int k = 0; k < program->leaf_count; k++) {
        const Signal *signal = model_signal(mechanism->half->model, program->leaves[k]);
        if (signal->kind == SIGNAL_SPEED && signal->track == mechanism->track &&
            fabs(leaves[k]) < mechanism->tolerance * mechanism->speed_scale[signal->node->index])
            leaves[k] = 0;
    }
}

void island_formulas_take(const IslandFormulas *formulas, int point) {
    EACH_ITEM (const Searched, searched, formulas->searches) {
        feature_search_take(&searched->search, point);
        drop_noise(formulas->mechanism, searched->live->evaluator.program, searched->search.leaves_at[point]);
    }
}

double island_formulas_first_feature(const IslandFormulas *formulas, double step) {
    const Mechanism *mechanism = formulas->mechanism;
    double first = 1;
    EACH_ITEM (const Searched, searched, formulas->searches)
        if (live_is_running(searched->live))
            first = smaller(first, feature_search_run(&searched->search, mechanism->state->time, step,
                                                      mechanism->half->options->reltol));
    return first;
}

double island_formulas_longest_step(const Mechanism *mechanism) {
    double longest = INFINITY;
    EACH (const Member, member, mechanism->updating)
        EACH_LIVE (live, &member->core.parameters)
            if (live_is_running(live) && live->formula->program->has_wave)
                longest = smaller(longest, evaluator_max_step(&live->evaluator));
    return longest;
}

double island_formulas_time_to_jump(const Mechanism *mechanism) {
    double soonest = INFINITY, resolution = JUMP_RESOLUTION * time_resolution(mechanism->state->time);
    EACH (const Member, member, mechanism->guarded)
        EACH_LIVE (live, &member->core.parameters)
            if (live_is_running(live) && live->formula->program->has_time)
                soonest = smaller(soonest, evaluator_time_to_jump(&live->evaluator, resolution));
    return soonest;
}
