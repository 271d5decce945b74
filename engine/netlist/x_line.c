#include "netlist/x_line.h"

#include "netlist/library.h"

const Block *deck_subcircuit(const Scope *scope, const char *name) {
    for (; scope; scope = scope->caller)
        for (const Block *block = scope->block; block; block = block->outer)
            if (g_hash_table_contains(block->subcircuits, name))
                return g_hash_table_lookup(block->subcircuits, name);
    return NULL;
}

const Block *subcircuit_find(const Scope *scope, const char *lower_name) {
    const Block *block = deck_subcircuit(scope, lower_name);
    if (block && !block->is_stub)
        return block;
    return netlist_part_type(scope->netlist, lower_name)
               ? NULL
               : g_hash_table_lookup(library_subcircuits(scope->netlist), lower_name);
}

/* IsSpice writes a subcircuit's parameters in braces. */
static bool sees_parameters(Scanner scanner) {
    return scan_symbol(&scanner, "{") ? scan_sees_assignment(scanner) || scan_peek(&scanner) == '}'
                                      : scan_sees_assignment(scanner);
}

/* PSpice's `optional: name=node …` are our [name=node]. */
static void scan_optional_pins(Scanner *scanner, GPtrArray *words) {
    for (Scanner ahead = *scanner;; *scanner = ahead) {
        scan_skip(&ahead, ",");
        const char *name = scan_word(&ahead, "=:"),
                   *node = name && scan_symbol(&ahead, "=") ? scan_word(&ahead, ",") : NULL;
        if (!node)
            return;
        g_ptr_array_add(words, arena_printf(scanner->arena, "[%s=%s]", name, node));
    }
}

GPtrArray *subcircuit_scan_pins(Scanner *scanner) {
    GPtrArray *words = g_ptr_array_new();
    for (scan_skip(scanner, ",()"); scan_peek(scanner); scan_skip(scanner, ",()")) {
        if (scan_symbol(scanner, "optional:")) {
            scan_optional_pins(scanner, words);
            continue;
        }
        if (scan_symbol(scanner, "params:") || scan_symbol(scanner, "text:") ||
            scan_symbol(scanner, "param:") || sees_parameters(*scanner))
            break;
        g_ptr_array_add(words, (char *)scan_word(scanner, ",)"));
    }
    return words;
}
