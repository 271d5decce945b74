#include "program/fit/study.h"

#include "program/common/complaint.h"
#include "program/common/survey.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* Each trial runs every case. */
enum { MOST_CASES = 10000 };

static bool is_logarithmic(const Unknown *unknown) {
    return unknown->low > 0 || unknown->high < 0;
}

double unknown_value(const Unknown *unknown, double place) {
    if (place >= 1)
        return unknown->high;
    return is_logarithmic(unknown) ? unknown->low * pow(unknown->high / unknown->low, place)
                                   : unknown->low + place * (unknown->high - unknown->low);
}

double unknown_slope(const Unknown *unknown, double place) {
    return is_logarithmic(unknown) ? unknown_value(unknown, place) * log(unknown->high / unknown->low)
                                   : unknown->high - unknown->low;
}

static double place_of(const Unknown *unknown, double value) {
    value = CLAMP(value, unknown->low, unknown->high);
    return is_logarithmic(unknown) ? log(value / unknown->low) / log(unknown->high / unknown->low)
                                   : (value - unknown->low) / (unknown->high - unknown->low);
}

/* The values have the nine digits that are printed, so the printed ones give the same run. */
gyr_sim *study_open_case(const Study *study, const Case *which, const double *places,
                         const gyr_listener *listener) {
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    for (char **setting = study->settings; setting && *setting; setting++)
        g_ptr_array_add(settings, g_strdup(*setting));
    for (int k = 0; places && k < study->size; k++)
        if (which->takes[k])
            g_ptr_array_add(settings, g_strdup_printf("%s=%.9g", study->unknowns[k].name,
                                                      unknown_value(&study->unknowns[k], places[k])));
    g_ptr_array_add(settings, NULL);
    gyr_sim *sim = gyr_sim_open(
        study->catalogue, &(gyr_sim_options){sizeof(gyr_sim_options), (uint32_t)study->threads, which->path,
                                             NULL, (const char *const *)settings->pdata, listener});
    if (sim && which->run && gyr_sim_select(sim, 1, which->run) != GYR_OK)
        g_clear_pointer(&sim, gyr_sim_close);
    return sim;
}

/* NaN unless the netlist gives it as a plain number. */
static double written_value(gyr_sim *sim, const char *name) {
    const gyr_param_value *param = NULL;
    const gyr_instance *instance = NULL;
    for (size_t k = 0; (param = gyr_sim_param(sim, k)); k++)
        if (strcmp(param->name, name) == 0)
            return param->value;
    const char *dot = strrchr(name, '.');
    g_autofree char *part = g_strndup(name, dot ? (gsize)(dot - name) : 0);
    for (size_t k = 0; dot && (instance = gyr_sim_instance(sim, k)); k++) {
        const int index = strcmp(instance->name, part) == 0 ? instance_param(instance, dot + 1) : -1;
        if (index >= 0)
            return instance->param[index];
    }
    return NAN;
}

static void keep_error(void *error, uint32_t severity, const char *text) {
    if (severity == GYR_ERROR)
        g_string_assign(error, text);
}

/* Only the library knows every name that can be set, so it is asked to set this one alone. Returns its
 * refusal, which must be freed, or null. */
static char *refusal_of(const Study *study, const char *path, int unknown) {
    g_autofree bool *takes = g_new0(bool, (size_t)study->size);
    g_autofree double *places = g_new0(double, (size_t)study->size);
    g_autofree char *refused = g_strdup_printf("cannot set '%s'", study->unknowns[unknown].name);
    g_autoptr(GString) error = g_string_new("");
    takes[unknown] = true;
    places[unknown] = 0.5;
    gyr_sim_close(study_open_case(study, &(Case){path, 0, takes}, places,
                                  &(gyr_listener){sizeof(gyr_listener), error, keep_error}));
    return strstr(error->str, refused) ? g_strdup(error->str) : NULL;
}

