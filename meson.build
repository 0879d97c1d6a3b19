project('gemmlab', 'c',
        version: '0.1.0',
        meson_version: '>= 0.61',
        default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'])

cc = meson.get_compiler('c')
fs = import('fs')
root = include_directories('.')

add_project_arguments('-D_GNU_SOURCE', language: 'c')
add_project_arguments(cc.get_supported_arguments(
    '-Wshadow', '-Wconversion', '-Wno-sign-conversion', '-Wdouble-promotion', '-Wstrict-prototypes',
    '-Wmissing-prototypes', '-Wformat=2', '-Wno-format-nonliteral', '-Wundef', '-Wvla', '-Wwrite-strings',
    '-Wno-missing-field-initializers'), language: 'c')

system_libraries = [cc.find_library('m'), cc.find_library('dl'), dependency('threads')]
embed = [find_program('tools/embed.py'), '@OUTPUT@']

facts = configuration_data({
    'version': meson.project_version(),
    'type': get_option('buildtype'),
    'compiler': cc.get_id() + ' ' + cc.version(),
    'has_cuda': 0, 'toolkit': '', 'gpu_archs': '', 'cuda_libraries': '', 'has_openblas': 0,
})

subdir('text')
subdir('core')
subdir('report')
configure_file(input: 'core/build_facts.h.in', output: 'build_facts.h', configuration: facts)

gemmlab = executable('gemmlab', 'bench/cli/main.c', 'bench/cli/options.c', 'bench/cli/report.c', 'bench/cli/compare.c',
                     dependencies: [core, report], install: true)

subdir('tests')
