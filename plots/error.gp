# Error against throughput, with a marker for each variant.
load 'style.gp'

set logscale xy
set xrange [10.0**floor(log10(x_min / 1.2)) : 10.0**ceil(log10(x_max * 1.2))]
set yrange [10.0**floor(log10(y_min / 1.2)) : 10.0**ceil(log10(y_max * 1.2))]
set format y '%.0e'
if (y_max / y_min < 100) {
    set for [e = floor(log10(y_min)) - 1 : ceil(log10(y_max))] ytics add (2 * 10.0**e, 5 * 10.0**e)
}
plot @MARKERS

load 'save.gp'
