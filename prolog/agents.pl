:- module(agents,
          [ use_alp/2,
            use_alp/3,
            use_alp/4,
            load_agent/2,
            load_agent/3,
            most_preferred/2,
            more_preferred/3,
            proposal/2,
            proposal/3,
            honesty/3,
            verdict/3,
            counter_offer/3,
            give_inputs/2,
            acceptable/2,
            negotiable/2,
            rejectable/2,
            response/3,
            kb/3,
            update_kb/4
          ]).
:- set_module(class(library)).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(asp_modules, []).
:- use_module(bridge).

/** <module> Abductive programs and negotiating agents

After sections 4.1 to 4.4 of Nguyen, Son, Pontelli and Sakama, "ASP-Prolog for
Negotiation Among Dishonest Agents". Each program or agent is an ASP module
(see asp_modules.pl), whose models are its belief sets.

A proposal is [Goals, Assumptions, Conditions], three lists of literals whose
order does not matter. [true,[],[]] accepts one, and [false,[],[]] rejects it.
Answers are computed one at a time, on backtracking.
*/

%!  use_alp(+Pr, +Pa) is det.
%!  use_alp(+Name:atom, +Pr, +Pa) is det.
%!  use_alp(+Name:atom, +Pr, +Pa, +Options:list) is det.
%
%   True when the abductive program with the rules in file Pr and the
%   abducibles in file Pa has been loaded as the module Name, which by
%   default is named after Pr. Files and Options are as for use_asp/3.

use_alp(Pr, Pa) :-
    asp_modules:program_path(Pr, Path),
    asp_modules:file_stem(Path, Name),
    use_alp(Name, Pr, Pa).

use_alp(Name, Pr, Pa) :-
    use_alp(Name, Pr, Pa, []).

use_alp(Name, Pr, Pa, Options) :-
    must_be(atom, Name),
    maplist(asp_modules:program_path, [Pr, Pa], [PrPath, PaPath]),
    python(use_alp(Name, PrPath, PaPath, Options), _).

%!  load_agent(+Agent:atom, +File) is det.
%!  load_agent(+Agent:atom, +File, +Options:list) is det.
%
%   True when the spec in File has been loaded as the module Agent. Of a
%   file with several agents, the one declared as Agent is taken. File and
%   Options are as for use_asp/3.

load_agent(Agent, File) :-
    load_agent(Agent, File, []).

load_agent(Agent, File, Options) :-
    must_be(atom, Agent),
    asp_modules:program_path(File, Path),
    python(load_agent(Agent, Path, Options), _).

%!  most_preferred(+Agent, ?Beliefs) is nondet.
%
%   True when no belief set of Agent is preferred to Beliefs.

most_preferred(Agent, Beliefs) :-
    must_be(atom, Agent),
    (   var(Beliefs)
    ->  python(most_preferred(Agent), Beliefs)
    ;   asp_modules:module_model(Agent, Beliefs),
        once(python(preferred_or_not(Agent, Beliefs), true))
    ).

%!  more_preferred(+Agent, ?Better, ?Worse) is nondet.
%
%   True when the belief set Better of Agent is preferred to Worse.

more_preferred(Agent, Better, Worse) :-
    must_be(atom, Agent),
    asp_modules:module_model(Agent, Better),
    asp_modules:module_model(Agent, Worse),
    python(more_preferred(Agent, Better, Worse), true).

%!  proposal(+Agent, ?Proposal) is nondet.
%
%   True when Agent can make Proposal. The most preferred come first.

proposal(Agent, Proposal) :-
    must_be(ground, Agent),
    matching(Proposal, proposals(Agent)).

%!  proposal(+Agent, ?Beliefs, ?Proposal) is nondet.
%
%   True when Agent can make Proposal on the belief set Beliefs.

proposal(Agent, Beliefs, Proposal) :-
    must_be(atom, Agent),
    (   var(Beliefs)
    ->  python(supports(Agent, Proposal), Beliefs)
    ;   asp_modules:discover(Beliefs)
    ),
    matching(Proposal, proposals_of(Agent, Beliefs)).

%!  honesty(+Agent, +Proposal, ?Label) is semidet.
%
%   True when Agent can make Proposal, and the most honest belief set that
%   supports it is `honest`, `unreliable` (it rests on bs, a statement with no
%   grounds either way) or `deceptive` (it rests on a lie).

