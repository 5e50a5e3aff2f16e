% The officer who saw the shed.
declare evidence:
cutter_marks : t.
lock_cut : 0.9~0 :- cutter_marks : t.
