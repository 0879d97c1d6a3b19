kernels = declare_dependency()
if not has_cuda
    subdir_done()
endif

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

# These are compiled for sm_90a in place of sm_90.
wgmma_sources = ['ceilings/tensor.cu', 'gemm/split_f32.cu', 'gemm/tensor_f16.cu', 'gemm/tensor_bf16.cu']

# CUB's headers need exceptions: see the file itself.
own_options = {'sum/cub.cu': ['-Xcompiler', '-fexceptions']}

cuda_objects = []
foreach source : cuda_sources
    if source == 'sum/cub.cu' and 'cub' not in cuda
        source = 'sum/cub_absent.cu'
    endif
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
