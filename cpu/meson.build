# OpenBLAS is loaded at run time, so the program can use it on another machine even if this one has none.
has_openblas = not get_option('openblas').disabled()
if get_option('openblas').enabled()
    dependency('openblas')
endif

typed_sources = {'f32': [], 'f64': [], 'i32': []}
foreach line : fs.read('variants.def').split('\n')
    if line.startswith('VARIANT(')
        fields = line.replace(')', '').split(', ')
        foreach type : type_sets[fields[3]]
            typed_sources += {type: typed_sources[type] + files(fields[1] / fields[2] + '.c')}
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
endforeach

cpu = declare_dependency(link_with: cpu_libraries, dependencies: [core, openmp])
