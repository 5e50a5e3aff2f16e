:- use_module(library(policy)).

%   A shop whose floor is 5/4 of the cost, or the cost itself for a student. It has no cost for a
%   horn, and it sells at most 10 items in all.

:- dynamic shop:issue/2, shop:hypothesis/1, shop:only_heard/1, shop:given/1, shop:rule/5.

shop:issue(item, [bell, horn]).
shop:issue(price, numbers).
shop:issue(count, numbers).

shop:hypothesis(student).

shop:given(cost(bell, 8)).
shop:given(sold(ann, 3)).
shop:given(sold(bob, 3)).

shop:rule(opening, 0, deal, fact(deal(I, V)), [fact('__offer'(I, V))]).
shop:rule(rules, 0, markup, fact(markup(1)), [fact(student)]).
shop:rule(rules, 0, markup, fact(markup(5/4)), [no(fact(student))]).
shop:rule(rules, 1, margin, false,
          [fact(deal(item, I)), fact(deal(price, P)), lookup(cost(I, C)), fact(markup(M)), P < C*M]).
shop:rule(rules, 2, stock, false,
          [fact(deal(count, N)), total(sum, [item([K, W], [fact(sold(W, K))], [])], S), S+N > 10]).
shop:rule(rules, 3, each, false, [fact(deal(count, N)), fact(deal(price, P)), P/N < 1, P > 50]).

broken(Item, Price, Count, Claims, Labels) :-
    findall(Label, policy_broken(shop, [item=Item, price=Price, count=Count], Claims, Label), Labels).

:- begin_tests(policy).

test(an_offer_on_the_floor_is_legal, Labels == []) :-
    broken(bell, 10, 4, [], Labels).

test(each_broken_rule_is_named, Labels == [margin, stock]) :-
    broken(bell, 999r100, 5, [], Labels).

test(a_float_is_the_decimal_that_it_prints_as, Labels == [margin]) :-
    broken(bell, 9.99, 1, [], Labels).

test(a_label_may_be_given) :-
    once(policy_broken(shop, [item=bell, price=9, count=1], [], margin)),
    \+ policy_broken(shop, [item=bell, price=9, count=1], [], stock).

test(a_claim_counts, Labels == []) :-
    broken(bell, 8, 1, [student], Labels).

test(a_claim_and_its_denial_have_no_support, Labels == [support]) :-
    broken(bell, 8, 1, [student, -student], Labels).

test(a_claim_cannot_supply_a_row, Labels == [margin]) :-
    broken(horn, 99, 1, [cost(horn, 1)], Labels).

test(a_lookup_has_to_find_a_row, Labels == [margin]) :-
    broken(horn, 99, 1, [], Labels).

test(a_division_by_zero_breaks_its_rule, Labels == [each]) :-
    broken(bell, 51, 0, [], Labels).

test(a_false_condition_guards_a_division_by_zero, Labels == []) :-
    broken(bell, 50, 0, [], Labels).

test(an_issue_is_given_once, error(domain_error(each_issue_once, _))) :-
    policy_broken(shop, [price=1, price=99], [], _).

test(an_offer_is_ground, error(instantiation_error)) :-
    policy_broken(shop, [price=_], [], _).

:- end_tests(policy).
