project('gyrator', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'b_lto=true', 'b_lundef=true'])

cc = meson.get_compiler('c')

# Without contraction, every machine and both thread counts compute the same bits.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', '-fno-math-errno', language: 'c')
add_project_arguments(cc.get_supported_arguments(
  '-Wshadow', '-Wconversion', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wvla', '-Wundef',
  '-Wwrite-strings', '-Wno-format-nonliteral', '-Wno-missing-field-initializers'), language: 'c')

maths = cc.find_library('m')
threads = dependency('threads')
glib = dependency('glib-2.0', version: '>=2.72', include_type: 'system')
jansson = dependency('jansson')
csv = cc.find_library('csv', has_headers: ['csv.h'])
optimisers = [dependency('cminpack', include_type: 'system'), dependency('nlopt')]
expat = dependency('expat')
minizip = dependency('minizip', include_type: 'system')
ltdl = cc.find_library('ltdl', has_headers: ['ltdl.h'])
klu = dependency('KLU', method: 'pkg-config', required: false)
if not klu.found()
  klu = declare_dependency(
    dependencies: cc.find_library('klu', has_headers: ['suitesparse/klu.h']),
    compile_args: '-DKLU_IN_SUITESPARSE_FOLDER')
endif

sdk = declare_dependency(include_directories: include_directories('sdk'), dependencies: maths)
home = get_option('libdir') / 'gyrator'
manual = get_option('datadir') / 'doc/gyrator'
install_subdir('netlists/library', install_dir: home)
install_subdir('docs', install_dir: manual, strip_directory: true)
install_subdir('netlists', install_dir: manual, exclude_directories: 'library')
install_data('LICENSE', install_dir: manual, rename: 'copyright')
install_man('packaging/gyrator.1')
install_data('packaging/gyrator.bash', install_dir: get_option('datadir') / 'bash-completion/completions', rename: 'gyrator')
# In a build tree the standard library and the headers lie beside the engine.
foreach name, folder : {'library': 'netlists/library', 'include': 'sdk'}
  run_command('ln', '-sfn', meson.project_source_root() / folder, meson.project_build_root() / name, check: true)
endforeach

subdir('sdk')
subdir('plugins')
subdir('engine')
subdir('netlists/drives')

# It calls its own functions even where another copy is loaded, as one is in each FMU.
libgyrator = shared_library('gyrator', link_whole: engine, dependencies: engine_dependencies,
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  version: meson.project_version(), install: true)
# Its paths are relative to itself, so that an installation can be moved.
up = []
foreach level : (get_option('libdir') / 'pkgconfig').split('/')
  up += '..'
endforeach
configure_file(input: 'packaging/gyrator.pc.in', output: 'gyrator.pc', install_dir: get_option('libdir') / 'pkgconfig',
  configuration: {'up': '/'.join(up), 'include': get_option('includedir'), 'version': meson.project_version()})
example_program = executable('game_loop', 'sdk/examples/game_loop.c', link_with: libgyrator, dependencies: sdk,
  build_by_default: false)

# Link-time optimisation would part the assembly from the table that names it.
assets = static_library('assets', custom_target(output: 'assets.c', input: templates + page_files + files('LICENSE'),
    command: [files('tools/embed'), '@OUTPUT@', '@INPUT@']),
  include_directories: engine_includes, override_options: 'b_lto=false')
# Meson pads a shorter build path with X's, and the loader would search the current folder's XXX… for each library.
gyrator = executable('gyrator', program_sources, include_directories: engine_includes, link_with: [libgyrator, assets],
  dependencies: [sdk, glib, jansson, minizip, optimisers, dependency('dl')], install: true,
  build_rpath: '$ORIGIN/.' / get_option('libdir'), install_rpath: '$ORIGIN/..' / get_option('libdir'))

# What `gyrator fmu` puts into an FMU as its binary.
fmu_runtime = shared_library('fmu', fmu_runtime_sources, name_prefix: '', include_directories: engine_includes,
  dependencies: [sdk, dependency('dl')], gnu_symbol_visibility: 'hidden', install: true, install_dir: home)

subdir('sdk/python')

microhttpd = dependency('libmicrohttpd', version: '>=0.9.73', required: false)
product = [gyrator, fmu_runtime] + plugins
# Without the index every plugin is loaded at the start.
part_index = []
if meson.can_run_host_binaries() and get_option('b_sanitize') == 'none'
  write_index = executable('write_index', 'plugins/write_index.c', link_with: libgyrator, dependencies: sdk)
  part_index = custom_target(output: 'parts.index', command: [write_index, meson.project_build_root(), '@OUTPUT@'],
    depends: plugins, install: true, install_dir: home)
endif
product += part_index
if microhttpd.found()
  product += shared_library('server', 'engine/program/live/server.c', name_prefix: '', include_directories: engine_includes,
    dependencies: [glib, microhttpd], install: true, install_dir: home)
endif

# Meson's default target builds the tests too.
alias_target('product', product)

check = dependency('check', required: get_option('tests'), include_type: 'system')
if check.found()
  subdir('tests')
endif
