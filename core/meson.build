core_sources = files(
    'cards.c', 'ceiling.c', 'command_line.c', 'csv.c', 'encoding.c', 'error.c', 'files.c', 'filters.c', 'list.c',
    'module_path.c', 'number_read.c', 'operation.c', 'process.c', 'reason.c', 'results_read.c', 'results_write.c',
    'row.c', 'row_check.c', 'row_set.c', 'shape.c', 'stats.c', 'string_set.c', 'string_value.c', 'text.c',
    'type_facts.c', 'words.c',
)

foreach line : fs.read('operations.def').split('\n')
    if line.startswith('OPERATION(')
        core_sources += files('operations' / line.split(', ')[1] + '.c')
    endif
endforeach

core = declare_dependency(
    link_with: static_library('core', core_sources, catalogue, include_directories: root),
    include_directories: root,
    dependencies: system_libraries)
