% Assumptions 1 and 2 defeat each other, and either one derives 5.
assumption(1).
assumption(2).
contrary(1,4).
contrary(2,3).
head(r1,3). body(r1,1).
head(r2,4). body(r2,2).
head(r3,5). body(r3,1).
head(r4,5). body(r4,2).
