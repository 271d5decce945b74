/* The manual's examples are run, and its links followed.
 *
 * A block that opens with ```spice NAME is saved under that name, and one with ```c NAME is appended to it.
 * In a ```console block each line that starts with "$ " is run, and must print the lines after it. A line of
 * three dots stands for the rest of the output. */
#include "support.h"

#include <string.h>

#define NUMBER "-?\\d+(?:\\.\\d+)?(?:e[-+]?\\d+)?"

static GMatchInfo *matches(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match(regex, text, 0, &match);
    return match;
}

/* Two results that each keep the error contract differ by at most 1 %, and by the rounding of the last digit.
 */
static bool is_same_number(const char *shown, const char *printed) {
    const char *point = strchr(shown, '.'), *exponent = strchr(shown, 'e');
    const double wanted = g_ascii_strtod(shown, NULL),
                 places = point ? (double)strcspn(point + 1, "e") : INFINITY,
                 last_digit = pow(10, (exponent ? g_ascii_strtod(exponent + 1, NULL) : 0) - places);
    return fabs(g_ascii_strtod(printed, NULL) - wanted) <= 0.01 * fabs(wanted) + 1.001 * last_digit;
}

/* The pieces are words and numbers in turn. Columns are padded to their numbers, so spaces do not count. */
static char **pieces_of(const char *text) {
    g_autoptr(GRegex) spaces = g_regex_new(" +", 0, 0, NULL);
    g_autofree char *squeezed = g_regex_replace_literal(spaces, text, -1, 0, " ", 0, NULL);
    return g_regex_split_simple("(" NUMBER ")", squeezed, 0, 0);
}

static bool is_same_output(const char *shown, const char *printed) {
    const bool is_cut = g_str_has_suffix(shown, "...\n");
    g_autofree char *start = g_strndup(shown, strlen(shown) - (is_cut ? strlen("...\n") : 0));
    g_auto(GStrv) wanted = pieces_of(start), found = pieces_of(printed);
    size_t k = 0;
    for (; wanted[k] && found[k]; k++) {
        if (is_cut && !wanted[k + 1])
            return g_str_has_prefix(found[k], wanted[k]);
        if (k % 2 ? !is_same_number(wanted[k], found[k]) : strcmp(wanted[k], found[k]) != 0)
            return false;
    }
    return !wanted[k] && !found[k];
}

static int run_console(const char *page, const char *block) {
    g_autoptr(GMatchInfo) match = matches("^\\$ ([^\\n]*)\\n(.*?)(?=^\\$ |\\z)", block);
    int count = 0;
    for (; g_match_info_matches(match); g_match_info_next(match, NULL), count++) {
        g_autofree char *command = g_match_info_fetch(match, 1), *shown = g_match_info_fetch(match, 2);
        const char *printed = run_script("export PKG_CONFIG_PATH=$PWD; { %s || true; } 2>&1", command).out;
        ck_assert_msg(is_same_output(shown, printed), "%s: `%s` prints\n%.1500s", page, command, printed);
    }
    return count;
}

static int run_examples(const char *page) {
    g_autoptr(GMatchInfo) match =
        matches("^```(?:console|(?:spice|c) ([^\\n]+))\\n(.*?)^```", file_text(page));
    int count = 0;
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1), *block = g_match_info_fetch(match, 2);
        if (g_str_has_suffix(name, ".c") && g_file_test(scratch_file(name, NULL, 0), G_FILE_TEST_EXISTS))
            scratch_file(
                name, arena_printf(test_arena(), "%s%s", file_text(scratch_file(name, NULL, 0)), block), -1);
        else if (*name)
            scratch_file(name, block, -1);
        else
            count += run_console(page, block);
    }
    return count;
}

static char **pages(void) {
    return g_strsplit(g_strchomp(run_script("ls '" SOURCE_FOLDER "'/{README,docs/*}.md").out), "\n", 0);
}

TEST(the_comparison_notices_a_wrong_number_or_word) {
    ck_assert(is_same_output("a = 1.25\n...\n", "a  = 1.2512\nb = 2\n"));
    ck_assert(!is_same_output("a = 1.25\n", "a = 1.3\n") && !is_same_output("a = 1.25\n", "b = 1.25\n"));
    ck_assert(!is_same_output("a = 1.25\n", "a = 1.25\nb = 2\n") &&
              !is_same_output("3 passed\n", "4 passed\n"));
}

TEST(every_example_prints_what_its_page_shows) {
    g_auto(GStrv) all = pages();
    int count = 0;
    run_script("ln -s '" SOURCE_FOLDER "/netlists' '" BUILD_FOLDER "/game_loop' .");
    scratch_file("gyrator.pc",
                 "Name: gyrator\nDescription: The checkout\nVersion: 0\nCflags: -I" SOURCE_FOLDER "/sdk\n",
                 -1);
    for (char **page = all; *page; page++)
        count += run_examples(*page);
    ck_assert_int_gt(count, 10);
}

TEST(every_link_leads_to_a_file) {
    g_auto(GStrv) all = pages();
    for (char **page = all; *page; page++) {
        g_autofree char *folder = g_path_get_dirname(*page);
        g_autoptr(GMatchInfo) link = matches("\\]\\(([\\w./-]+\\.(?:md|png|cir))[#)]", file_text(*page));
        for (; g_match_info_matches(link); g_match_info_next(link, NULL)) {
            g_autofree char *target = g_match_info_fetch(link, 1),
                            *path = g_build_filename(folder, target, NULL);
            ck_assert_msg(g_file_test(path, G_FILE_TEST_EXISTS), "%s links to %s", *page, target);
        }
    }
}
