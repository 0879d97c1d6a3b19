# The CUDA toolkit. cuda_toolkit.py chooses it, and says what each of its facts means.
cuda = {'cause': 'it was configured with -Dcuda=disabled'}
if get_option('cuda').allowed()
    survey = run_command(find_program('cuda_toolkit.py'), get_option('gpu_archs'), check: false)
    cuda = survey.returncode() == 0 ? {} : {'cause': survey.stderr().strip().split('\n')[-1]}
    foreach line : survey.stdout().strip().split('\n')
        name = line.split('=')[0]
        cuda += {name: ('\n' + line).replace('\n' + name + '=', '')}
    endforeach
endif

has_cuda = 'version' in cuda
toolkit = has_cuda ? 'CUDA ' + cuda['version'] : ''
gpu_archs = cuda.get('archs', '').split()
cuda_libraries = cuda.get('libraries', '')
nvcc_flags = 'flags' in cuda ? cuda['flags'].split('\t') : []
glibc_header = custom_target('glibc_header', input: 'include/bits/mathcalls.h', output: 'glibc_header.c',
                             command: [embed, 'glibc_header', meson.current_source_dir() / 'include', '@INPUT@'])

# A toolkit in .venv would go when the source tree does, so an installed program gets a copy.
if 'bundled' in cuda
    install_subdir(cuda['bundled'], install_dir: module_folder / 'cuda', strip_directory: true)
endif

no_cuda_cause = []
foreach name : ['cause', 'advice']
    no_cuda_cause += name in cuda ? cuda[name] : []
endforeach
no_cuda_cause = '; '.join(no_cuda_cause)

if not has_cuda
    # A toolkit that cannot be used costs only the GPU variants, unless they were asked for.
    said = no_cuda_cause != '' ? no_cuda_cause : 'there is no nvcc on PATH or under CUDA_HOME'
    names_archs = get_option('gpu_archs') != ['auto'] and 'nvcc' in cuda
    assert(not get_option('cuda').enabled() and not names_archs, said)
    message('Building the CPU variants only: ' + said + '.')
    subdir_done()
endif

message('@0@ (@1@) for @2@'.format(toolkit, ' '.join([cuda['nvcc']] + nvcc_flags), ' '.join(gpu_archs)))
if 'warning' in cuda
    warning(cuda['warning'])
endif

cuda_includes = []
foreach folder : cuda['headers'].split('\t')
    cuda_includes += folder == '/usr/include' ? [] : ['-isystem', folder]
endforeach
cuda_runtime = declare_dependency(
    compile_args: cuda_includes,
    link_args: cuda_libraries / 'libcudart_static.a',
    dependencies: [cc.find_library('rt'), system_libraries])

# For tests. The wheels have no libcublas.so.
linked_cublas = declare_dependency(link_args: ['-L' + cuda_libraries, '-l:libcublas.so.' + cuda['version'].split('.')[0]])

# nvcc is run as a custom command. Meson's own CUDA support adds -G by default, names architectures that new toolkits
# have dropped, and before 1.4 does not rebuild a .cu file when its header changes.
nvcc = [cuda['nvcc'], '-I', meson.current_source_dir() / 'include'] + nvcc_flags

# With no exceptions and no guards on statics, the launchers need nothing from the C++ runtime library.
host_flags = '-fPIC,-fno-exceptions,-fno-threadsafe-statics,-Wall,-Wextra,-Wshadow,-Wno-missing-field-initializers'
nvcc_options = [
    '-std=c++17', '-O3', '-lineinfo', '-Wno-deprecated-gpu-targets', '-Xcompiler', host_flags,
    get_option('werror') ? ['-Werror', 'all-warnings', '-Xcompiler', '-Werror'] : [],
    '-I', '@SOURCE_ROOT@', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
]
nvcc_command = [nvcc, cuda['arch_flags'].split('\t'), nvcc_options]
wgmma_command = [nvcc, cuda['wgmma_flags'].split('\t'), nvcc_options]
