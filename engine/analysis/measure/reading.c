#include "analysis/measure/reading.h"

#include "analysis/measure/phasor.h"
#include "integrate/instant.h"

static bool is_linear(const Program *program) {
    g_autofree bool *varies = g_new0(bool, (size_t)program->count);
    for (int k = 0; k < program->count; k++) {
        const Instruction *now = &program->code[k];
        int varying = 0;
        for (int j = 0; j < now->count; j++)
            varying += varies[now->arg[j]];
        varies[k] = varying || now->op == OP_LEAF || now->op == OP_TIME;
        bool adds = now->op == OP_ADD || now->op == OP_SUBTRACT || now->op == OP_NEGATE;
        if (varying && !adds && !(now->op == OP_MULTIPLY && varying == 1) &&
            !(now->op == OP_DIVIDE && !varies[now->arg[1]]))
            return false;
    }
    return true;
}

Reading *reading_new(Arena *arena, const Program *program, const Constants *constants) {
    if (!program)
        return NULL;
    Reading *reading = NEW(arena, Reading, 1);
    *reading = (Reading){evaluator_new(arena, NEW(arena, double, program->latch_count), program), constants,
                         NEW(arena, Cursor, program->leaf_count), is_linear(program),
                         .phasors = NEW(arena, double complex, program->count + program->leaf_count)};
    if (program->has_features)
        reading->features = feature_search_new(arena, &reading->evaluator);
    for (size_t k = 0; k < G_N_ELEMENTS(reading->margins); k++)
        reading->margins[k] = NEW(arena, double, program->latch_count);
    for (int k = 0; k < program->leaf_count; k++)
        reading->cursors[k].signal = model_signal(constants->model, program->leaves[k]);
    return reading;
}

static void load_constants(Reading *reading) {
    for (int k = 0; k < reading->evaluator.program->leaf_count; k++) {
        const Signal *signal = reading->cursors[k].signal;
        if (signal->track == NO_TRACK)
            reading->evaluator.leaf[k] = signal->kind == SIGNAL_VARIABLE
                                             ? reading->constants->variables[signal->index]
                                             : reading->constants->results[signal->index].value;
    }
}

double reading_constant(Reading *reading) {
    load_constants(reading);
    return evaluator_sample(&reading->evaluator, 0);
}

void reading_open(Reading *reading, const Covered *step) {
    reading->from = step->from;
    reading->to = step->to;
    reading->in_ac = step->imaginary != NULL;
    load_constants(reading);
    for (Cursor *cursor = reading->cursors;
         cursor < reading->cursors + reading->evaluator.program->leaf_count; cursor++) {
        int track = cursor->signal->track;
        cursor->track = track == NO_TRACK ? NULL : covered_track(step, track);
        cursor->track = cursor->track && cursor->track->count ? cursor->track : NULL;
        cursor->imaginary = step->imaginary && cursor->track ? &step->imaginary->tracks[track] : NULL;
        cursor->at = 0;
    }
}

/* A time that only rounding puts past a jump is still that of the jump. */
static bool is_past(double time, double boundary, bool after) {
    return after ? time >= boundary : time > instant_end(boundary);
}

double reading_seek(Reading *reading, double time, bool after) {
    double end = reading->to;
    for (Cursor *cursor = reading->cursors;
         cursor < reading->cursors + reading->evaluator.program->leaf_count; cursor++) {
        const Track *track = cursor->track;
        if (!track)
            continue;
        if (!is_past(time, track_segment(track, cursor->at)->from, after))
            cursor->at = 0;
        while (cursor->at + 1 < track->count && is_past(time, track_segment(track, cursor->at)->to, after))
            cursor->at++;
        if (cursor->at + 1 < track->count)
            end = smaller(end, track_segment(track, cursor->at)->to);
    }
    return end;
}

static double value_on(const Track *track, const Cursor *cursor, double time) {
    const Segment *segment = track_segment(track, cursor->at);
    double at = segment->to > segment->from ? (time - segment->from) / (segment->to - segment->from) : 0;
    return gyr_trace_at(segment->channel[cursor->signal->channel], smaller(at, 1));
}

double complex reading_phasor(Reading *reading, double frequency) {
    const Program *program = reading->evaluator.program;
    double complex *leaves = reading->phasors + program->count;
    for (int k = 0; k < program->leaf_count; k++) {
        const Cursor *cursor = &reading->cursors[k];
        leaves[k] =
            CMPLX(cursor->track ? value_on(cursor->track, cursor, frequency) : reading->evaluator.leaf[k],
                  cursor->imaginary ? value_on(cursor->imaginary, cursor, frequency) : 0);
    }
    return phasor_run(&reading->evaluator, leaves, frequency, reading->phasors);
}

double reading_evaluate(Reading *reading, double time, bool held) {
    if (reading->in_ac)
        return creal(reading_phasor(reading, time));
    for (int k = 0; k < reading->evaluator.program->leaf_count; k++)
        if (reading->cursors[k].track)
            reading->evaluator.leaf[k] = value_on(reading->cursors[k].track, &reading->cursors[k], time);
    return (held ? evaluator_run : evaluator_sample)(&reading->evaluator, time);
}

double reading_at(Reading *reading, double time) {
    reading_seek(reading, time, false);
    return reading_evaluate(reading, time, false);
}

double reading_slope(Reading *reading, double time) {
    double from = reading->from, to = reading_seek(reading, time, false);
    for (const Cursor *cursor = reading->cursors;
         cursor < reading->cursors + reading->evaluator.program->leaf_count; cursor++)
        from = cursor->track ? larger(from, track_segment(cursor->track, cursor->at)->from) : from;
    double reach = 1e-4 * (to - from), before = larger(from, smaller(time, to) - reach),
           after = smaller(to, time + reach);
    return (reading_evaluate(reading, after, false) - reading_evaluate(reading, before, false)) /
           (after - before);
}
