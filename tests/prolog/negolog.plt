% The unit `modes` needs the engine: negolog shell negolog.plt -g run_tests.
:- use_module(library(negolog)).

:- begin_tests(sets_and_histories).

test(order_does_not_matter) :-
    agents:same_set([b, -a], [-a, b]).
test(a_subset_is_not_the_set, fail) :-
    agents:same_set([a], [a, b]).
test(a_partial_list_takes_the_rest, all(Rest == [[a, c]])) :-
    agents:same_set([b|Rest], [a, b, c]).
test(the_same_reply_to_the_same_offer_repeats) :-
    negotiation:repeats([offer, reply, offer], reply).
test(the_same_reply_to_another_offer_does_not, fail) :-
    negotiation:repeats([offer, reply, other], reply).
test(the_partners_reply_does_not, fail) :-
    negotiation:repeats([offer, other, reply, offer], reply).

:- end_tests(sets_and_histories).

camera :-
    source_file(camera, Here),
    forall(member(Name-Spec, [s-seller, b-buyer]),
           ( atom_concat('../../examples/camera/', Spec, Relative),
             absolute_file_name(Relative, File, [relative_to(Here)]),
             load_agent(Name, File)
           )).

:- begin_tests(modes, [condition(bridge:hosted), setup(camera)]).

test(proposal_checks) :-
    proposal(s, [[low_pr], [cash], [productB, bargain]]).
test(proposal_completes, set(S == [[cash], [senior], [student]])) :-
    S = [_],
    proposal(s, [[low_pr], S, []]).
test(proposal_finds_a_support, nondet) :-
    proposal(s, M, [[lowest_pr], _, [qualityB]]),
    M:mail_list.
test(proposal_reads_a_support, all(G-S == [[high_pr]-[]])) :-
    most_preferred(s, M),
    proposal(s, M, [G, S, []]).
test(honesty, Labels == [honest, unreliable, deceptive]) :-
    findall(Label,
            ( member(R, [productA, qualityA, qualityB]),
              honesty(s, [[high_pr], [], [R]], Label)
            ),
            Labels).
test(no_acceptance_of_a_rejectable_proposal, fail) :-
    response(b, [true, [], []], [[high_pr], [], []]).
test(rejection_is_always_a_response) :-
    response(s, [false, [], []], [[high_pr], [], []]).
test(an_honest_response_owns_up, R == [-qualityB]) :-
    once(response(s, [[high_pr], [], R], [[high_pr], [qualityB], []])).
test(kb_lists_a_section, all(Lie == [qualityB])) :-
    kb(s, lying, Lie).
test(a_negotiation_is_completed, Last == [false, [], []]) :-
    once(negotiation_moves(s, b, [[[high_pr], [], []], Last])).
test(a_verdict_needs_a_ground_proposal, error(instantiation_error)) :-
    acceptable(s, [_, [], []]).

:- end_tests(modes).
