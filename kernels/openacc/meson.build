# OpenACC needs flags that weaken a program, so its code is a module of its own. The program holds only the loader.

acc = declare_dependency(link_with: static_library('acc', 'loader.c', dependencies: core))

openacc_name = 'gemmlab-openacc'
module_folder_from_program = run_command(
    find_program('python3'), '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")',
    get_option('prefix') / module_folder, get_option('prefix') / get_option('bindir'), check: true).stdout()

openacc_shared_sources = files('laps.c', 'region.c')
openacc_sources = {'acc': [], 'acc_cublas': []}
foreach line : fs.read('variants.def').split('\n')
    if line.startswith('VARIANT(')
        fields = line.replace(')', '').split(', ')
        openacc_sources += {fields[2]: openacc_sources[fields[2]] + files(fields[1] / fields[2] + '.c')}
    endif
endforeach

# GCC makes PTX for sm_35 unless told otherwise, which CUDA 12 rejects; CUDA 13 rejects all before sm_75. PTX has
# neither the control-flow checks nor the stack canaries that distributions turn on, and GCC's table of offloaded
# functions needs a text relocation.
openacc_capability = 'compute_60' in gpu_archs ? 53 : 75
openacc_compile_flags = ['-fopenacc', '-foffload=nvptx-none',
                         '-foffload-options=nvptx-none=-misa=sm_@0@'.format(openacc_capability),
                         '-fcf-protection=none', '-fno-stack-protector']
openacc_flags = openacc_compile_flags + '-Wl,-z,notext'

openacc = get_option('openacc').require(has_cuda, error_message: 'OpenACC needs a CUDA toolkit that works')
has_openacc = openacc.allowed() and cc.links(files('offloads.c'), args: openacc_flags + ['-shared', '-fPIC'],
                                             name: 'OpenACC with nvptx offloading')
if not has_openacc
    advice = 'OpenACC needs GCC 12 or later with nvptx offloading: install gcc-offload-nvptx, and build afresh.'
    assert(not openacc.enabled(), advice)
    if openacc.allowed()
        message('Leaving out acc and acc-cublas. ' + advice)
    endif
    openacc_flags = []
    subdir_done()
endif

# Nothing that instruments code can follow it to the GPU.
openacc_options = ['optimization=3', 'b_sanitize=none', 'b_coverage=false', 'b_lto=false']
openacc_arguments = openacc_compile_flags + ['-ffp-contract=fast', '-fno-sanitize=all']

openacc_libraries = [static_library('acc_module', 'module.c', openacc_shared_sources, c_args: openacc_arguments,
                                    dependencies: kernels, override_options: openacc_options)]
foreach type : type_sets['FLOATS']
    openacc_libraries += static_library('acc_' + type, openacc_sources['acc'], openacc_sources['acc_cublas'],
                                        c_args: openacc_arguments + ['-DNUMBER_TYPE=' + type],
                                        dependencies: kernels, override_options: openacc_options)
endforeach

openacc_module = declare_dependency(link_whole: openacc_libraries, link_args: openacc_flags, dependencies: kernels)
