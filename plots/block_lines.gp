# Time against the block's shape or a macro's value, with a line for each size.
load 'style.gp'

@X_AXIS
@Y_AXIS
plot @INTERVALS, @LINES

load 'save.gp'
