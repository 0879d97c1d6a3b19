# Time against size. On logarithmic axes a line's slope is the power of the size that the time grows with.
load 'style.gp'

@X_AXIS
@Y_AXIS
plot @INTERVALS, @LINES

load 'save.gp'
