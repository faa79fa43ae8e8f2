"""Every tolerance. All are relative, and in bits."""

AGREEMENT = 84  # two sides that share 25 significant digits agree
GUARD = 32  # quadrature, series and derivatives aim this far short of the working precision
ESTIMATED = 128  # the working precision for terms that contain one of those
CLOSED = 256  # and for the rest, where digits are cheap
HIGHEST = 8192
PLAIN_GAP = 16  # a gap between estimates that is smaller than this is confirmed with more digits
MOST_EXACT = 1 << 17  # the size of the largest rational that is kept exact
TYPED = 44  # values given as floats satisfy an equation if they do so this nearly
VISIBLE = 40  # a term that is smaller than this beside the others calls for more digits
