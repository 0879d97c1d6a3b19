# The optimisation ladder: a bar for each variant, and a line for each mark (the ceiling, cuBLAS).
load 'style.gp'

bars = series
@ACROSS
do for [i = 1 : marks] {
    y_max = larger(y_max, mark_at[i])
    set arrow from first mark_at[i], graph 0 to first mark_at[i], graph 1 nohead linestyle 100 + i front
}
set xrange [0 : y_max * 1.02]

# Labels of six digits would touch.
decade = 10.0**floor(log10(y_max))
if (y_max >= 1e5) { set xtics decade * (y_max < 3 * decade ? 0.5 : y_max < 6 * decade ? 1 : 2) }
if (marks > 0) {
    plot @BARS, for [i = 1 : marks] NaN linestyle 100 + i title mark[i]
} else {
    plot @BARS
}

load 'save.gp'
