:- module(formalisms,
          [ load_framework/2,           % +Module, +File
            load_evidence/2             % +Module, +File
          ]).
:- set_module(class(library)).
:- use_module(library(error)).
:- use_module(asp_modules, []).
:- use_module(bridge).

/** <module> Frameworks and evidence as Prolog modules

Each is loaded as the module that `negolog compile --to prolog` prints for it.

==
?- load_framework(picnic, 'examples/aba/picnic.pl'), picnic:grounded(park_open).
true.
==
*/

:- dynamic loaded/2.

%!  load_framework(+Module:atom, +File) is det.
%
%   True when the framework in File, which may be in any format, has been loaded. Module then has
%   grounded(Sentence) and admissible(Sentence, Assumptions).

load_framework(Module, File) :-
    load(Module, File, arguments).

%!  load_evidence(+Module:atom, +File) is det.
%
%   True when the evidence of the spec in File has been loaded. Of a file with several agents, the
%   one declared as Module is taken. Module then has value(Atom, For, Against).

load_evidence(Module, File) :-
    load(Module, File, evidence).

load(Module, File, Section) :-
    must_be(atom, Module),
    (   ( loaded(Module, _) ; is_unused(Module) )
    ->  true
    ;   permission_error(load_into, module, Module)
    ),
    asp_modules:program_path(File, Path),
    python(module_text(Module, Path, Section), Text),
    forall(retract(loaded(Module, Old)), unload(Module, Old)),
    atom_concat('negolog module ', Module, Source),
    setup_call_cleanup(
        open_string(Text, Stream),
        load_files(Source, [stream(Stream), imports([])]),
        close(Stream)),
    assertz(loaded(Module, Source)).

unload(Module, Source) :-
    abolish_module_tables(Module),
    unload_file(Source),
    atom_concat(Module, '_closure', Theory),
    forall(( current_predicate(_, Theory:Head), predicate_property(Theory:Head, dynamic) ),
           retractall(Theory:Head)).

% Reading the query `m:goal` makes a module m, so one that exists may still be empty.
is_unused(Module) :-
    Module \== user,
    \+ ( current_module(Module),
         current_predicate(_, Module:Head),
         \+ predicate_property(Module:Head, imported_from(_))
       ).
