#include "circuit/mna/windings.h"

#include "circuit/mna/equations.h"

/* Of an inductance: less leakage than this is rounding. */
static const double NO_LEAKAGE = 1e-12;
/* Windings in parallel share their current by this trace of resistance, in ohms. */
static const double TRACE = 1e-9;

static bool is_perfect(double mutual, double first, double second) {
    return first * second > 0 && mutual * mutual >= (1 - NO_LEAKAGE) * first * second;
}

static bool is_inductance(const Network *network, const Term *term) {
    return term->kind == GYR_TERM_C && !term->rows.minus && !term->columns.minus &&
           network->kind[term->rows.plus] == GYR_CURRENT && network->kind[term->columns.plus] == GYR_CURRENT;
}

/* By current; NaN where its row has a source or a flow, as a machine's has. The caller frees the result. */
static double *find_inductances(const Network *network) {
    double *henries = g_new0(double, (size_t)network->size);
    EACH (const Part, part, network->parts) {
        EACH_TERM (term, part) {
            if (term->kind > GYR_TERM_C)
                henries[term->rows.plus] = henries[term->rows.minus] = NAN;
            else if (is_inductance(network, term) && term->rows.plus == term->columns.plus)
                henries[term->rows.plus] += term->value;
        }
    }
    EACH_ITEM (const Flow, flow, network->flows)
        henries[flow->rows.plus] = henries[flow->rows.minus] = NAN;
    return henries;
}

GArray *windings_find(Arena *arena, const Network *network) {
    GArray *windings = arena_array(arena, sizeof(Winding));
    g_autofree double *henries = find_inductances(network);
    g_autofree gyr_unknown *first_partner = g_new0(gyr_unknown, (size_t)network->size);
    EACH (const Part, part, network->parts) {
        EACH_TERM (term, part) {
            const gyr_unknown own = term->rows.plus, other = term->columns.plus;
            if (is_inductance(network, term) && other < (first_partner[own] ? first_partner[own] : own) &&
                is_perfect(term->value, henries[own], henries[other]))
                first_partner[own] = other;
        }
    }
    for (gyr_unknown k = 1; k < network->size; k++)
        if (first_partner[k] && !first_partner[first_partner[k]])
            g_array_append_val(windings, ((Winding){k, first_partner[k]}));
    return windings;
}

/* Of G, or of C. */
static void subtract_row(const Equations *equations, Entries matrix, int offset, Winding winding,
                         double ratio, double *values) {
    for (const struct Entry *entry = matrix.entries; entry < matrix.entries + matrix.count; entry++) {
        if (entry->row != winding.reference)
            continue;
        double *own = &values[offset + pattern_entry(&equations->pattern, winding.own, entry->column)];
        const double rest = *own - ratio * values[entry->place];
        *own = fabs(rest) <= 2 * NO_LEAKAGE * fabs(*own) ? 0 : rest;
    }
}

void windings_subtract_references(const Equations *equations, double *values) {
    const double *henries = values + equations->c_offset;
    EACH_ITEM (const Winding, winding, equations->windings) {
        const int own = equations->diagonal[winding->own],
                  reference = equations->diagonal[winding->reference];
        const double mutual = henries[pattern_entry(&equations->pattern, winding->own, winding->reference)];
        if (!is_perfect(mutual, henries[own], henries[reference]))
            continue;
        const double ratio = copysign(sqrt(henries[own] / henries[reference]), mutual);
        subtract_row(equations, equations->g, 0, *winding, ratio, values);
        subtract_row(equations, equations->c, equations->c_offset, *winding, ratio, values);
        values[own] += TRACE;
        values[pattern_entry(&equations->pattern, winding->own, winding->reference)] -= ratio * TRACE;
    }
}

double winding_ratio(const Equations *equations, const double *values, Winding winding) {
    const double *henries = values + equations->c_offset,
                 mutual = henries[pattern_entry(&equations->pattern, winding.reference, winding.own)];
    return henries[equations->diagonal[winding.own]] == 0 && mutual != 0
               ? mutual / henries[equations->diagonal[winding.reference]]
               : 0;
}
