% Each factory has an inspector. A pump is certified if it passes both tests.
declare agent acme_inspector:
declare evidence:
pressure_test : t.  endurance_test : 0~0.9.
certified : t :- pressure_test : t, endurance_test : t.
certified : 0~0.9 :- endurance_test : 0~0.5.

declare agent delta_inspector:
declare evidence:
pressure_test : t.  endurance_test : t.
certified : t :- pressure_test : t, endurance_test : t.
