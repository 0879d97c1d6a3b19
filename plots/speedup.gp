# Speed-up against size. The level line at 1 is the baseline.
load 'style.gp'

y_min = smaller(y_min, 1)
y_max = larger(y_max, 1)
@X_AXIS
@Y_AXIS
set arrow from graph 0, first 1 to graph 1, first 1 nohead linestyle 103 back
plot @INTERVALS, @LINES

load 'save.gp'
