% A reviewer who has tested both cameras. Product B takes sharp pictures, but it breaks.
declare evidence:
sharp(a) : t.  sturdy(a) : 0.9~0.
sharp(b) : t.  sturdy(b) : 0~0.8.

qualityA : 0.9~0 :- sharp(a) : t, sturdy(a) : 0.5~0.
qualityB : 0.3~0 :- sharp(b) : t.
qualityB : 0~0.8 :- sturdy(b) : 0~0.5.
