:- module(asp_modules,
          [ use_asp/2,
            use_asp/3,
            entails/2,
            unload_module/1,
            op(900, fy, not)
          ]).
:- set_module(class(library)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(bridge).

/** <module> ASP programs, and their answer sets, as modules

After section 3 of Nguyen, Son, Pontelli and Sakama, "ASP-Prolog for
Negotiation Among Dishonest Agents". An ASP module M answers these goals:

  - M:Literal
    Literal is true in every model of M.
  - M:model(?X)
    X names a model of M. It is a module too, and its own only model.
  - M:clause(?Rule)
    Rule is a rule of M: a term, or a string if Prolog has no term for it.
  - M:assert(+Rule), M:retract(?Rule)
    Add or remove a rule. asserta/1, assertz/1 and retractall/1 work as well.

A file that starts with `:- asp_module.` is loaded as one by use_module/1.
*/

:- multifile system:term_expansion/2, system:goal_expansion/2, user:exception/3,
             prolog:error_message//1.
:- dynamic asp_module/1, defined/2, warned/1.

%!  use_asp(+Name:atom, +File) is det.
%!  use_asp(+Name:atom, +File, +Options:list) is det.
%
%   True when the ASP program in File has been loaded as the module Name,
%   in place of any earlier one. File may leave out `.lp`. Options change
%   limits, as in grounding_seconds(60).

use_asp(Name, File) :-
    use_asp(Name, File, []).

use_asp(Name, File, Options) :-
    must_be(atom, Name),
    program_path(File, Path),
    python(use_asp(Name, Path, Options), _).

system:term_expansion((:- asp_module), [(:- module(Name, [])), (:- Load)]) :-
    prolog_load_context(file, File),
    file_stem(File, Name),
    Load = asp_modules:use_asp(Name, File),
    prolog_load_context(stream, Stream),
    read_string(Stream, _, _).

%!  program_path(+File, -Path:atom) is det.
%
%   True when Path is File, or File with `.lp`, beside the Prolog file that
%   is being loaded or else in the working folder.

:- public program_path/2, file_stem/2.

program_path(File, Path) :-
    must_be(ground, File),
    (   absolute_file_name(File, Found, [extensions(['', lp]), access(exist),
                                         file_errors(fail), solutions(all)]),
        \+ exists_directory(Found)
    ->  working_directory(Folder, Folder),
        (   atom_concat(Folder, Path, Found)
        ->  true
        ;   Path = Found
        )
    ;   format(atom(Path), "~w", [File])
    ).

file_stem(Path, Stem) :-
    file_base_name(Path, Base),
    file_name_extension(Stem, _, Base).

%!  entails(+Module:atom, ?Literal) is nondet.
%
%   True when Literal holds in every model of Module. Unlike Module:Literal,
%   this lists all literals, and reaches those that are named like model/1,
%   clause/1, assert/1 or a predicate of ISO Prolog. So use it for a literal
%   that comes from the other party. It is an error if Module has no model.

entails(Module, Literal) :-
    discover(Module),
    python(entailed(Module, Literal), Literals),
    member(Literal, Literals).

%!  unload_module(+Name:atom) is det.
%
%   True when the ASP module or agent Name has been freed, with its models.

unload_module(Name) :-
    must_be(atom, Name),
    python(unload(Name), _).

:- public discover/1, module_model/2.

% Models are named as they are found, so a name such as p3 may not exist yet.
% Enumerate the models of p until it does, or until they run out.
discover(Name) :-
    must_be(atom, Name),
    ignore(( \+ asp_module(Name),
             \+ temporary(Name),
             asp_module(Parent),
             atom_concat(Parent, Digits, Name),
             atom_number(Digits, Number),
             is_of_type(positive_integer, Number),
             is_free(Name),
             python(models(Parent), _),
             asp_module(Name)
           )).

temporary(Module) :-
    current_module(Module),
    module_property(Module, class(temporary)).

module_model(Module, Model) :-
    (   var(Model)
    ->  python(models(Module), Model)
    ;   discover(Model),
        python(has_model(Module, Model), true)
    ).

module_rule(Module, Rule) :-
    python(rules(Module), Rule-_).

add_rule(Module, Rule) :-
    must_be(nonvar, Rule),
    python(add_rule(Module, Rule), _).

remove_rule(Module, Rule) :-
    (   string(Rule)
    ->  Text = Rule
    ;   python(rules(Module), Found-Text),
        (   Rule = Found
        ->  true
        ;   Rule = (Found :- true),
            Found \= (_ :- _),
            Found \= (:- _)
        )
    ),
    python(remove_rule(Module, Text), true).

remove_rules(Module, Head) :-
    forall(remove_rule(Module, (Head :- _)), true).

		 /*******************************
		 *      CALLED FROM PYTHON      *
		 *******************************/

:- public is_free/1, adopt/2, disown/1, may_be_asked/2, answer/3.

% Name can be used for an ASP module, since it holds no ordinary Prolog code.
is_free(Name) :-
    \+ memberchk(Name, [user, system]),
    \+ ( current_module(Name),
         own_predicate(Name, Predicate),
         \+ defined(Name, Predicate)
       ).

own_predicate(Module, Name/Arity) :-
    current_predicate(Name, Module:Head),
    \+ predicate_property(Module:Head, imported_from(_)),
    \+ ( defined(Module, _),            % A refused assertz/1 leaves an empty predicate.
         predicate_property(Module:Head, number_of_clauses(0))
       ),
    functor(Head, Name, Arity).

% Make Module an ASP module, with a predicate for each [Name, Arity] of literal.
adopt(Module, Predicates) :-
    (   asp_module(Module)
    ->  true
    ;   set_module(Module:base(system)),
        delete_import_module(Module, system),   % So name(a,b) is a literal.
        assertz(asp_module(Module)),
        forall(interface(Name, Action),
               ( Head =.. [Name, Argument],
                 Body =.. [Action, Module, Argument],
                 define(Module, Head, Body)
               ))
    ),
    forall(member([Name, Arity], Predicates), define_literal(Module, Name, Arity)),
    seal(Module).

define_literal(Module, Name, Arity) :-
    functor(Literal, Name, Arity),
    (   taken(Literal)
    ->  warn_once(Name/Arity)
    ;   define(Module, Literal, entails(Module, Literal))
    ).

interface(model, module_model).
interface(clause, module_rule).
interface(Name, Action) :-
    database_action(Name, Action).

database_action(assert, add_rule).
database_action(asserta, add_rule).
database_action(assertz, add_rule).
database_action(retract, remove_rule).
database_action(retractall, remove_rules).

% Literal's name and arity are reserved, by the module interface or by ISO Prolog.
taken(Literal) :-
    functor(Literal, Name, 1),
    interface(Name, _).
taken(Literal) :-
    current_predicate(_, system:Literal),
    predicate_property(system:Literal, iso).

warn_once(Predicate) :-
    (   warned(Predicate)
    ->  true
    ;   assertz(warned(Predicate)),
        print_message(warning, error(literal_hidden(Predicate), _))
    ).

% The predicate is static, and seal/1 caps the module at its present size. So
% Prolog's own assert and retract raise an error, rather than change the module
% without changing its ASP program.
define(Module, Head, Body) :-
    functor(Head, Name, Arity),
    (   defined(Module, Name/Arity)
    ->  true
    ;   sig_atomic(( assertz(defined(Module, Name/Arity)),
                     set_module(Module:program_space(0)),
                     redefine_system_predicate(Module:Head),
                     assertz(Module:(Head :- asp_modules:Body)),
                     compile_predicates([Module:Name/Arity]),
                     seal(Module)
                   ))
    ).

seal(Module) :-
    module_property(Module, program_size(Size)),
    set_module(Module:program_space(Size)).

% Unload an ASP module. Its predicates stay, and raise "not loaded" when called.
% If they were abolished, Prolog would never again call the undefined-predicate
% hook for them.
disown(Module) :-
    retractall(asp_module(Module)),
    (   temporary(Module)
    ->  retractall(defined(Module, _))
    ;   set_module(Module:base(user)),
        set_module(Module:program_space(0))
    ).

% An ASP program is data, so it may call only what the user's own modules
% export.
may_be_asked(Module, Goal) :-
    current_module(Module),
    module_property(Module, class(user)),
    module_property(Module, exports(Exports)),
    functor(Goal, Name, Arity),
    memberchk(Name/Arity, Exports).

answer(Module, Goal, Goal) :-
    call(Module:Goal).

		 /*******************************
		 *     HOOKS INTO THE SYSTEM    *
		 *******************************/

% A literal that the program never mentions should fail, and not raise an
% existence error. So define its predicate on demand.
user:exception(undefined_predicate, Module:Name/Arity, retry) :-
    \+ defined(Module, Name/Arity),
    once(asp_module(_)),
    discover(Module),
    asp_module(Module),
    functor(Literal, Name, Arity),
    (   taken(Literal)
    ->  throw(error(literal_hidden(Name/Arity), _))
    ;   define_literal(Module, Name, Arity)
    ).

clause_module(Clause, Module, Rule) :-
    subsumes_term(_:_, Clause),
    !,
    Clause = Module:Rule.
clause_module(Clause, Module, (Head :- Body)) :-
    subsumes_term((_:_ :- _), Clause),
    !,
    Clause = (Module:Head :- Body).
clause_module(Rule, Module, Rule) :-    % For M:Goal, the hook gets Goal, with M as context.
    prolog_load_context(module, Module),
    Module \== user,
    \+ temporary(Module),
    \+ module_property(Module, file(_)).

:- public is_asp/1, unlisted/2.

is_asp(Module) :-
    atom(Module),
    asp_module(Module).

unlisted(Module, Name/1) :-
    asp_module(Module),
    interface(Name, _).

% These two expansions come last, since they apply to all code loaded after
% them.
%
% Redefining assertz/1 in the module is not enough: assertz(M:Rule) bypasses
% that, and so does M:assertz(Rule) if it was compiled before M was loaded. So a
% database goal that names a module is expanded to test, at run time, whether
% that is an ASP module.
system:goal_expansion(Goal, (asp_modules:is_asp(Module) -> asp_modules:Change ; Goal)) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Clause]),
    database_action(Name, Action),
    bridge:in_users_code,
    clause_module(Clause, Module, Rule),
    Change =.. [Action, Module, Rule].
% Make current_predicate/1 list only the literals of an ASP module, and not its
% interface predicates.
system:goal_expansion(Goal, (Goal, \+ asp_modules:unlisted(Module, Predicate))) :-
    subsumes_term(current_predicate(_:_), Goal),
    Goal = current_predicate(Module:Predicate),
    bridge:in_users_code.

prolog:error_message(literal_hidden(Predicate)) -->
    [ 'Module:Literal cannot reach the literals of ~q, since Prolog uses that name.'-[Predicate],
      nl, 'Ask for them with entails(Module, Literal).'
    ].
