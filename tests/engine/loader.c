#include "support.h"

static const char *const deck = "V1 a 0 1\nXF a 0 faulty\n.tran 0.1 1\n";

static void assert_plugin_refused(const char *fixture, gyr_status status, const char *words) {
    const Result *result = run_request((Request){.text = deck, .plugins = fixture_folder(fixture)});
    ck_assert_int_eq(result->status, status);
    assert_says(result, words);
}

TEST(a_broken_plugin_is_named_with_the_real_reason) {
    assert_plugin_refused("old_abi", GYR_BAD_INPUT, "old_abi.so|ABI version 99|rebuild");
    assert_plugin_refused("no_entry", GYR_BAD_INPUT, "no_entry.so|gyr_plugin_entry");
    assert_plugin_refused("missing_symbol", GYR_BAD_INPUT,
                          "missing_symbol.so|a_function_that_nothing_defines");
    assert_plugin_refused("no_size", GYR_BAD_INPUT, "no_size.so|sizeof(gyr_device)");
    assert_plugin_refused("same_name", GYR_BAD_INPUT, "same_name.so|machines.so|dc_motor");
}

TEST(a_file_that_is_no_shared_object_is_named) {
    scratch_file("junk/text.so", "not a library", -1);
    assert_says(run_request((Request){.text = deck, .plugins = scratch_file("junk", NULL, 0)}),
                "text.so|too short");
    assert_says(run_request((Request){.text = deck, .plugins = scratch_file("absent", NULL, 0)}),
                "absent|No such file");
}

TEST(a_mistake_in_a_hook_names_the_part) {
    assert_plugin_refused("wild_stamp", GYR_BAD_INPUT, "deck.cir:3: error: XF|outside stamp_initial");
    assert_plugin_refused("not_a_number", GYR_CANNOT_GO_ON,
                          "deck.cir:3: error: XF|at 0.5|not a finite number");
}

TEST(a_companion_model_winding_agrees_with_dc_motor) {
    static const char *const types[] = {"dc_motor", "companion_motor"}, *const names[] = {"early", "cruise",
                                                                                          "amps", "crest"};
    const Result *results[2];
    for (int k = 0; k < 2; k++) {
        g_autofree char *text = g_strdup_printf(
            "V1 vcc 0 6\nXp g pwm freq=490 duty=0.6\nS1 low 0 g 0 fet\nD1 low vcc fly\n"
            "XM vcc low w %s R=3.9 L=1.5m Ke=4.21m RotorInertia=1e-7\nXw w shaft friction=0.6m\n"
            ".model fet sw(ron=0.05 roff=1meg vt=2.5)\n.model fly d(ron=0.05 roff=1meg vfwd=0.4)\n.tran 2u "
            "0.2 uic\n"
            ".meas tran early find speed(w) at=20m\n.meas tran cruise avg speed(w) from=0.15 to=0.2\n"
            ".meas tran amps avg @xm[current] from=0.15 to=0.2\n.meas tran crest max @xm[current]\n",
            types[k]);
        results[k] = run_request((Request){.text = text, .plugins = fixture_folder("companion_winding")});
    }
    for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
        assert_relative(measured(results[1], names[k]), measured(results[0], names[k]), 0.01);
    ck_assert_uint_ge(gyr_sim_stats(results[1]->sim)->circuit_steps, 100000);
}

/* A copy of the product, whose plugin of controllers is damaged but older than the index. */
#define DAMAGED_COPY                                                                                         \
    "cp -a '" BUILD_FOLDER "'/{gyrator,libgyrator.so.0*[0-9],libgyrator.so.0,library} .\n"                   \
    "mkdir plugins; cp -a '" BUILD_FOLDER "'/plugins/*.so plugins\n"                                         \
    "printf 'pid - control.so\\n' > parts.index\n"                                                           \
    "for file in plugins/*.so; do echo \"a_part_of_${file#*/} - ${file#*/}\"; done >> parts.index\n"         \
    "printf 'voltage_source v sources.so\\nresistor r passives.so\\n' >> parts.index\n"                      \
    "echo damaged > plugins/control.so; touch -d 2001-01-01 plugins/*.so\n"                                  \
    "printf 't\\nV1 a 0 2\\nR1 a 0 1\\n.op\\n' > a.cir\n"

TEST(a_run_loads_only_the_plugins_that_it_needs) {
    assert_holds(run_script(DAMAGED_COPY "./gyrator run a.cir").out, "i(v1) = -2");
}

TEST(a_plugin_that_is_loaded_on_demand_is_named_if_it_is_damaged) {
    assert_holds(run_script(DAMAGED_COPY "echo 'X1 b pid' >> a.cir; ! ./gyrator run a.cir 2>&1").out,
                 "control.so|cannot load this plugin");
}

TEST(a_part_that_is_not_loaded_yet_is_still_suggested) {
    assert_holds(run_script(DAMAGED_COPY "echo 'X1 b pidd' >> a.cir; ! ./gyrator run a.cir 2>&1").out,
                 "did you mean 'pid'");
}

TEST(an_index_that_is_older_than_a_plugin_is_not_used) {
    assert_holds(run_script(DAMAGED_COPY "touch -d 2000-01-01 parts.index; ! ./gyrator run a.cir 2>&1").out,
                 "control.so|cannot load this plugin");
}
