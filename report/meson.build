report_sources = files(
    'charts/chart.c', 'charts/common.c', 'charts/machines.c', 'charts/roofline.c', 'charts/scale.c',
    'charts/settings.c', 'charts/sizes.c', 'charts/variants.c', 'closing_table.c', 'compare.c', 'model/best_blocks.c',
    'model/cliff.c', 'model/crossover.c', 'model/defines.c', 'model/fleet.c', 'model/point.c', 'model/ranking.c',
    'model/roofline_bound.c', 'model/slice.c', 'model/sources.c', 'model/style.c', 'model/timing.c',
    'model/typed_filters.c', 'model/unfinished.c', 'model/view_check.c', 'model/wording.c', 'output/assets.c',
    'output/document.c', 'output/docx.c', 'output/html.c', 'output/markdown.c', 'output/publish.c', 'output/staging.c',
    'output/table.c', 'sections/appendix.c', 'sections/chapter.c', 'sections/findings.c', 'sections/fleet_tables.c',
    'sections/lead.c', 'sections/machine_facts.c', 'sections/method.c', 'sections/openacc.c', 'sections/outliers.c',
    'sections/size_table.c', 'sections/slice_tables.c', 'sections/study/comparison.c', 'sections/study/draft.c',
    'sections/study/failures.c', 'sections/study/ladder.c', 'sections/study/lesson.c', 'sections/study/others.c',
    'sections/study/outline.c', 'sections/study/reasons.c', 'sections/study/settings.c', 'sections/study/setup.c',
    'sections/study/sizes.c', 'sections/study/subject.c', 'sections/study/transfers.c', 'sections/study/user_kernels.c',
    'sections/study/variant_notes.c', 'sections/warnings.c', 'study.c',
)

report_assets = files('output/report.css')
foreach name : ['block_lines', 'block_map', 'error', 'ladder', 'machines', 'roofline', 'save', 'scaling', 'speedup',
                'style', 'throughput', 'time', 'trip']
    report_assets += files('../plots' / name + '.gp')
endforeach

# A machine without a GPU borrows this run's charts.
report_assets += files('../results/reference/h100.csv')

report_sources += custom_target('report_assets', input: report_assets, output: 'report_assets.c',
                                command: [embed, 'report_assets', meson.project_source_root(), '@INPUT@'])

# pandoc takes the page and the styles of report.docx from a document of their own.
reference_docx = custom_target(
    'reference_docx', output: 'reference.docx',
    command: [find_program('python3'), '-m', 'zipfile', '-c', '@OUTPUT@', meson.current_source_dir() / 'output/docx/word'],
    depend_files: files('output/docx/word/_rels/document.xml.rels', 'output/docx/word/document.xml',
                        'output/docx/word/footer1.xml', 'output/docx/word/styles.xml'))
report_sources += custom_target('reference_docx_table', input: reference_docx, output: 'reference_docx.c',
                                command: [embed, 'reference_docx', meson.project_build_root(), '@INPUT@'])

report = declare_dependency(
    link_with: static_library('report', report_sources, dependencies: core),
    dependencies: core)
