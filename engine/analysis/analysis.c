#include "analysis/analysis.h"

#include "analysis/ac_sweep.h"
#include "analysis/dc_sweep.h"
#include "analysis/transient.h"

static bool run_at_rest(Run *run) {
    const Analysis *analysis = run->analysis;
    if (run->speaks && run->sim->model->islands->len)
        report_tell(&run->sim->report, GYR_NOTE, analysis->place,
                    ".%s holds the mechanics at their starting positions and speeds",
                    analysis_names[analysis->kind]);
    const Covered *start = run_instant(run);
    if (!start)
        return false;
    if (analysis->kind == ANALYSIS_DC)
        return dc_sweep_run(run);
    measuring_take(run->measuring, start);
    return !run->sampler || sampler_take_point(run->sampler, start, NULL);
}

bool analysis_run(Simulation *sim, const Analysis *analysis, int round) {
    Run *run = run_open(sim, analysis, round);
    bool ok = run && (analysis->kind == ANALYSIS_TRAN
                          ? transient_begin(run) && transient_advance(run, analysis->stop, true)
                      : analysis->kind == ANALYSIS_AC ? ac_sweep_run(run)
                                                      : run_at_rest(run));
    if (ok)
        measuring_finish(run->measuring);
    if (ok && analysis->kind == ANALYSIS_TRAN)
        measuring_warn_of_cut_windows(run->measuring, run->time, &sim->report);
    else if (run && analysis->kind == ANALYSIS_TRAN)
        measuring_break_off(run->measuring, run->time);
    if (run && analysis->kind == ANALYSIS_TRAN && round == 0)
        run_take_shares(run);
    if (ok && analysis->kind == ANALYSIS_TRAN && round == 0) {
        run_check_energy(run);
        bus_check_stability(run->bus);
    }
    run_close(run);
    return ok;
}