honesty(Agent, Proposal, Label) :-
    must_be(ground, Agent-Proposal),
    python(honesty(Agent, Proposal), Label).

%!  verdict(+Agent, +Proposal, ?Verdict) is semidet.
%
%   True when Verdict is Agent's verdict on a Proposal that it receives:
%   acceptable(honestly), acceptable(with_disinformation), `negotiable` or
%   `rejectable`.

verdict(Agent, Proposal, Verdict) :-
    must_be(ground, Agent-Proposal),
    python(verdict(Agent, Proposal), Verdict).

%!  counter_offer(+Agent, +Proposal, -Counter) is semidet.
%
%   True when Counter is the nearest proposal that Agent accepts honestly.

counter_offer(Agent, Proposal, Counter) :-
    must_be(ground, Agent-Proposal),
    python(counter_offer(Agent, Proposal), Counter).

%!  give_inputs(+Agent, +Inputs:list) is det.
%
%   True when Agent has been given Inputs, a list of Name=Value.

give_inputs(Agent, Inputs) :-
    must_be(ground, Agent-Inputs),
    python(give_inputs(Agent, Inputs), _).

%!  acceptable(+Agent, +Proposal) is semidet.
%
%   True when Agent can accept Proposal as it stands.

acceptable(Agent, Proposal) :-
    verdict(Agent, Proposal, acceptable(_)).

%!  negotiable(+Agent, +Proposal) is semidet.
%
%   True when Agent cannot accept Proposal, but could reach its goals.

negotiable(Agent, Proposal) :-
    verdict(Agent, Proposal, negotiable).

%!  rejectable(+Agent, +Proposal) is semidet.
%
%   True when Agent cannot reach the goals of Proposal.

rejectable(Agent, Proposal) :-
    verdict(Agent, Proposal, rejectable).

%!  response(+Agent, ?Response, +Proposal) is nondet.
%
%   True when Response is a conscious response of Agent to Proposal.
%   Accepting comes first, then the counter-proposals, then rejecting.

response(Agent, Response, Proposal) :-
    verdict(Agent, Proposal, Verdict),
    Check = verdict_response(Verdict, responses(Agent, Proposal), Response),
    (   ground(Response)
    ->  once(Check)
    ;   call(Check)
    ).

verdict_response(acceptable(_), _, [true, [], []]).
verdict_response(_, Counters, Response) :-
    \+ ( subsumes_term([_|_], Response),
         Response = [Word|_],
         ( Word == true ; Word == false )
       ),
    matching(Response, Counters).
verdict_response(_, _, [false, [], []]).

%!  matching(?Proposal, +Call) is nondet.
%
%   True when Proposal equals, up to the order of its literals, a proposal that
%   Python gives for Call. Proposal is passed as an extra argument, so that
%   Python can skip those that cannot match.

matching(Proposal, Call) :-
    Call =.. Parts,
    append(Parts, [Proposal], Longer),
    Narrowed =.. Longer,
    (   ground(Proposal)
    ->  once(python(Narrowed, Found))
    ;   python(Narrowed, Found)
    ),
    maplist(same_set, Proposal, Found).

:- public same_set/2.

same_set(Pattern, Set) :-
    (   ( var(Pattern) ; atom(Set) )
    ->  Pattern = Set
    ;   is_list(Pattern),
        ground(Pattern)
    ->  sort(Pattern, Sorted),
        sort(Set, Sorted)
    ;   Pattern = [Member|Members],
        select(Member, Set, Rest),
        same_set(Members, Rest)
    ).

%!  kb(+Agent, +Section, ?Statement) is nondet.
%
%   True when Statement is in Section of Agent's spec.

kb(Agent, Section, Statement) :-
    must_be(ground, Agent-Section),
    python(section(Agent, Section), Statement).

%!  update_kb(+Agent, +Section, +Add:boolean, +Value) is det.
%
%   True when Value, a statement or a list of them, has been added to or
%   removed from a Section of Agent: `pr`, `pa`, `lying`, `bs`,
%   `hypotheses`, `goal` or `public`. A change that would make the spec
%   faulty is an error, and changes nothing.

update_kb(Agent, Section, Add, Value) :-
    must_be(ground, Agent-Section),
    must_be(boolean, Add),
    must_be(nonvar, Value),
    (   is_list(Value)
    ->  Statements = Value
    ;   Statements = [Value]
    ),
    python(update_kb(Agent, Section, Add, Statements), _).
