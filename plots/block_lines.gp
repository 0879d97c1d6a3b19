# Time against the block's shape, from the fewest threads to the most, with a line for each size.
load 'style.gp'

@X_AXIS
@Y_AXIS
plot @INTERVALS, @LINES

load 'save.gp'
