# nvcc is run as a custom command. Meson's own CUDA support adds -G by default, names architectures that new toolkits
# have dropped, and before 1.4 does not rebuild a .cu file when its header changes.

has_cuda = false
toolkit = ''
gpu_archs = []
cuda_libraries = ''
kernels = declare_dependency()

cuda_home = run_command('sh', '-c', 'echo "${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}"', check: true).stdout().strip()
nvcc = find_program('nvcc', cuda_home / 'bin/nvcc', required: get_option('cuda'))
if not nvcc.found()
    message('No CUDA: building the CPU variants only. The GPU variants need the CUDA toolkit, with nvcc on PATH.')
    subdir_done()
endif

survey = run_command(find_program('../tools/cuda_toolkit.py'), nvcc.full_path(), get_option('gpu_archs'), check: false)
if survey.returncode() != 0
    # A toolkit that cannot compile costs only the GPU variants, unless they were asked for.
    if get_option('cuda').enabled() or get_option('gpu_archs') != ['auto']
        error(survey.stderr().strip())
    endif
    warning(survey.stderr().strip() + '\nBuilding the CPU variants only.')
    subdir_done()
endif
found = survey.stdout().split('\n')
has_cuda = true
toolkit = 'CUDA ' + found[0]
cuda_libraries = found[2]
gpu_archs = found[3].split()
message(toolkit + ' for ' + ' '.join(gpu_archs))

cuda_runtime = declare_dependency(
    compile_args: found[1] == '/usr/include' ? [] : ['-isystem', found[1]],
    dependencies: [cc.find_library('cudart_static', dirs: cuda_libraries), cc.find_library('rt'), system_libraries])

# With no exceptions and no guards on statics, the launchers need nothing from the C++ runtime library.
host_flags = '-fPIC,-fno-exceptions,-fno-threadsafe-statics,-Wall,-Wextra,-Wshadow,-Wno-missing-field-initializers'
nvcc_options = [
    '-std=c++17', '-O3', '-lineinfo', '-Wno-deprecated-gpu-targets', '-Xcompiler', host_flags,
    get_option('werror') ? ['-Werror', 'all-warnings', '-Xcompiler', '-Werror'] : [],
    '-I', '@SOURCE_ROOT@', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
]
nvcc_command = [nvcc, found[4].split(), nvcc_options]

cuda_sources = ['common/instruments.cu', 'ceilings/arithmetic.cu', 'ceilings/tensor.cu']
kernel_helpers = files('common/cublas.c', 'common/mixed_product.c')
c_sources = kernel_helpers + files('ceilings/probes.c')
typed_sources = {'f32': [], 'f64': []}
gpu_type_sets = type_sets + {'F32_ALONE': ['f32'], 'F64_ALONE': ['f64'], 'F32_AND_I32': ['f32', 'i32'],
                             'NARROW_FLOATS': ['f16', 'bf16'], 'FLOATS_AND_F16': ['f32', 'f64', 'f16'],
                             'F64_AND_F16': ['f64', 'f16']}
foreach line : fs.read('variants.def').split('\n')
    if line.startswith('VARIANT(')
        fields = line.replace(')', '').split(', ')
        stem = fields[1] / fields[2]
        if fs.exists(stem + '.cu')
            cuda_sources += stem + '.cu'
            continue
        endif
        types = []
        foreach set : fields[3].split(' | ')
            types += gpu_type_sets[set]
        endforeach
        foreach type : types
            own = stem + '_' + type
            if fs.exists(own + '.cu')
                cuda_sources += own + '.cu'
            elif fs.exists(own + '.c')
                c_sources += own + '.c'
            else
                typed_sources += {type: typed_sources.get(type, []) + files(stem + '.c')}
            endif
        endforeach
    endif
endforeach

# Hopper's wgmma is only in the target sm_90a, which runs on the same cards as sm_90.
wgmma_sources = ['ceilings/tensor.cu', 'gemm/split_f32.cu', 'gemm/tensor_f16.cu', 'gemm/tensor_bf16.cu']
wgmma_command = [nvcc, found[4].replace('compute_90,code=sm_90', 'compute_90a,code=sm_90a').split(), nvcc_options]

# CUB's headers need exceptions: see the file itself.
own_options = {'sum/cub.cu': ['-Xcompiler', '-fexceptions']}

cuda_objects = []
foreach source : cuda_sources
    object = source.underscorify() + '.o'
    cuda_objects += custom_target(object, input: source, output: object, depfile: object + '.d',
                                  command: [source in wgmma_sources ? wgmma_command : nvcc_command,
                                            own_options.get(source, [])])
endforeach

kernel_libraries = [
    static_library('kernels', c_sources, cuda_objects, dependencies: [core, cuda_runtime]),
]
foreach type, sources : typed_sources
    kernel_libraries += static_library('kernels_' + type, sources, c_args: '-DNUMBER_TYPE=' + type,
                                       dependencies: [core, cuda_runtime])
endforeach

kernels = declare_dependency(link_with: kernel_libraries, dependencies: [core, cuda_runtime])
