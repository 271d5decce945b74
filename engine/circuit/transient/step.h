/* The stages of a step that all steppers share. A stepper plans an attempt, solves it and estimates its
 * error. It then has it accepted and committed, or rejected, here. */
#pragma once

#include "circuit/newton/rounding.h"
#include "circuit/transient/formulas.h"
#include "circuit/transient/guards.h"
#include "circuit/transient/reinitialisation.h"
#include "circuit/transient/ringing.h"
#include "circuit/transient/stability.h"
#include "integrate/step_control.h"

/* Kinds of switching event are told apart by a hash of this many values. Two that collide only guide each
 * other badly. */
enum { EVENT_KINDS = 512 };

typedef struct {
    StepControl control;
    double usual_step;    /* the longest of the recent steps */
    double last_step;     /* zero after a re-initialisation */
    double next_crossing; /* when the last step would have crossed a second guard, had it not been cut at the
                             first */
    unsigned steps_in_a_row; /* since a re-initialisation */
    int failures;            /* attempts with no solution, since the solution last moved or a step was long */
    double last_error;       /* of the last step */
    double feature;          /* when the last one that was met lies, which a later step may reach */
    double feature_step;     /* that met it, and to a share of which it is located */
    double stall_step;       /* with which it went on when the step last shrank to nothing */
    double stall_time;       /* when that was */
    bool stall_is_in_a_source; /* its cause was the error of a source's current */
    double noisy_step; /* the longest in which rounding has passed the tolerance of a voltage, as between two
                          chokes */
    Zeno zeno;
    DampingMemory memory[EVENT_KINDS + 1]; /* by kind, and last for a jump of rates alone */
    uint64_t signs;                        /* of the last step's matrix; see solver_signs() */
    double missed_step;        /* the length of the last attempt, if it was rejected for a finite error */
    uint64_t missed_signs;     /* of its matrix */
    bool crossing_is_foreseen; /* see DampingRequest */
    bool first_step_was_cut;   /* the last step followed an event, and ended at a guard */
    uint64_t last_modes;       /* during the last step */
} StepState;

typedef struct {
    Mna *mna;
    const Hooks *hooks;
    StepState *state;
    Integrator integrator;
    Tolerances tolerances;
    Rounding rounding;
    Stability stability;
    Ringing ringing;
    GuardSearch guards;
    Commit commit;
    Reinitialiser reinitialiser;
    Formulas formulas;
    double *last_start, *last_middle; /* state: the solutions in the last step; null in a linear circuit */
    bool warned_of_zeno;
} Stepping;

/* An attempt may reach past its end, and is then cut there. */
typedef struct {
    Attempt attempt;
    double share; /* of its length, that lies before its end */
    gyr_unknown worst;
    uint64_t signs;
    bool is_weighed; /* one that has no solution never is */
    bool is_corrected;
    bool is_noisy; /* rounding alone passes the tolerance of `worst` */
} Trial;

Stepping *stepping_new(Solver *solver);

/* The longest step that the analysis allows, whatever the circuit does. */
double step_limit(const Stepping *stepping);

/* The same, and no longer than follows every curved waveform. */
double step_longest(const Stepping *stepping);

static inline Trial step_plan(const Stepping *stepping, double wanted, double end, bool is_retry) {
    const double length = step_rounded(end - stepping->mna->state->time);
    integrands_loosen(&stepping->tolerances.integrands, length, stepping->tolerances.tolerance);
    return (Trial){{wanted, end, length, INFINITY, is_retry}, 1};
}

/* Solves both stages of an attempt. Newton's method starts from an extrapolation of the last step. */
bool step_solve(Stepping *stepping, const Trial *trial, const Accuracy *accuracy);

/* Whether an expression has a kink or a bump within a solved attempt. If so, `limit` is moved there, for a
 * new one. */
bool step_meets_a_feature(const Stepping *stepping, const Trial *trial, double *limit);

/* After each step. If it has ended at such a feature, the rates may jump there. */
void step_note_feature(Stepping *stepping, const Attempt *attempt);

/* Sets the attempt's error from an estimate of it by unknown. It is infinite if the step leaps over a fold.
 */
void step_weigh(const Stepping *stepping, Trial *trial, const double *error);

/* In tolerances. A larger error means that the step met a kink, since the control would not miss by so much
 * on a smooth solution. */
#define SIGN_OF_A_KINK 4.0

/* `last_error` is that of the attempt that was last rejected, or infinity. A small error that a shorter step
 * does not lessen lies in the start, and this step damps it. */
static inline bool step_may_be_accepted(const Attempt *attempt, double last_error) {
    static const double NO_GAIN = 0.85;
    return attempt->error <= 1 || (attempt->error < SIGN_OF_A_KINK && attempt->error > NO_GAIN * last_error);
}

/* Whether an attempt whose error is small enough must be taken again, since a guard ends it almost at once.
 * If so, the step is shortened. */
bool step_overreaches(const Stepping *stepping, const Trial *trial);

/* Removes the estimated error from an attempt, unless that has been done. */
void step_correct(Stepping *stepping, Trial *trial);

/* Sets the next length from an attempt whose error is small enough, and removes that error. */
void step_accept(Stepping *stepping, Trial *trial);

/* Cuts the step at the first guard that it crosses, and makes its end the state. Returns false after an
 * error. */
bool step_commit(Stepping *stepping, const Trial *trial);

/* Shortens the step. Returns whether to try again; if not, there is an error or a re-initialisation is due.
 */
bool step_reject(Stepping *stepping, const Trial *trial);

/* Takes the next of the steps that damp a ringing. Returns false after an error. */
bool step_damp_ringing(Stepping *stepping, double limit);

/* The kind of the pending switching event, or −1. */
int step_event_kind(const Stepping *stepping);

/* The step that damping steps are a share of. */
double step_usual(const Stepping *stepping);

/* Returns false after an error. */
bool step_reinitialise(Stepping *stepping, double limit, bool may_adapt);
