report_sources = files(
    'closing_table.c',
    'study.c',
    'table.c',
    'wording.c',
)

report = declare_dependency(
    link_with: static_library('report', report_sources, dependencies: core),
    dependencies: core)
