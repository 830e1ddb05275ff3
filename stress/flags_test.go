package stress

import "flag"

var (
	long = flag.Bool("long", false, "run at full size, which takes minutes")
	seed = flag.Uint64("seed", 1, "the seed for the moments of kills and for damage")
)
