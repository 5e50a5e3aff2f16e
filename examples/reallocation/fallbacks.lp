% Ann cannot finish her first plan, so she lets go of the van, which Bob was refused.
declare agent bob:
declare needs:      van.

declare agent ann:
declare has:        van.
declare needs:      van. crane.
declare fallbacks:  cart, rope.

declare agent cat:
declare has:        cart. rope. crane.
declare needs:      crane.
declare knows:      has(ann, van).
