% Constraint Handling Rules.
%
% The declarations and rules of a file are collected as it is read, and at its
% end they are translated to plain Prolog. That happens in each module that sees
% the operators of this library.
%
%   chr/syntax      reads declarations and rules, and rejects bad ones
%   chr/types       checks types, and writes the checks that are made at run time
%   chr/guards      finds what a guard can do, and which of its tests can go early
%   chr/plan        decides what each constraint tries, and when it is stored
%   chr/tables      writes the goals that store, find and remove constraints
%   chr/generate    writes the clauses
%   chr/terms       has what those share
%
% The clauses run on chr/store, chr/variables and chr/history, and
% chr/chr_runtime shows the store to programs.

:- module(chr,
          [ chr_show_store/1,
            current_chr_constraint/1,
            find_chr_constraint/1,
            op(1200, xfx, @),
            op(1190, xfx, pragma),
            op(1180, xfx, ==>),
            op(1180, xfx, <=>),
            op(1150, fx, chr_constraint),
            op(1150, fx, chr_declaration),
            op(1150, fx, chr_preprocessor),
            op(1150, fx, chr_type),
            op(1150, fx, constraints),
            op(1150, fx, handler),
            op(1150, fx, rules),
            op(1150, fx, ?),
            op(1130, xfx, --->),
            op(1100, xfx, \),
            op(500, yfx, #)
          ]).

:- use_module(library(chr/chr_runtime)).
:- use_module(library(chr/generate)).
:- use_module(library(chr/plan)).
:- use_module(library(chr/syntax)).
:- use_module(library(chr/history), []).
:- use_module(library(chr/store), []).
:- use_module(library(chr/variables), []).
:- use_module(library(when), []).

:- create_prolog_flag(chr_toplevel_show_store, true, [keep(true)]).
:- residual_goals(chr_runtime:shown_constraints).

% collected(File, Item): what has been read of a file that is being loaded.
:- dynamic collected/2.

expansion(begin_of_file, _) :-
    !,
    prolog_load_context(source, File),
    retractall(collected(File, _)),
    fail.
expansion(end_of_file, Clauses) :-
    !,
    prolog_load_context(source, File),
    findall(Item, retract(collected(File, Item)), Items),
    Items \== [],
    prolog_load_context(module, Module),
    plan(Module, Items, Program),
    program_clauses(Program, Clauses, [end_of_file]).
expansion(Term, []) :-
    is_chr(Term),
    prolog_load_context(module, Module),
    current_op(1150, fx, Module:chr_constraint),
    source_location(_, Line),
    items(Term, Line, Items),
    prolog_load_context(source, File),
    forall(member(Item, Items), assertz(collected(File, Item))).

:- multifile system:term_expansion/2.
:- dynamic system:term_expansion/2.

system:term_expansion(Term, Clauses) :-
    expansion(Term, Clauses).
