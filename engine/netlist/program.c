#include "netlist/program.h"

#include "netlist/operation.h"

#include <float.h>
#include <string.h>

/* A parabola through three points of this much phase follows a sine within 1e-4. */
static const double RADIANS_PER_STEP = 0.2;

typedef struct {
    Arena *arena;
    Binder bind;
    void *context;
    GArray *code, *leaves, *bends;
    GHashTable *done; /* Expr to its instruction, plus one */
    GHashTable *seen; /* the bytes that describe an instruction, to the same */
    Program program;
} Compiler;

static bool is_bend(Op op) {
    return op == OP_MIN || op == OP_MAX || op == OP_TABLE || op == OP_TANH || op == OP_ATAN || op == OP_EXP;
}

/* Sums and products of signals are as smooth as the signals are. */
static bool may_have_features(const Expr *expr) {
    switch (expr->op) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_NEGATE:
    case OP_EQUAL:
    case OP_NOT:
    case OP_AND:
    case OP_OR:
    case OP_IF: return false;
    case OP_DIVIDE: return expr_is_live(expr->arg[1]);
    default:
        return expr->count && expr_is_live(expr) && !(operation_has_pieces(expr->op) && expr->op != OP_TABLE);
    }
}

/* Equal for operations that must give equal results, as a vendor's model repeats many. */
static GBytes *describe(const Expr *expr, const int *arg) {
    GByteArray *bytes = g_byte_array_new();
    const double head[] = {expr->op, expr->op == OP_LEAF ? expr->index : expr->number};
    g_byte_array_append(bytes, (const guint8 *)head, sizeof head);
    g_byte_array_append(bytes, (const guint8 *)&expr->knots, sizeof expr->knots);
    g_byte_array_append(bytes, (const guint8 *)arg, (guint)(sizeof *arg * (size_t)expr->count));
    return g_byte_array_free_to_bytes(bytes);
}

static int leaf_of(Compiler *compiler, int signal) {
    for (guint k = 0; k < compiler->leaves->len; k++)
        if (g_array_index(compiler->leaves, int, k) == signal)
            return (int)k;
    g_array_append_val(compiler->leaves, signal);
    return (int)compiler->leaves->len - 1;
}

/* Returns the instruction that holds the result, or −1. */
static int emit(Compiler *compiler, const Expr *expr, int depth) {
    if (!expr || depth > 2 * EXPR_DEEPEST)
        return -1;
    int known = GPOINTER_TO_INT(g_hash_table_lookup(compiler->done, expr));
    if (known)
        return known - 1;
    if (expr->op == OP_SIGNAL || expr->op == OP_VARIABLE)
        return emit(compiler, compiler->bind(compiler->context, expr), depth + 1);

    int *arg = NEW(compiler->arena, int, expr->count);
    for (int k = 0; k < expr->count; k++) {
        arg[k] = emit(compiler, expr->arg[k], depth + 1);
        if (arg[k] < 0)
            return -1;
    }
    g_autoptr(GBytes) description = describe(expr, arg);
    gpointer twin = g_hash_table_lookup(compiler->seen, description);
    if (twin) {
        g_hash_table_insert(compiler->done, (void *)expr, twin);
        return GPOINTER_TO_INT(twin) - 1;
    }
    Program *program = &compiler->program;
    Instruction instruction = {expr->op, expr->count, -1, arg, expr->number, expr->knots};
    if (expr->op == OP_LEAF)
        instruction.index = leaf_of(compiler, expr->index);
    /* A table of a signal only bends. Newton's method follows that, and netlist/features.h finds its knots.
     */
    else if (operation_has_pieces(expr->op) && !(expr->op == OP_TABLE && expr->has_signal))
        instruction.index = program->latch_count++;
    program->widest = MAX(program->widest, expr->count);
    program->has_time |= expr->op == OP_TIME;
    program->has_wave |= operation_is_periodic(expr->op) && expr->has_time;
    if (is_bend(expr->op) && expr->has_signal)
        g_array_append_val(compiler->bends, compiler->code->len);
    program->has_features |= may_have_features(expr);
    g_array_append_val(compiler->code, instruction);
    g_hash_table_insert(compiler->seen, g_bytes_ref(description), GINT_TO_POINTER((int)compiler->code->len));
    g_hash_table_insert(compiler->done, (void *)expr, GINT_TO_POINTER((int)compiler->code->len));
    return (int)compiler->code->len - 1;
}

