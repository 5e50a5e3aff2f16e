:- module(reallocation,
          [ system_open/3,              % +System, +Sources, +Names
            agent_open/3,               % +Agent, +System, +Facts
            agent_reacts/4,             % +Agent, +Incoming, -Rules, -Outgoing
            agent_acts/3,               % +Agent, -Rules, -Outgoing
            agent_believes/3            % +Agent, +Sentence, -Instances
          ]).
:- set_module(class(library)).

/** <module> Agents that follow a policy of communication rules

After Hussain and Toni, "On the benefits of argumentation for negotiation", section 4. An agent is
a module that holds its compiled ABA framework. A rule applies when its incoming move matches and
its preconditions have an admissible support. The first that applies is used, so every request
gets one reply. A system is a module for what agents have in common: the policy and the names.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(aba).
:- use_module(policy_reader).

%!  system_open(+System, +Sources, +Names) is det.
%
%   Fill the empty module System from Sources, a list of Path-Text, for agents with these Names.

system_open(System, Sources, Names) :-
    sources_statements(Sources, Statements),
    findall(Statement,
            ( member(_-Statement, Statements), Statement \= rule(_, _, _, _, _) ),
            Framework),
    assertz(System:framework(Framework)),
    forall(member(Place-rule(Name, In, Preconditions, Out, Revisions), Statements),
           assertz(System:rule(In, Preconditions, Out, Revisions, Name, Place))),
    aba_compile(System, [fact(party(_))]),
    forall(member(Name, Names), aba_revise(System, +party(Name))).

%!  agent_open(+Agent, +System, +Facts) is det.
%
%   Compile the framework of System into the empty module Agent, and add Facts.

agent_open(Agent, System, Facts) :-
    assertz(Agent:system(System)),
    System:framework(Framework),
    aba_compile(Agent, Framework),
    aba_share(Agent, party(_), System),
    forall(member(Fact, Facts), aba_revise(Agent, +Fact)).

%!  agent_reacts(+Agent, +Incoming, -Rules, -Outgoing) is semidet.
%
%   True when Agent handles the move Incoming by the one rule named in Rules, and replies with
%   Outgoing, which may be `none`. The rule's revisions are applied to Agent's beliefs. Fails if no
%   rule applies.

agent_reacts(Agent, Incoming, [Name], Outgoing) :-
    Agent:system(System),
    System:rule(Incoming, Preconditions, Outgoing, Revisions, Name, Place),
    catch(applied(Agent, Incoming, Preconditions, Outgoing, Revisions),
          unbound(Term),
          policy_fault(Place, '`~w` is reached with an unbound variable. Put a precondition \c
                               that binds it, such as is_agent(Y), first.', [Term])),
    !.

%!  agent_acts(+Agent, -Rules, -Outgoing) is det.
%
%   True when Rules are the rules with no incoming move that Agent applies, one after another, until
%   one sends the move Outgoing. Outgoing is `none` if it runs out of applicable rules first.

agent_acts(Agent, Rules, Outgoing) :-
    (   agent_reacts(Agent, none, [Name], Said)
    ->  Rules = [Name|More],
        (   Said == none
        ->  agent_acts(Agent, More, Outgoing)
        ;   More = [],
            Outgoing = Said
        )
    ;   Rules = [],
        Outgoing = none
    ).

%!  agent_believes(+Agent, +Sentence, -Instances) is det.
%
%   True when Instances are those of Sentence that have an admissible support.

agent_believes(Agent, Sentence, Instances) :-
    findall(Sentence, aba_holds(Agent, [Sentence]), Instances).

% A rule with no incoming or outgoing move applies only if it changes a belief. Otherwise it would
% apply for ever.
applied(Agent, Incoming, Preconditions, Outgoing, Revisions) :-
    aba_holds(Agent, Preconditions),
    (   Incoming-Outgoing == none-none
    ->  once(( member(Revision, Revisions), aba_changes(Agent, Revision) ))
    ;   ground(Outgoing)
    ->  true
    ;   throw(unbound(Outgoing))
    ),
    maplist(aba_revise(Agent), Revisions).
