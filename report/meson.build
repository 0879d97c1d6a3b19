report_sources = files(
    'charts/chart.c', 'charts/common.c', 'charts/machines.c', 'charts/roofline.c', 'charts/scale.c',
    'charts/settings.c', 'charts/sizes.c', 'charts/variants.c', 'closing_table.c', 'compare.c', 'model/crossover.c',
    'model/fleet.c', 'model/point.c', 'model/ranking.c', 'model/roofline_bound.c', 'model/slice.c', 'model/sources.c',
    'model/style.c', 'model/unfinished.c', 'model/view_check.c', 'model/wording.c', 'output/assets.c',
    'output/document.c', 'output/docx.c', 'output/html.c', 'output/markdown.c', 'output/publish.c', 'output/staging.c',
    'output/table.c', 'sections/chapter.c', 'sections/findings.c', 'sections/fleet_tables.c',
    'sections/machine_facts.c', 'sections/openacc.c', 'sections/outliers.c', 'sections/sections.c',
    'sections/slice_tables.c', 'sections/warnings.c', 'study.c',
)

report_assets = files('output/report.css')
foreach name : ['block_lines', 'block_map', 'error', 'ladder', 'machines', 'roofline', 'save', 'scaling', 'speedup',
                'style', 'throughput', 'time', 'trip']
    report_assets += files('../plots' / name + '.gp')
endforeach
foreach language : ['en', 'ru']
    foreach name : ['method', 'scores', 'task', 'warnings']
        report_assets += files('sections/text' / language / name + '.md')
    endforeach
endforeach

# A machine without a GPU borrows this run's charts.
report_assets += files('../results/reference/h100.csv')

report_sources += custom_target('report_assets', input: report_assets, output: 'report_assets.c',
                                command: [embed, 'report_assets', meson.project_source_root(), '@INPUT@'])

report = declare_dependency(
    link_with: static_library('report', report_sources, dependencies: core),
    dependencies: core)
