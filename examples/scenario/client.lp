% The client can pay 55 a head at most, and only 50 without music.
declare rules:
:- deal(fee, F), F > 55.
:- deal(fee, F), F > 50, deal(music, none).