const Program *program_compile(Arena *arena, const Expr *expr, Binder bind, void *context) {
    g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(Instruction));
    g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) bends = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Compiler compiler = {arena, bind, context, code, leaves, bends, done, seen, {0}};
    if (emit(&compiler, expr, 0) < 0)
        return NULL;
    Program *program = arena_copy(arena, &compiler.program, sizeof *program);
    program->code = arena_copy(arena, code->data, code->len * sizeof(Instruction));
    program->leaves = arena_copy(arena, leaves->data, leaves->len * sizeof(int));
    program->bends = arena_copy(arena, bends->data, bends->len * sizeof(int));
    program->bend_count = (int)bends->len;
    program->count = (int)code->len;
    program->leaf_count = (int)leaves->len;
    int *varying = NEW(arena, int, program->count);
    for (int k = 0; k < program->count; k++)
        if (program->code[k].op != OP_NUMBER)
            varying[program->varying_count++] = k;
    program->varying = varying;
    return program;
}

Program program_up_to(const Program *program, int result) {
    Program part = *program;
    part.count = result + 1;
    while (part.varying_count && part.varying[part.varying_count - 1] > result)
        part.varying_count--;
    return part;
}

bool *program_find_compared(const Program *program) {
    g_autofree bool *is_needed = g_new0(bool, (size_t)program->count);
    bool *is_compared = g_new0(bool, (size_t)program->leaf_count + 1);
    for (int k = program->count - 1; k >= 0; k--) {
        const Instruction *now = &program->code[k];
        if (now->op == OP_LEAF)
            is_compared[now->index] = is_needed[k];
        for (int nth = 0; nth < now->count; nth++)
            is_needed[now->arg[nth]] |= is_needed[k] || now->index >= 0;
    }
    return is_compared;
}

Evaluator evaluator_new(Arena *arena, double *latches, const Program *program) {
    Evaluator evaluator = {
        .program = program,
        .leaf = NEW(arena, double, program->leaf_count),
        .latch = latches,
        .value = NEW(arena, double, program->count),
        .slope = NEW(arena, double, (size_t)program->count *OPERATION_SLOPES),
        .carried = NEW(arena, double, program->count),
        .arg = NEW(arena, double, program->widest),
        .aim = NEW(arena, double, program->leaf_count),
    };
    for (int k = 0; k < program->count; k++)
        evaluator.value[k] = program->code[k].number;
    return evaluator;
}

static const double *gather(const Evaluator *evaluator, const Instruction *instruction) {
    for (int k = 0; k < instruction->count; k++)
        evaluator->arg[k] = evaluator->value[instruction->arg[k]];
    return evaluator->arg;
}

static double *slopes_of(const Evaluator *evaluator, int instruction) {
    return evaluator->slope + (size_t)instruction * OPERATION_SLOPES;
}

static Table table_of(const Evaluator *evaluator, const Instruction *now) {
    return (Table){evaluator->value, now->arg, now->count, now->knots};
}

/* With `moved`, the latch follows the arguments. sgn() moves a piece at a time, so its band is not skipped.
 */
static double apply_on_piece(const Evaluator *evaluator, const Instruction *now, double *held, bool *moved,
                             double *slope) {
    const Table table = table_of(evaluator, now);
    const double *arg = now->op == OP_TABLE ? NULL : gather(evaluator, now);
    double piece = held && !moved ? *held
                   : arg          ? operation_piece(now->op, arg, now->count)
                                  : table_piece(&table, table_arg(&table, 0));
    if (held && moved && piece != *held && !isnan(piece)) {
        *held = piece = now->op == OP_SIGN && piece == -*held ? 0 : piece;
        *moved = true;
    }
    return arg ? operation_apply(now->op, arg, now->count, piece, slope)
               : table_value(&table, (int)piece, table_arg(&table, 0), slope);
}

