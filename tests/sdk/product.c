/* The SDK as a stranger meets it: installed, from a template, from the tutorial, and from a schematic. */
#include "support.h"

#include <string.h>

/* The prefix is moved after the installation, so nothing may rely on it. */
#define INSTALLED                                                                                            \
    "meson install -C '" BUILD_FOLDER "' --quiet --no-rebuild --destdir \"$PWD/staged\"\n"                   \
    "mv \"$(dirname \"$(find staged -name bin)\")\" prefix\n"                                                \
    "export PATH=$PWD/prefix/bin:$PATH PKG_CONFIG_PATH=$(find \"$PWD/prefix\" -name pkgconfig)\n"

TEST(each_template_builds_against_an_installation_and_passes) {
    run_script(
        INSTALLED
        "for kind in electrical machine motor mechanical controller; do\n"
        "  gyrator new a_$kind --kind $kind; cd a_$kind; mkdir build\n"
        "  cc -shared -fPIC -Wall -Werror a_$kind.c -o build/a_$kind.so $(pkg-config --cflags gyrator) -lm\n"
        "  gyrator test --plugins build a_$kind.cir; gyrator check build/a_$kind.so; cd ..\n"
        "done\n"
        "unset PKG_CONFIG_PATH; gyrator new plain; cd plain; meson setup build; ninja -C build\n"
        "gyrator test --plugins build/plain.so plain.cir");
}

TEST(an_installation_finds_its_library_and_has_its_manual) {
    Output output = run_script(
        INSTALLED
        "env -i prefix/bin/gyrator test prefix/share/doc/gyrator/netlists/car/starter.cir\n"
        "env -i prefix/bin/gyrator parts bicycle; gyrator --version\n"
        "ldd prefix/bin/gyrator | grep 'prefix/.*libgyrator'; test -s prefix/share/man/man1/gyrator.1\n"
        "source prefix/share/bash-completion/completions/gyrator\n"
        "COMP_WORDS=(gyrator run --thr); COMP_CWORD=2; _gyrator gyrator; echo ${COMPREPLY[*]}");
    assert_holds(output.out, "1 passed|leanrate0|--threads");
}

TEST(an_installation_has_the_python_package_linked_to_its_engine) {
    run_script(INSTALLED "cd prefix/lib/python3*/*-packages/gyrator\n"
                         "test -s __init__.py; test -s engine/libgyrator.so.0; engine/gyrator --version");
}

TEST(new_refuses_what_would_clash_and_overwrites_nothing) {
    assert_holds(
        run_script("mkdir taken; for name in taken gear tt_motor 2x 'x --kind steam'; do ! gyrator new $name "
                   "|| exit; done; ls")
            .err,
        "File exists|already a part 'gear'|already a part 'tt_motor'|begin with a letter|--kind must be");
}

TEST(the_headers_compile_as_c_plus_plus) {
    run_script("cp '" SOURCE_FOLDER "/sdk/templates/controller.c' own.cpp\n"
               "for header in '" SOURCE_FOLDER
               "'/sdk/gyrator/*.h; do echo \"#include <gyrator/${header##*/}>\"; done >>own.cpp\n"
               "for standard in 17 20; do c++ -std=c++$standard -Wall -Werror -shared -fPIC -I'" SOURCE_FOLDER
               "/sdk' own.cpp -o own.so; done\n"
               "gyrator test --plugins own.so '" SOURCE_FOLDER "/sdk/templates/controller.cir'");
}

/* The C blocks before each netlist of a page are one plugin. Returns how many there are. */
static int try_plugins_of(const char *page) {
    const char *out =
        run_script("awk '/^```/ { if (kind == \"spice\") count++; kind = substr($1, 4); next }\n"
                   "  kind == \"c\" { print >(\"part\" count + 0 \".c\") } kind == \"spice\" { print "
                   ">(\"part\" count + 0 \".cir\") }' '" SOURCE_FOLDER "/docs/%s'\n"
                   "for source in part*.c; do\n"
                   "  name=${source%%.c}; grep -q '^.expect' $name.cir\n"
                   "  cc -shared -fPIC -Wall -Werror -I'" SOURCE_FOLDER "/sdk' $source -o $name.so -lm\n"
                   "  gyrator test --plugins $name.so $name.cir >&2; gyrator check $name.so >&2\n"
                   "done; ls part*.so | wc -l",
                   page)
            .out;
    return (int)g_ascii_strtoll(out, NULL, 10);
}

TEST(the_tutorial_builds_and_does_what_it_says) {
    ck_assert_int_eq(try_plugins_of("plugin-tutorial.md"), 1);
}

