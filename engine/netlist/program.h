/* An expression compiled to a flat list, for evaluation during a run. */
#pragma once

#include "netlist/expr.h"

typedef struct {
    Op op;
    int count;
    int index; /* of the leaf, for OP_LEAF; otherwise of the latch, or −1 */
    const int *arg;
    double number;
    const Knots *knots;
} Instruction;

typedef struct {
    const Instruction *code; /* arguments come before their operation, and the result last */
    const int *leaves;       /* the signal that each leaf stands for */
    const int *varying;      /* the instructions that are not numbers, of which a long table has few */
    const int *bends;        /* those that saturate or explode as a signal moves; see evaluator_approach() */
    int count, varying_count, bend_count, leaf_count, latch_count, widest;
    bool has_time, has_wave; /* has_wave: a periodic function of time */
    bool has_features;       /* it can have a kink or a bump where its leaves have none */
} Program;

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be put in parentheses
#define EACH_VARYING(now, k, program)                                                                        \
    for (int k##_nth = 0, k; k##_nth < (program)->varying_count && (k = (program)->varying[k##_nth], true);  \
         k##_nth++)                                                                                          \
        for (const Instruction *now = &(program)->code[k]; now; now = NULL)
// NOLINTEND(bugprone-macro-parentheses)

/* Turns an OP_SIGNAL or an OP_VARIABLE into another tree, in the end one of OP_LEAF. Null is an error. */
typedef const Expr *(*Binder)(void *context, const Expr *signal);

/* Returns null if the binder does, or if bound signals refer to each other without end. */
const Program *program_compile(Arena *arena, const Expr *expr, Binder bind, void *context);

/* The program whose result is that of one instruction. All the instructions after that one must be constants,
 * or sums with one. */
Program program_up_to(const Program *program, int result);

/* By leaf: whether a latch depends on it. The caller frees the result. */
bool *program_find_compared(const Program *program);

/* A program with the memory to run it. The caller fills `leaf` before each run. */
typedef struct {
    const Program *program;
    double *leaf;
    double *latch; /* the piece that each comparison and table is held on; null to hold none */
    double *value, *slope, *carried, *arg, *aim;
} Evaluator;

/* `latches` has room for the program's, or is null. */
Evaluator evaluator_new(Arena *arena, double *latches, const Program *program);

double evaluator_run(const Evaluator *evaluator, double time);

/* Runs without regard to the latches. */
double evaluator_sample(const Evaluator *evaluator, double time);

/* Runs, moving each latch towards the piece that its arguments lie on. Returns whether any moved. */
bool evaluator_relatch(const Evaluator *evaluator, double time);

/* Runs, and latches whatever piece each argument lies on. */
void evaluator_latch_anew(const Evaluator *evaluator, double time);

/* With positive feedback the band of sgn() is an unstable branch, on which the argument lies beyond the end
 * that it has come from. So this moves each sgn() that has left its band to the other side. Returns whether
 * there was one. */
bool evaluator_cross_bands(const Evaluator *evaluator, double time);

/* Two comparisons of one quantity make a limiter, which in a loop would swing from rail to rail for ever if
 * both moved at once. If they are the ones to move, this moves only the one that was passed first. It does
 * not if both together leave the value as it is, as in a latch that reads its own output. */
bool evaluator_leave_rail(const Evaluator *evaluator, double time);

/* These describe the last run. */
/* The slope of the result against each leaf. */
void evaluator_slopes(const Evaluator *evaluator, double *by_leaf);
/* Its slope against time, once evaluator_slopes() has run. */
double evaluator_time_slope(const Evaluator *evaluator);
/* The sum of its terms' sizes, before they cancel. Rounding errors are in proportion to it. */
double evaluator_size_of_terms(const Evaluator *evaluator);
/* For each latch, a value that is negative if it should move. */
void evaluator_margins(const Evaluator *evaluator, double *by_latch);
/* A hash of the pieces that abs, min, max and the tables are on. */
uint64_t evaluator_kinks(const Evaluator *evaluator);
bool evaluator_has_left_a_piece(const Evaluator *evaluator);
/* The least time that a latch could take to move by the passing of time alone, at the present rates. One that
 * is within `resolution` of it counts as moving now. */
double evaluator_time_to_jump(const Evaluator *evaluator, double resolution);
/* The longest step that follows every periodic function of time. */
double evaluator_max_step(const Evaluator *evaluator);
