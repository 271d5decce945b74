#include "support.h"

TEST(a_sampled_pid_holds_its_output_and_does_not_wind_up) {
    const Result *result = run_deck("Xp u pid error={time<1 ? 1 : -1} kp=0.5 ki=10 min=-2 max=2 rate=100\n"
                                    ".tran 1m 2\n.meas tran flat pp v(u) from=0.0201 to=0.0299\n"
                                    ".meas tran top max v(u)\n.meas tran after find v(u) at=1.005\n");
    assert_near(measured(result, "flat"), 0, 1e-12);
    assert_near(measured(result, "top"), 2, 1e-9);
    assert_near(measured(result, "after"), 1, 0.11);
}

TEST(a_continuous_pid_closes_a_loop_of_the_first_order) {
    const Result *result =
        run_deck("Xp u pid error={1-v(y)} kp=2 ki=20\nR1 u y 1\nC1 y 0 0.1\n.tran 1m 0.1 uic\n"
                 ".meas tran y find v(y) at=0.05\n");
    assert_relative(measured(result, "y"), 1 - exp(-1), 1e-3);
}

TEST(filters_have_their_gains_at_the_corner) {
    const struct {
        const char *options;
        double gain;
    } cases[] = {{"", G_SQRT2 / 2},
                 {"kind=highpass", G_SQRT2 / 2},
                 {"order=2 Q=3", 3},
                 {"kind=bandpass gain=2", 2},
                 {"kind=notch", 0}};
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
        assert_near(measured(run_deck("V1 a 0 ac 1\nXf b filter in={v(a)} freq=50 %s\n.ac lin 3 49 51\n"
                                      ".meas ac g find mag(v(b)) at=50\n",
                                      cases[k].options),
                             "g"),
                    cases[k].gain, 1e-6);
}

TEST(a_delay_moves_curves_and_jumps_in_time) {
    const Result *result =
        run_deck("B1 a 0 V={sin(20*time)+(time>0.3)}\nXd b delay in={v(a)} time=0.25\n.tran 1m 1\n"
                 ".meas tran y find v(b) at=0.9\n.meas tran before find v(b) at=0.549999\n"
                 ".meas tran after find v(b) at=0.550001\n");
    assert_near(measured(result, "y"), sin(13) + 1, 1e-3);
    assert_near(measured(result, "after") - measured(result, "before"), 1, 1e-3);
}

/* The run is ten million delays long, and the part is reset within it. */
TEST(a_short_delay_takes_long_steps_between_edges) {
    const Result *result =
        run_deck("B1 a 0 V={sin(2*time)+3*(time>0.6)}\nXd b delay in={v(a)} time=100n\n.at 0.3 reset Xd\n"
                 ".tran 1m 1\n.meas tran y find v(b) at=0.5\n.meas tran edge when v(b)=2\n");
    assert_near(measured(result, "y"), sin(1), 1e-3);
    assert_near(measured(result, "edge"), 0.6 + 100e-9, 1e-10);
    ck_assert_uint_lt(gyr_sim_stats(result->sim)->circuit_steps, 2000);
}

/* y′ = k·(1 − y(t − τ)) is unstable from k·τ = π/2, and then oscillates with a period near 4·τ. The limit on
 * the rate bounds it, and makes that period exact. */
TEST(a_loop_that_a_short_delay_makes_unstable_oscillates) {
    const Result *result =
        run_deck("B1 0 y I={limit(time*2k*(1+time-v(d)),-1,1)}\nC1 y 0 1u ic=1\n"
                 "Xd d delay in={v(y)} time=1u out0=1\n.tran 20u 1.5m uic\n"
                 ".meas tran period trig v(y) val=1 td=1.4m rise=1 targ v(y) val=1 td=1.4m rise=2\n");
    assert_relative(measured(result, "period"), 4e-6, 5e-3);
}

TEST(a_small_pulse_is_delayed_whole_on_an_offset_and_after_a_large_one) {
    const Result *result =
        run_deck("V1 a b pulse(400 406 1u 10n 10n 1u)\nV2 b 0 pulse(0 4m 20u 5n 5n 10n)\n"
                 "Xd d delay in={v(a)} time=20n\n.tran 1u 50u\n.meas tran height pp v(d) from=10u\n");
    assert_relative(measured(result, "height"), 4e-3, 2e-3);
}

TEST(a_latch_remembers_and_a_debounce_waits) {
    const Result *result =
        run_deck("V1 a 0 pwl(0 0 1 1 2 0 3 1 6 1 7 0)\nXl q latch set={v(a)>0.9} reset={time>8}\n"
                 "Xd d debounce in={v(a)>0.5} rise=1.5 fall=0.25\n.tran 0.1 9\n.meas tran set event xl set\n"
                 ".meas tran clear event xl clear\n.meas tran up when v(d)=2.5 rise=1\n"
                 ".meas tran down when v(d)=2.5 fall=1\n");
    assert_near(measured(result, "set"), 0.9, 1e-5);
    assert_near(measured(result, "clear"), 8, 1e-5);
    assert_near(measured(result, "up"), 4, 1e-5);
    assert_near(measured(result, "down"), 6.75, 1e-5);
}

TEST(a_move_takes_the_time_of_its_trapezoid_and_comes_back) {
    const Result *result =
        run_deck("Xm step dir move to=1000 speed=2k accel=10k\n.at 1 set xm.to=900\n.tran 1m 2\n"
                 ".meas tran there event xm arrive\n.meas tran back event xm arrive 2\n"
                 ".meas tran count find @xm[count] at=2\n.meas tran area integ v(step)\n");
    assert_near(measured(result, "there"), 0.7, 1e-9);
    assert_near(measured(result, "back"), 1.2, 5e-6);
    assert_near(measured(result, "count"), 900, 1e-9);
    assert_relative(measured(result, "area"), 1100 * 5 * 2e-6, 1e-6);
}

TEST(a_current_loop_follows_with_the_lag_of_its_bandwidth) {
    const Result *result = run_deck(
        "V1 p 0 48\nXf da db dc foc motor=XM bandwidth=100 iq={2*(time>0.05)} ia={i(XM)} ib={i(Vb)}\n"
        "+ angle={@xm[angle]} speed=100 vdc=48\nVb b mb 0\nXs w speed_source speed=100\n"
        "Xi p 0 a b c inverter Ron=1u da={v(da)} db={v(db)} dc={v(dc)} averaged=1 load=XM\n"
        "XM a mb c w pmsm R=0.2 L=0.4m Flux=0.02 PolePairs=4\n.tran 1m 0.06 uic\n"
        ".meas tran iq find @xm[iq] at={0.05+1/(200*pi)}\n.meas tran id find @xm[id] at=0.06\n");
    assert_relative(measured(result, "iq"), 2 * (1 - exp(-1)), 5e-3);
    assert_near(measured(result, "id"), 0, 0.01);
}