TEST(the_examples_build_and_do_what_they_say) {
    ck_assert_int_eq(try_plugins_of("plugin-examples.md"), 5);
    run_script("gyrator run --plugins part2.so part2.cir -o float.html; grep -q '\"shape\": *\"cylinder\"' "
               "float.html");
}

TEST(the_game_loop_replays_from_its_snapshot) {
    const char *out = run_script("game_loop").out;
    /* At 6 V and at 4 V the hook moves at 0.20 and 0.10 m/s. */
    assert_near(g_ascii_strtod(strstr(out, "fresh =") + strlen("fresh ="), NULL), 1.08, 0.05);
    assert_near(g_ascii_strtod(strstr(out, "flat =") + strlen("flat ="), NULL), 1.52, 0.1);
}

TEST(the_example_of_a_part_with_a_spice_letter_makes_that_part) {
    gyr_catalogue *catalogue = gyr_catalogue_open(NULL, NULL);
    const gyr_device *type = NULL;
    int count = 0;
    for (size_t k = 0; (type = gyr_catalogue_device(catalogue, k)); k++) {
        if (!type->spice)
            continue;
        const char *example =
            run_script("gyrator parts %s | sed -n '/^Example/,/^$/s/^  //p'", type->name).out;
        ck_assert_int_eq(*example, *type->spice->letter);
        const char *text = arena_printf(test_arena(), "Example\n%sVpeer p 0 1\n%s", example,
                                        *example == 'K' ? "L1 p q 1\nL2 q 0 1\n" : "");
        gyr_sim *sim =
            gyr_sim_open(catalogue, &(gyr_sim_options){.size = sizeof(gyr_sim_options), .text = text});
        ck_assert_msg(sim && gyr_sim_instance(sim, 0)->device == type, "%s", text);
        gyr_sim_close(sim);
        count++;
    }
    gyr_catalogue_close(catalogue);
    ck_assert_int_gt(count, 25);
}

TEST(a_default_that_the_part_works_out_is_not_shown_as_a_number) {
    run_script("gyrator parts clock_divider | grep -E '^  high +derived '");
}

TEST(the_parts_reference_is_current) {
    run_script("gyrator parts --pages .; for name in parts.md parts; do diff -r $name '" SOURCE_FOLDER
               "/docs/'$name; done");
}

TEST(netlists_as_kicad_and_ltspice_export_them_run_on_the_stubs) {
#define ASKED ".tran 1m 1\n.meas tran w find speed(%s) at=1\n.expect w = 29.69121 +- 0.01%%\n"
    g_autofree char *kicad = g_strdup_printf(
        ".title KiCad schematic\n.include \"symbols/gyrator.lib\"\n" ASKED "V1 Net-_X1-red_ GND DC 6 \n"
        "X1 Net-_X1-red_ GND /out unconnected-_X1-housing-Pad4_ unconnected-_X1-heat-Pad5_ dc_motor R=3.9 "
        "Ke=4.21m GearRatio=48\n"
        "X2 /out unconnected-_X2-housing-Pad2_ shaft J=0.1m\n"
        "X3 Net-_X1-red_ GND /other unconnected-_X3-housing-Pad4_ unconnected-_X3-heat-Pad5_ "
        "tt_motor\n.end\n",
        "/out");
    g_autofree char *ltspice = g_strdup_printf("* C:\\Users\\Public\\motor.asc\r\nV1 N001 0 6\r\nXX1 N001 0 "
                                               "out NC_01 NC_02 dc_motor R=3.9 Ke=4.21m GearRatio=48\r\n"
                                               "X\xc2\xa7X2 out NC_03 shaft J=100\xc2\xb5\r\n" ASKED
                                               ".lib symbols\\gyrator.lib\r\n.backanno\r\n.end\r\n",
                                               "out");
    scratch_file("kicad.cir", kicad, -1);
    scratch_file("ltspice.net", ltspice, -1);
    run_script("gyrator symbols symbols; gyrator test kicad.cir ltspice.net");
    assert_holds(file_text(scratch_file("symbols/dc_motor.asy", NULL, 0)),
                 "SYMATTR Prefix X|PinName housing\nPINATTR SpiceOrder 4");
    const char *library = file_text(scratch_file("symbols/gyrator.kicad_sym", NULL, 0));
    assert_holds(library, "(symbol \"tt_motor\"|\"1=red 2=black 3=out 4=housing 5=heat\"");
    assert_holds(library, "points=\\\"(0 0 0 1 0 0)\\\"");
    assert_holds(file_text(scratch_file("symbols/battery.asy", NULL, 0)), "PinName heat");
    int depth = 0;
    for (bool quoted = false; *library; library++) {
        quoted ^= *library == '"';
        depth += quoted ? 0 : (*library == '(') - (*library == ')');
    }
    ck_assert_int_eq(depth, 0);
}
