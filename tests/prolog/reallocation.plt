:- use_module(library(reallocation)).

:- begin_tests(reallocation).

source(Name, Path-Text) :-
    absolute_file_name(library(Name), Path, [extensions([pl]), access(read)]),
    read_file_to_string(Path, Text, []).

agent(Policy, Facts, Agent) :-
    maplist(source, [Policy, reallocation_agent], Sources),
    gensym(system_, System),
    gensym(agent_, Agent),
    system_open(System, Sources, [ag1, ag2, ag3]),
    agent_open(Agent, System, [this_agent(ag1)|Facts]).

test(commits_then_requests, Rules-Out == [1, 2]-tell(ag1, ag2, request(r, []))) :-
    agent(policy_simple, [needs(ag1, r)], Agent),
    agent_acts(Agent, Rules, Out).

test(waits_for_the_reply, Rules-Out == []-none) :-
    agent(policy_simple, [needs(ag1, r)], Agent),
    agent_acts(Agent, _, _),
    agent_acts(Agent, Rules, Out).

test(skips_an_agent_known_to_need_it, To == ag3) :-
    agent(policy_reasons, [needs(ag1, r), needs(ag2, r)], Agent),
    agent_acts(Agent, _, Out),
    Out = tell(_, To, _).

test(one_reply_when_rules_4_and_5_both_hold, all(Rules == [[4]])) :-
    agent(policy_simple, [needs(ag1, r)], Agent),
    agent_reacts(Agent, tell(ag2, ag1, request(r, [])), Rules, _).

test(giving_revises_the_holder, Held == [has(ag2, r)]) :-
    agent(policy_reasons, [has(ag1, r)], Agent),
    agent_reacts(Agent, tell(ag2, ag1, request(r, [needs(ag2, r), not_has(ag2, r)])), _, _),
    agent_believes(Agent, has(_, _), Held).

test(an_unasked_reply_has_no_rule, fail) :-
    agent(policy_reasons, [], Agent),
    agent_reacts(Agent, tell(ag2, ag1, accept(r)), _, _).

test(a_fault_has_its_line, throws(policy_fault(mine, 2, _))) :-
    system_open(faulty, [mine-"fact(a).\ninference(b, [c])."], []).

:- end_tests(reallocation).