static double run(const Evaluator *evaluator, double time, double *latch, bool *moved) {
    const Program *program = evaluator->program;
    double *const value = evaluator->value;
    for (int nth = 0; nth < program->varying_count; nth++) {
        const int k = program->varying[nth];
        const Instruction *now = &program->code[k];
        double *slope = slopes_of(evaluator, k);
        if (now->count == 0)
            value[k] = now->op == OP_LEAF ? evaluator->leaf[now->index] : time;
        else if (now->op <= OP_MULTIPLY)
            value[k] = operation_apply_ring(now->op, value[now->arg[0]], value[now->arg[1]], slope);
        else if (!operation_has_pieces(now->op))
            value[k] = operation_apply(now->op, gather(evaluator, now), now->count, 0, slope);
        else
            value[k] = apply_on_piece(evaluator, now, latch && now->index >= 0 ? &latch[now->index] : NULL,
                                      moved, slope);
    }
    return value[program->count - 1];
}

double evaluator_run(const Evaluator *evaluator, double time) {
    return run(evaluator, time, evaluator->latch, NULL);
}

double evaluator_sample(const Evaluator *evaluator, double time) {
    return run(evaluator, time, NULL, NULL);
}

/* Negative for a comparison that is held on the wrong side, by that much. */
static double comparison_margin(const Evaluator *evaluator, const Instruction *now) {
    return now->op == OP_GREATER || now->op == OP_AT_LEAST
               ? operation_margin(now->op, gather(evaluator, now), 2, evaluator->latch[now->index])
               : 0;
}

static bool share_a_quantity(const Program *program, const Instruction *a, const Instruction *b) {
    for (int k = 0; k < 2; k++) {
        Op op = program->code[a->arg[k]].op;
        if (op != OP_NUMBER && op != OP_TIME && (a->arg[k] == b->arg[0] || a->arg[k] == b->arg[1]))
            return true;
    }
    return false;
}

bool evaluator_leave_rail(const Evaluator *evaluator, double time) {
    const Program *program = evaluator->program;
    if (program->latch_count < 2)
        return false;
    const double before = evaluator_run(evaluator, time);
    const Instruction *broken[2];
    int count = 0;
    EACH_VARYING(now, k, program) {
        if (!(comparison_margin(evaluator, now) < 0))
            continue;
        if (count == 2)
            return false;
        broken[count++] = now;
    }
    if (count < 2 || !share_a_quantity(program, broken[0], broken[1]))
        return false;
    const int first =
        broken[comparison_margin(evaluator, broken[1]) < comparison_margin(evaluator, broken[0])]->index;
    if (evaluator_sample(evaluator, time) == before)
        return false;
    evaluator->latch[first] = 1 - evaluator->latch[first];
    return true;
}

bool evaluator_cross_bands(const Evaluator *evaluator, double time) {
    bool moved = false;
    evaluator_run(evaluator, time);
    EACH_VARYING(now, k, evaluator->program) {
        if (now->op != OP_SIGN || now->index < 0 || evaluator->latch[now->index] != 0)
            continue;
        const double piece = operation_piece(OP_SIGN, gather(evaluator, now), now->count);
        evaluator->latch[now->index] -= piece;
        moved |= piece != 0;
    }
    return moved;
}

bool evaluator_relatch(const Evaluator *evaluator, double time) {
    bool moved = false;
    run(evaluator, time, evaluator->latch, &moved);
    return moved;
}

void evaluator_latch_anew(const Evaluator *evaluator, double time) {
    for (int k = 0; k < evaluator->program->latch_count; k++)
        evaluator->latch[k] = NAN;
    evaluator_relatch(evaluator, time);
}

/* Reverse accumulation. A branch with no weight is skipped, since it may hold NaN. */
void evaluator_slopes(const Evaluator *evaluator, double *by_leaf) {
    const Program *program = evaluator->program;
    double *weight = evaluator->carried;
    for (int nth = 0; nth < program->varying_count; nth++)
        weight[program->varying[nth]] = 0;
    memset(by_leaf, 0, sizeof(double) * (size_t)program->leaf_count);
    weight[program->count - 1] = 1;
    for (int nth = program->varying_count - 1; nth >= 0; nth--) {
        const int k = program->varying[nth];
        const Instruction *now = &program->code[k];
        if (weight[k] == 0)
            continue;
        if (now->op == OP_LEAF)
            by_leaf[now->index] += weight[k];
        for (int j = 0; j < MIN(now->count, OPERATION_SLOPES); j++)
            weight[now->arg[j]] += weight[k] * slopes_of(evaluator, k)[j];
    }
}

