% An employer whose salary bands depend on a candidate's score. Salaries are in thousands.
declare pr:
points(years(5),3). points(degree(masters),1). points(skill(rust),2).
shown(years(Y)) :- years(Y).
shown(degree(D)) :- degree(D).
shown(skill(S)) :- skill(S).

band(70,0). band(80,3). band(90,5).
earned(S) :- band(S,Least), Least <= #sum { P,C : points(C,P), shown(C) }.
:- salary(_), not work_permit.
:- 2 { salary(S) : band(S,_) }.

remote_days(2).
-remote_days(4).

declare pa:
offer: 1 { salary(S) : earned(S) } 1.

declare bs:
promotion_in_a_year.               % nobody has decided any such thing

declare hypotheses:
work_permit. years(5). degree(masters). skill(rust).

declare goal:
salary(70). salary(80). salary(90).
prefer(salary(70),salary(80)). prefer(salary(80),salary(90)).

declare public:
remote_days/1.

declare phrases:
salary(S): "a salary of {S},000".
years(Y): "the candidate has {Y} years' experience".
degree(D): "the candidate has a {D} degree".
skill(S): "the candidate knows {S}".
work_permit: "the candidate may work here".
remote_days(N): "{N} days a week are remote".
promotion_in_a_year: "promotion comes within a year".
