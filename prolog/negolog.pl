:- module(negolog, []).
:- set_module(class(library)).
:- reexport(asp_modules).
:- reexport(agents).
:- reexport(negotiation).
:- reexport(formalisms).

/** <module> Negotiating agents whose rules are logic programs

The whole library: ASP modules (asp_modules.pl), agents and proposals
(agents.pl), negotiations (negotiation.pl), and frameworks and evidence
(formalisms.pl). Its predicates call into
negolog's Python code, so they run only in `negolog shell` and in Prolog
strategies. Both have the library loaded already.

==
?- load_agent(s, seller), acceptable(s, [[high_pr], [productA], []]).
true.
==
*/
