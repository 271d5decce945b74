#include "circuit/mna/unread.h"

static void note_reading(bool *is_read, Pair pair) {
    is_read[pair.plus] = is_read[pair.minus] = true;
}

/* A branch's current enters the balance of its own nodes, and that of its plates. */
static bool is_balance_of(const Branch *branch, const Term *term) {
    return term->kind == GYR_TERM_G && same_pair(term->columns, (Pair){branch->current, GYR_GROUND}) &&
           (same_pair(term->rows, branch->across) ||
            (branch->plates && same_pair(term->rows, (Pair){branch->plates, GYR_GROUND})));
}

static void note_stamps(const Network *network, const Part *part, bool *is_read, bool *is_passed_on) {
    EACH_TERM (term, part) {
        bool reads = term->kind <= GYR_TERM_C;
        for (int k = 0; reads && k < part->branch_count; k++)
            reads = !is_balance_of(ITEM(network->branches, Branch, part->first_branch + k), term);
        if (reads)
            note_reading(term->kind == GYR_TERM_G ? is_passed_on : is_read, term->columns);
    }
    for (const Stamp *stamp = part->stamps; stamp < part->stamps + part->stamp_count; stamp++)
        for (int k = 0; k < stamp->guard_count; k++)
            note_reading(is_read, stamp->guards[k].across);
}

/* Such a part may read any of its own currents, but for those in a semiconductor's series resistances. */
static bool looks_at_the_solution(const Part *part) {
    const gyr_device *device = part->core.device;
    return device->pre_step || device->calculate_current || device->check_failure || device->guards ||
           device->probe || part->energy || part->whole || part->core.instance->type->has_mechanics;
}

static void note_peers(const Network *network, const Part *part, bool *is_read) {
    for (int k = 0; k < part->core.instance->type->param_count; k++) {
        const Part *peer = network_peer_of(network, part, k);
        if (peer)
            is_read[peer->current] = true;
    }
}

static bool has_inductance(const Branch *branch) {
    EACH_TERM (term, branch->part)
        if (term->kind == GYR_TERM_C && term->columns.plus == branch->current)
            return true;
    return false;
}

UnreadCurrents unread_currents_new(const Network *network, Arena *arena) {
    return (UnreadCurrents){arena_array(arena, sizeof(gyr_unknown)), NEW(arena, bool, network->size),
                            arena_array(arena, sizeof(gyr_unknown)), NEW(arena, bool, network->size)};
}

bool unread_currents_find(const UnreadCurrents *self, const Network *network) {
    g_autofree bool *is_read = g_new0(bool, (size_t)network->size),
                    *is_passed_on = g_new0(bool, (size_t)network->size);
    g_autofree const Signal **signal_of = g_new0(const Signal *, (size_t)network->size);
    EACH (const Signal, signal, network->model->signals)
        if (signal->kind == SIGNAL_CURRENT &&
            signal->sum_count + signal->row_count + signal->peer_count == signal->read_count)
            signal_of[network_unknown_of(network, signal)] = signal;
    EACH (const Part, part, network->parts) {
        note_stamps(network, part, is_read, is_passed_on);
        if (looks_at_the_solution(part))
            note_peers(network, part, is_read);
        is_read[part->current] |= !signal_of[part->current];
    }
    EACH_ITEM (const Pair, control, network->controls)
        note_reading(is_read, *control);
    g_array_set_size(self->unread, 0);
    g_array_set_size(self->summed, 0);
    bool reads_one = false;
    EACH_ITEM (const Branch, branch, network->branches) {
        const Signal *signal = signal_of[branch->current];
        const bool is_needed = is_read[branch->current] || (looks_at_the_solution(branch->part) &&
                                                            !part_is_a_semiconductor(branch->part));
        const bool is_summed = signal && signal->sum_count, is_in_rows = signal && signal->row_count;
        self->is_written[branch->current] = !is_needed && !is_summed && is_in_rows;
        self->is_of_a_source[branch->current] = !has_inductance(branch);
        reads_one |= (is_needed || is_passed_on[branch->current]) && self->is_of_a_source[branch->current];
        if (!is_needed && (is_summed || !is_in_rows))
            g_array_append_val(is_summed ? self->summed : self->unread, branch->current);
    }
    return reads_one;
}
