#include "program/sweep/sweep_summary.h"

#include "program/common/complaint.h"
#include "program/sweep/sweep_page.h"

#include <errno.h>
#include <inttypes.h>

static void print_yield(const Tally *tally) {
    const double share = (double)tally->passed / (double)tally->runs;
    const Interval interval = share_interval((double)tally->passed, (double)tally->runs);
    printf("%" PRIu64 " runs: %" PRIu64 " passed, %" PRIu64 " failed an .expect, %" PRIu64
           " did not finish\n",
           tally->runs, tally->passed, tally->failed, tally->runs - tally->passed - tally->failed);
    if (!tally->is_judged)
        puts("There is no yield, since the netlist has no .expect line.");
    else if (tally->is_random)
        printf("yield = %.4g %% (%.4g to %.4g %% at 95 %% confidence)\n", 100 * share, 100 * interval.low,
               100 * interval.high);
    else
        printf("yield = %.4g %% of the steps\n", 100 * share);
}

static void print_spread(const Tally *tally, const Spread *spread) {
    printf("%-16s ", spread->name);
    if (spread->moments.count == 0) {
        puts("never measured");
        return;
    }
    printf("%12.6g %12.4g %12.6g %12.6g ", spread->moments.mean[0], moments_deviation(&spread->moments),
           spread->least, spread->most);
    for (const Effect *cause = spread->causes; cause < spread->causes + spread->cause_count; cause++) {
        printf(" %s ", tally_varied_name(tally, cause->varied));
        if (cause->turns)
            fputs("(not monotonic)", stdout);
        else
            printf("(%+.2f)", cause->correlation);
    }
    puts(spread->cause_count || spread->least == spread->most ? "" : " nothing that these runs can show");
    if (spread->moments.count < (double)tally->runs)
        printf("%-16s only of the %.0f runs in which it could be measured\n", "", spread->moments.count);
}

static void print_worst(const Tally *tally) {
    if (tally->worst_count == 0)
        return;
    puts("\nworst runs");
    for (const Worst *worst = tally->worst; worst < tally->worst + tally->worst_count; worst++) {
        g_autofree char *values = tally_values_of(tally, worst);
        printf("  run %-8" PRIu64 " margin %-10.3g %s\n", worst->run, worst->margin,
               *worst->reason ? worst->reason : "passed");
        if (*values)
            printf("      %s\n", values);
    }
    g_autofree char *command = tally_command_for(tally, tally->worst);
    printf("to see the worst: %s\n", command);
}

gyr_status sweep_summarise(const char *folder, const json_t *plan) {
    g_autofree char *path = g_build_filename(folder, "results.csv", NULL);
    FILE *file = fopen(path, "r");
    if (!file) {
        complain("cannot read '%s': %s", path, g_strerror(errno));
        return GYR_CANNOT_GO_ON;
    }
    Tally tally = tally_read(file, plan);
    fclose(file);
    print_yield(&tally);
    if (tally.measured)
        printf("\n%-16s %12s %12s %12s %12s  %s\n", "measurement", "mean", "deviation", "least", "most",
               "follows (correlation)");
    for (size_t k = 0; k < tally.measured; k++)
        print_spread(&tally, &tally.spreads[k]);
    print_worst(&tally);
    const bool written = sweep_page_write(&tally, folder), all_passed = tally.passed == tally.runs;
    tally_clear(&tally);
    return !written ? GYR_CANNOT_GO_ON : all_passed ? GYR_OK : GYR_EXPECTATION_FAILED;
}
