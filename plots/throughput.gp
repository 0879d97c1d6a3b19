# Throughput against size. A line flattens where the size is large enough to keep the device busy.
load 'style.gp'

@X_AXIS
@Y_AXIS
plot @INTERVALS, @LINES

load 'save.gp'
