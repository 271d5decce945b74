#include "circuit/mna/transfer.h"

struct Transfer {
    Mna *mna;
    unsigned layout;
    double *matrix; /* by entry of the pattern */
    Lu *lu;         /* its own, since this matrix wants other pivots than the steps' do */
    LuFactors factors;
    double *rhs, *response;
};

Transfer *transfer_new(Mna *mna) {
    Arena *arena = mna->half->arena;
    Transfer *self = NEW(arena, Transfer, 1);
    *self = (Transfer){mna, .rhs = network_new_vector(&mna->network, arena),
                       .response = network_new_vector(&mna->network, arena)};
    return self;
}

bool transfer_factor(Transfer *self, double alpha, FlowIsOpen *is_open, const void *context) {
    Mna *mna = self->mna;
    const Equations *equations = &mna->equations;
    const double *values = mna_configuration(mna)->values;
    if (mna_has_new_layout(mna, &self->layout)) {
        self->matrix = NEW(equations->arena, double, equations->pattern.count + 1);
        self->lu = lu_new(equations->arena, &equations->pattern);
        self->factors = (LuFactors){0};
    }
    equations_assemble(equations, values, alpha, self->matrix);
    EACH_ITEM (const FlowPlace, place, equations->flow_places) {
        const JacobianEntry *entry = &mna->flows.entries[place->entry];
        const Flow *flow = &mna->flows.flow[entry->flow];
        const double conductance =
            is_open && is_open(context, flow) ? mna->half->options->gmin : *entry->conductance;
        self->matrix[place->place] +=
            place->sign * flow->multiplier * (conductance + alpha * *entry->capacitance);
    }
    return lu_factor(self->lu, self->matrix, &self->factors);
}

const double *transfer_respond(Transfer *self, Pair into) {
    clear_vector(&self->mna->network, self->rhs);
    self->rhs[into.plus] += 1;
    self->rhs[into.minus] -= 1;
    lu_solve(&self->factors, self->rhs, self->response);
    return self->response;
}
