/* What a fit or a tuning varies, and the simulations that it runs at each trial.
 *
 * The optimisers work on places: each unknown's range is mapped onto 0 to 1, by its logarithm if the range
 * lies on one side of zero. A step of one size then means much the same for every unknown. */
#pragma once

#include <glib.h>
#include <gyrator/gyrator.h>

typedef struct {
    char *name; /* of a .param or a PART.PARAM, in lower case */
    double low, high;
    double start; /* a place: that of the netlist's own value, or else the middle */
} Unknown;

double unknown_value(const Unknown *unknown, double place);
/* The derivative of the value against the place. */
double unknown_slope(const Unknown *unknown, double place);

/* One netlist, at one of its steps. */
typedef struct {
    const char *path;
    uint64_t run; /* of its .step lines; zero if it has none */
    bool *takes;  /* by unknown: whether the netlist has it */
} Case;

typedef struct {
    const gyr_catalogue *catalogue;
    char **settings; /* those that do not vary; null, or ends with null */
    Unknown *unknowns;
    int size; /* how many unknowns there are */
    int jobs, threads;
    double timeout; /* s for a run, or zero */
    bool (*is_interrupted)(void);
    Case *cases;
    int case_count;
    int runs;        /* so far; atomic */
    gint64 reported; /* µs: when progress was last shown */
} Study;

/* Opens the netlists, and finds their cases and the unknowns' starts. False after an error message. */
bool study_open(Study *study, char **paths, const gyr_listener *listener);
void study_close(Study *study);

/* A case with the unknowns at these places, ready to run. Null after an error, which the listener gets. */
gyr_sim *study_open_case(const Study *study, const Case *which, const double *places,
                         const gyr_listener *listener);

/* For each start beyond the first, this many points are tried for each unknown, and the best are kept. */
enum { SCOUTS_FOR_AN_UNKNOWN = 8 };

/* Fills `places` with the netlists' own values for `nth` 0, and then with points that spread evenly. */
void study_scout(const Study *study, int nth, double *places);

/* Prints a line of progress on stderr if that is a terminal, at most once a second. Any thread may call it.
 */
void study_tell(Study *study, const char *format, ...) G_GNUC_PRINTF(2, 3);