double evaluator_time_slope(const Evaluator *evaluator) {
    double slope = 0;
    EACH_VARYING(now, k, evaluator->program)
    slope += now->op == OP_TIME ? evaluator->carried[k] : 0;
    return slope;
}

double evaluator_size_of_terms(const Evaluator *evaluator) {
    double size = 0;
    evaluator_slopes(evaluator, evaluator->aim);
    EACH_VARYING(now, k, evaluator->program)
    size += evaluator->carried[k] != 0 ? fabs(evaluator->carried[k] * evaluator->value[k]) : 0;
    return size;
}

static double margin_of(const Evaluator *evaluator, const Instruction *now) {
    double piece = evaluator->latch[now->index];
    if (now->op != OP_TABLE)
        return operation_margin(now->op, gather(evaluator, now), now->count, piece);
    const Table table = table_of(evaluator, now);
    double x = table_arg(&table, 0), distance = fabs(table_distance(&table, (int)piece, x));
    return table_piece(&table, x) == piece ? distance : -fmax(distance, DBL_MIN);
}

void evaluator_margins(const Evaluator *evaluator, double *by_latch) {
    EACH_VARYING(now, k, evaluator->program)
    if (now->count && now->index >= 0)
        by_latch[now->index] = margin_of(evaluator, now);
}

uint64_t evaluator_kinks(const Evaluator *evaluator) {
    uint64_t hash = 0;
    EACH_VARYING(now, k, evaluator->program) {
        uint64_t slope = 0;
        if (now->op == OP_ABS || now->op == OP_MIN || now->op == OP_MAX || now->op == OP_TABLE)
            memcpy(&slope, slopes_of(evaluator, k), sizeof slope);
        hash = hash * 31 + (slope ^ slope >> 32);
    }
    return hash;
}

bool evaluator_has_left_a_piece(const Evaluator *evaluator) {
    EACH_VARYING(now, k, evaluator->program)
    if (now->count && now->index >= 0 && margin_of(evaluator, now) < 0)
        return true;
    return false;
}

static double rate_of(const Evaluator *evaluator, int instruction) {
    return evaluator->program->code[instruction].op == OP_NUMBER ? 0 : evaluator->carried[instruction];
}

/* Forward accumulation of each value's rate against time, for rate_of(). */
static void find_rates(const Evaluator *evaluator) {
    EACH_VARYING(now, k, evaluator->program) {
        double rate = now->op == OP_TIME;
        for (int j = 0; j < MIN(now->count, OPERATION_SLOPES); j++)
            if (rate_of(evaluator, now->arg[j]) != 0)
                rate += rate_of(evaluator, now->arg[j]) * slopes_of(evaluator, k)[j];
        evaluator->carried[k] = rate;
    }
}

double evaluator_max_step(const Evaluator *evaluator) {
    double fastest = 0;
    find_rates(evaluator);
    EACH_VARYING(now, k, evaluator->program)
    if (operation_is_periodic(now->op))
        fastest = fmax(fastest, fabs(rate_of(evaluator, now->arg[0])));
    return fastest > 0 ? RADIANS_PER_STEP / fastest : INFINITY;
}

double evaluator_time_to_jump(const Evaluator *evaluator, double resolution) {
    double soonest = INFINITY;
    find_rates(evaluator);
    EACH_VARYING(now, k, evaluator->program) {
        if (!now->count || now->index < 0)
            continue;
        double rate =
                   rate_of(evaluator, now->arg[0]) - (now->count == 2 ? rate_of(evaluator, now->arg[1]) : 0),
               wait = fabs(margin_of(evaluator, now) / rate);
        soonest = wait > resolution && wait < soonest ? wait : soonest;
    }
    return soonest;
}
