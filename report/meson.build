report_sources = files(
    'closing_table.c',
    'doubts.c',
    'findings.c',
    'fleet.c',
    'point.c',
    'slice.c',
    'slice_tables.c',
    'study.c',
    'style.c',
    'table.c',
    'wording.c',
)

report = declare_dependency(
    link_with: static_library('report', report_sources, dependencies: core),
    dependencies: core)
