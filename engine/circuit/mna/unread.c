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

static void note_stamps(const Network *network, const Part *part, bool *is_read) {
    EACH_TERM (term, part) {
        bool reads = term->kind <= GYR_TERM_C;
        for (int k = 0; reads && k < part->branch_count; k++)
            reads = !is_balance_of(ITEM(network->branches, Branch, part->first_branch + k), term);
        if (reads)
            note_reading(is_read, term->columns);
    }
    for (const Stamp *stamp = part->stamps; stamp < part->stamps + part->stamp_count; stamp++)
        for (int k = 0; k < stamp->guard_count; k++)
            note_reading(is_read, stamp->guards[k].across);
}

/* Such a part may read any of its own currents. */
static bool looks_at_the_solution(const Part *part) {
    const gyr_device *device = part->core.device;
    return device->pre_step || device->calculate_current || device->check_failure || device->guards ||
           device->probe || part->energy || part->whole;
}

static bool has_inductance(const Branch *branch) {
    EACH_TERM (term, branch->part)
        if (term->kind == GYR_TERM_C && term->columns.plus == branch->current)
            return true;
    return false;
}

bool unread_currents_list(const Network *network, GArray *unread, GArray *summed) {
    g_autofree bool *is_read = g_new0(bool, (size_t)network->size),
                    *is_summed = g_new0(bool, (size_t)network->size);
    EACH (const Signal, signal, network->model->logged[CIRCUIT_TRACK])
        if (signal->kind == SIGNAL_CURRENT)
            is_summed[network_unknown_of(network, signal)] = signal->sum_count == signal->read_count;
    EACH (const Part, part, network->parts) {
        note_stamps(network, part, is_read);
        is_read[part->current] |= !is_summed[part->current];
    }
    EACH_ITEM (const Pair, control, network->controls)
        note_reading(is_read, *control);
    g_array_set_size(unread, 0);
    g_array_set_size(summed, 0);
    bool reads_one = false;
    EACH_ITEM (const Branch, branch, network->branches) {
        if (!is_read[branch->current] && !looks_at_the_solution(branch->part))
            g_array_append_val(is_summed[branch->current] ? summed : unread, branch->current);
        else
            reads_one |= !has_inductance(branch);
    }
    return reads_one;
}
