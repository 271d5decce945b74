/* For parts whose small-signal terms are not of the form G + jωC, as a delay's and a measured response's are
 * not.
 */
#ifndef GYRATOR_RESPONSE_H
#define GYRATOR_RESPONSE_H

#include <gyrator/plugin.h>

typedef struct gyr_response_terms gyr_response_terms;

struct gyr_response_terms {
    /* As gyr_stamp_gain(), with a complex gain, which adds to what is stamped there. stamp_initial must have
     * stamped a term with the same rows and unknowns, though it may be zero. */
    void (*add)(gyr_response_terms *, gyr_unknown from, gyr_unknown to, gyr_unknown plus, gyr_unknown minus,
                double real, double imaginary);

    /* Makes an unknown from gyr_live_unknown() its formula times this gain. It does nothing for ground. */
    void (*filter)(gyr_response_terms *, gyr_unknown live, double real, double imaginary);
};

/* The part's `extension` hook gives a gyr_response for this id. */
#define GYR_RESPONSE "gyrator.response"

typedef struct gyr_response {
    /* For each frequency of an AC analysis, in Hz. It only reads the part. */
    void (*respond)(const gyr_part *, double frequency, gyr_response_terms *);

    /* Optional: for how long, in s, a change at its input may leave no trace at its output. */
    double (*latency)(const gyr_part *);
} gyr_response;

#define GYR_RESPONSE_HOST "gyrator.response_host"

typedef struct gyr_response_host {
    uint32_t size;
    bool (*impedances)(gyr_part *, double alpha, const gyr_unknown *nodes, int32_t count, double *ohms);
} gyr_response_host;

/* In calculate_current: the impedance matrix of some nodes, in the whole circuit as it is now linearised, at
 * s = alpha. ohms[to·count + from] is the voltage of `to` for each ampere into `from`. It costs a
 * factorization, and returns false if that is singular. */
static inline bool gyr_impedances(gyr_part *part, double alpha, const gyr_unknown *nodes, int32_t count,
                                  double *ohms) {
    return ((const gyr_response_host *)part->host->extension(GYR_RESPONSE_HOST))
        ->impedances(part, alpha, nodes, count, ohms);
}

#endif