/* The name of an unknown that a .step line would set too, or null. */
static const char *stepped_unknown(const Study *study, gyr_sim *sim) {
    const gyr_param_value *stepped = NULL;
    if (!gyr_sim_step_count(sim) || gyr_sim_select(sim, 1, 1) != GYR_OK)
        return NULL;
    for (size_t nth = 0; (stepped = gyr_sim_varied(sim, nth)); nth++)
        for (int k = 0; k < study->size; k++)
            if (g_ascii_strcasecmp(stepped->name, study->unknowns[k].name) == 0)
                return study->unknowns[k].name;
    return NULL;
}

static bool add_cases(Study *study, const char *path, const gyr_listener *listener) {
    gyr_sim *sim = study_open_case(study, &(Case){path}, NULL, listener);
    if (!sim)
        return false;
    g_autofree bool *takes = g_new(bool, (size_t)study->size);
    for (int k = 0; k < study->size; k++) {
        Unknown *unknown = &study->unknowns[k];
        const double value = written_value(sim, unknown->name);
        g_autofree char *refusal = isnan(value) ? refusal_of(study, path, k) : NULL;
        takes[k] = refusal == NULL;
        if (isnan(unknown->start) && !isnan(value))
            unknown->start = place_of(unknown, value);
    }
    const uint64_t steps = gyr_sim_step_count(sim);
    const char *stepped = stepped_unknown(study, sim);
    gyr_sim_close(sim);
    if (stepped)
        return complain("'%s' steps %s, so that cannot be varied; remove the .step line or the --vary", path,
                        stepped);
    if (steps + (uint64_t)study->case_count > MOST_CASES)
        return complain("with the steps of '%s', each trial would pass the limit of %d runs", path,
                        MOST_CASES);
    for (uint64_t run = steps ? 1 : 0; run <= steps; run++) {
        study->cases = g_renew(Case, study->cases, (size_t)study->case_count + 1);
        study->cases[study->case_count++] =
            (Case){path, run, g_memdup2(takes, sizeof(bool) * (size_t)study->size)};
    }
    return true;
}

static bool is_taken(const Study *study, int unknown) {
    for (int k = 0; k < study->case_count; k++)
        if (study->cases[k].takes[unknown])
            return true;
    return false;
}

bool study_open(Study *study, char **paths, const gyr_listener *listener) {
    study->reported = g_get_monotonic_time();
    for (int k = 0; k < study->size; k++)
        study->unknowns[k].start = NAN;
    for (char **path = paths; *path; path++)
        if (!add_cases(study, *path, listener))
            return false;
    for (int k = 0; k < study->size; k++) {
        g_autofree char *refusal = is_taken(study, k) ? NULL : refusal_of(study, paths[0], k);
        if (refusal) {
            listener->message(listener->user, GYR_ERROR, refusal);
            return false;
        }
        if (isnan(study->unknowns[k].start))
            study->unknowns[k].start = 0.5;
    }
    return true;
}

void study_close(Study *study) {
    for (int k = 0; k < study->case_count; k++)
        g_free(study->cases[k].takes);
    for (int k = 0; k < study->size; k++)
        g_free(study->unknowns[k].name);
    g_free(study->cases);
    g_free(study->unknowns);
}

/* A Kronecker sequence, whose steps are the powers of 1/φ, where φ^(size + 1) = φ + 1. */
void study_scout(const Study *study, int nth, double *places) {
    enum { ROOT_PASSES = 60 };
    double root = 2;
    for (int pass = 0; pass < ROOT_PASSES; pass++)
        root = pow(1 + root, 1.0 / (study->size + 1));
    for (int k = 0; k < study->size; k++)
        places[k] = nth ? fmod(0.5 + (nth - 1) * pow(root, -(k + 1)), 1) : study->unknowns[k].start;
}

void study_tell(Study *study, const char *format, ...) {
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const gint64 now = g_get_monotonic_time();
    if (now - study->reported < G_USEC_PER_SEC || !isatty(STDERR_FILENO))
        return;
    study->reported = now;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "fit: after %d runs, %s\n", g_atomic_int_get(&study->runs), text);
}
