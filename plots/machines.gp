# A bar for each machine, the fastest first. The chart grows taller with their number.
load 'style.gp'

bars = series
@ACROSS
set xrange [0 : y_max * 1.02]
plot @BARS

load 'save.gp'
