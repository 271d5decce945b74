# Plugins that only the tests load.
subdir('fixtures')
subdir('firmware')
subdir('fuzz')

support_sources = files('support/main.c', 'support/support.c')
test_sources = []
subdir('engine')
subdir('plugins')
subdir('sdk')

test_program = {
  'include_directories': [engine_includes, 'support'],
  'dependencies': [engine_dependencies, jansson, check],
  'c_args': ['-DBUILD_FOLDER="@0@"'.format(meson.project_build_root()),
             '-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root())],
  'override_options': ['optimization=0', 'b_lto=false'],
  'build_by_default': false,
}
# The suites call the library as a user does, and take only arenas and numerics from the engine's archive.
suites = executable('suites', support_sources, test_sources, link_with: [libgyrator, engine],
  link_depends: [fixtures, template_plugins, example_program], kwargs: test_program)
modules = executable('modules', support_sources, module_test_sources, link_with: engine, kwargs: test_program)

test('modules', modules, depends: plugins)
test('suites', suites, depends: [gyrator, plugins, part_index], timeout: 600)
test('netlists', gyrator, args: ['test', meson.current_source_dir() / 'netlists'], depends: plugins, timeout: 600)
