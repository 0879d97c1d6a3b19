project('gemmlab', 'c',
        version: '0.2.0',
        meson_version: '>= 0.61',
        default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'])

cc = meson.get_compiler('c')
fs = import('fs')
root = include_directories('.')

add_project_arguments('-D_GNU_SOURCE', language: 'c')
add_project_arguments(cc.get_supported_arguments(
    '-Wshadow', '-Wconversion', '-Wno-sign-conversion', '-Wstrict-prototypes',
    '-Wmissing-prototypes', '-Wformat=2', '-Wno-format-nonliteral', '-Wundef', '-Wvla', '-Wwrite-strings',
    '-Wno-missing-field-initializers'), language: 'c')

system_libraries = [cc.find_library('m'), cc.find_library('dl'), dependency('threads')]
embed = [find_program('tools/embed.py'), '@OUTPUT@']
openmp = dependency('openmp')

# A variant in C is compiled once for each of its types: see core/typed.h.
type_sets = {'FLOATS': ['f32', 'f64'], 'FLOATS_AND_I32': ['f32', 'f64', 'i32']}

# Where an installed program's own files lie, under the prefix.
module_folder = get_option('libdir') / 'gemmlab'

subdir('tools')
subdir('share/po')
subdir('core')
subdir('report')
subdir('sim')
subdir('cpu')
subdir('kernels')
subdir('kernels/openacc')

simulated_name = 'gemmlab-simulated'

# Paths and messages go into C strings.
build_texts = {}
foreach name, text : {
    'source': meson.project_source_root(),
    'cuda_libraries': cuda_libraries,
    'no_cuda_cause': no_cuda_cause,
    'nvcc': cuda.get('nvcc', ''),
    'nvcc_flags': '\t'.join(nvcc_flags),
}
    build_texts += {name: text.replace('\\', '\\\\').replace('"', '\\"')}
endforeach

configure_file(input: 'core/build_facts.h.in', output: 'build_facts.h', configuration: build_texts + {
    'version': meson.project_version(),
    'type': get_option('buildtype'),
    'compiler': cc.get_id() + ' ' + cc.version(),
    'has_cuda': has_cuda.to_int(),
    'toolkit': toolkit,
    'gpu_archs': ' '.join(gpu_archs),
    'has_nvtx': ('nvtx' in cuda).to_int(),
    'has_wgmma': ('wgmma' in cuda).to_int(),
    'has_openblas': has_openblas.to_int(),
    'openacc_flags': ' '.join(openacc_flags),
    'openacc_capability': openacc_capability,
    'openacc_module': openacc_name + '.so',
    'simulated_module': simulated_name + '.so',
    'module_folder': module_folder_from_program,
})

subdir('bench')
gemmlab = executable('gemmlab', cli_sources, dependencies: [acc, bench, report], install: true)

# Made here, so that they lie beside the program.
modules = []
if has_openacc
    modules += shared_module(openacc_name, name_prefix: '', dependencies: openacc_module, install: true,
                             install_dir: module_folder, override_options: openacc_options)
endif
if has_cuda
    # Its functions have cudart's parameters whether they use them or not, and those that nvcc calls have no header.
    cuda_headers = cuda_runtime.partial_dependency(compile_args: true)
    stand_in_runtime = static_library('stand_in_runtime', runtime_sources, dependencies: cuda_headers,
                                      c_args: ['-Wno-unused-parameter', '-Wno-missing-prototypes'])
    simulated_variants = shared_module(simulated_name, cuda_objects, kernel_helpers, name_prefix: '',
                                       link_whole: stand_in_runtime, link_args: '-Wl,-Bsymbolic',
                                       dependencies: [core, cuda_headers], install: true, install_dir: module_folder)
    modules += simulated_variants
endif
alias_target('program', gemmlab, modules)

bench_script = configure_file(input: 'tools/bench.sh.in', output: 'run-bench', configuration: {
    'source': meson.project_source_root().replace('\'', '\'\\\'\''),
    'bench_args': get_option('bench_args').replace('\'', '\'\\\'\''),
})
run_target('bench', command: ['sh', bench_script], depends: [gemmlab, modules])

subdir('share')
subdir('tests')
