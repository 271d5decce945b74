#include "program/sweep/screening.h"

#include <glib.h>
#include <stdlib.h>

enum { GROUPS = 8 };

typedef struct {
    size_t varied;
    double squares; /* of the measurement, that the value explains */
} Score;

/* By a straight line, or by the means in equal parts of the value's range, less what each finds by chance. */
static double squares_explained(const Runs *runs, const double *varied, double variance) {
    double least = varied[0], most = varied[0], mean = 0;
    for (size_t run = 0; run < runs->count; run++) {
        least = MIN(least, varied[run]);
        most = MAX(most, varied[run]);
        mean += varied[run];
    }
    if (least == most)
        return -G_MAXDOUBLE;
    mean /= (double)runs->count;
    const double scale = GROUPS / (most - least);
    double counts[GROUPS] = {0}, sums[GROUPS] = {0}, product = 0, square = 0, between = variance;
    for (size_t run = 0; run < runs->count; run++) {
        const int group = MIN((int)(scale * (varied[run] - least)), GROUPS - 1);
        counts[group]++;
        sums[group] += runs->measured[run];
        product += (varied[run] - mean) * runs->measured[run];
        square += (varied[run] - mean) * (varied[run] - mean);
    }
    for (int group = 0; group < GROUPS; group++)
        between += counts[group] > 0 ? sums[group] * sums[group] / counts[group] - variance : 0;
    return MAX(product * product / square - variance, between);
}

static int compare_scores(const void *a, const void *b) {
    const Score *first = a, *second = b;
    if (first->squares != second->squares)
        return first->squares > second->squares ? -1 : 1;
    return first->varied < second->varied ? -1 : 1;
}

size_t screen_values(const Runs *runs, size_t *chosen, size_t room) {
    g_autofree Score *scores = g_new0(Score, runs->varied_count + 1);
    double variance = 0;
    for (size_t run = 0; run < runs->count; run++)
        variance += runs->measured[run] * runs->measured[run] / (double)runs->count;
    for (size_t k = 0; k < runs->varied_count; k++)
        scores[k] = (Score){k, squares_explained(runs, &runs->varied[k * runs->count], variance)};
    qsort(scores, runs->varied_count, sizeof *scores, compare_scores);
    const size_t count = MIN(runs->varied_count, room);
    for (size_t k = 0; k < count; k++)
        chosen[k] = scores[k].varied;
    return count;
}
