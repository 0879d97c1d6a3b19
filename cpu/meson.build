# OpenBLAS is loaded at run time, so the program can use it on another machine even if this one has none.
has_openblas = not get_option('openblas').disabled()
if get_option('openblas').enabled()
    dependency('openblas')
endif

# `omp-tuned` is also compiled for each instruction set, named here by the bytes in its vectors: see vector.h.
instruction_sets = {'16': []}
if host_machine.cpu_family() == 'x86_64'
    instruction_sets += {'32': ['-mavx2', '-mfma'], '64': ['-mavx512f', '-mfma']}
endif

typed_sources = {'f32': [], 'f64': [], 'i32': []}
vector_sources = typed_sources
cpu_type_sets = type_sets + {'F32_ALONE': ['f32']}
foreach line : fs.read('variants.def').split('\n')
    if line.startswith('VARIANT(')
        fields = line.replace(')', '').split(', ')
        source = files(fields[1] / fields[2] + '.c')
        foreach type : cpu_type_sets[fields[3]]
            if fields[2] == 'omp_tuned'
                vector_sources += {type: vector_sources[type] + source}
            else
                typed_sources += {type: typed_sources[type] + source}
            endif
        endforeach
    endif
endforeach

cpu_libraries = [static_library('cpu', 'ceilings/probes.c', 'openblas.c', 'topology.c', dependencies: [core, openmp])]
foreach type, sources : typed_sources
    # ISO C mode turns off fused multiply-add, which a compiler's default mode would use. The ceiling is that of
    # optimised code, whatever the build type.
    arguments = ['-DNUMBER_TYPE=' + type, '-ffp-contract=fast']
    cpu_libraries += [
        static_library('cpu_' + type, sources, c_args: arguments, dependencies: [core, openmp]),
        static_library('cpu_fma_' + type, 'ceilings/fma.c', c_args: arguments + ['-fno-sanitize=all'],
                       dependencies: [core, openmp], override_options: ['optimization=3']),
    ]
    foreach bytes, flags : instruction_sets
        cpu_libraries += static_library('cpu_' + type + '_' + bytes, vector_sources[type], dependencies: [core, openmp],
                                        c_args: arguments + flags + ['-DVECTOR_BYTES=' + bytes])
    endforeach
endforeach

cpu = declare_dependency(link_with: cpu_libraries, dependencies: [core, openmp])
