report_sources = files(
    'assets.c',
    'chapter.c',
    'charts/chart.c',
    'charts/common.c',
    'charts/machines.c',
    'charts/roofline.c',
    'charts/scale.c',
    'charts/settings.c',
    'charts/sizes.c',
    'charts/variants.c',
    'closing_table.c',
    'compare.c',
    'crossover.c',
    'document.c',
    'docx.c',
    'doubts.c',
    'draft.c',
    'findings.c',
    'fleet.c',
    'fleet_tables.c',
    'html.c',
    'laggards.c',
    'machine_facts.c',
    'markdown.c',
    'openacc.c',
    'point.c',
    'publish.c',
    'ranking.c',
    'roof.c',
    'sections.c',
    'slice.c',
    'slice_tables.c',
    'sources.c',
    'study.c',
    'style.c',
    'table.c',
    'unfinished.c',
    'view_check.c',
    'wording.c',
)

report_assets = files('report.css')
foreach name : ['block_lines', 'block_map', 'error', 'ladder', 'machines', 'roofline', 'save', 'scaling', 'speedup',
                'style', 'throughput', 'time', 'trip']
    report_assets += files('../plots' / name + '.gp')
endforeach
foreach language : ['en', 'ru']
    foreach name : ['doubts', 'method', 'scores', 'task']
        report_assets += files('text' / language / name + '.md')
    endforeach
endforeach

# A machine without a GPU borrows this run's charts.
report_assets += files('../results/reference/h100.csv')

report_sources += custom_target('report_assets', input: report_assets, output: 'report_assets.c',
                                command: [embed, 'report_assets', meson.project_source_root(), '@INPUT@'])

report = declare_dependency(
    link_with: static_library('report', report_sources, dependencies: core),
    dependencies: core)
