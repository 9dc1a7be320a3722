% The options of loading, and the directives. Each row has predicates and modules of its own.

:- include('../walk').

% loads(+Options, +Text): loads a file of this text.
loads(Options, Text) :-
    put_file('f.pl', Text),
    load_files(f, Options).

works(load_files/2, encoding(_), ( loads([encoding(iso_latin_1)], 'l1(\'\xc3\\xa9\\').'), answers(A, l1(A), ['\xc3\\xa9\']) )).
works(load_files/2, expand(_), ( put_file('g1.pl', 'l2.'), load_files('g*.pl', [expand(true)]), answers(y, l2, [y]) )).
works(load_files/2, if(not_loaded), ( loads([], 'l3(1).'), loads([if(not_loaded)], 'l3(2).'), answers(X, l3(X), [1]) )).
works(load_files/2, if(changed), ( loads([], ':- flag(l4, N, N + 1).'), load_files(f, [if(changed)]), flag(l4, 1, 1) )).
works(load_files/2, if(exists), load_files(absent, [if(exists)])).
works(load_files/2, imports(_), ( loads([imports([l5/0])], ':- module(m5, [l5/0, l6/0]). l5. l6.'), is_undefined(l6) )).
works(load_files/2, module(_), ( loads([module(m7)], ':- module(other7, []). l7.'), answers(y, m7:l7, [y]) )).
works(load_files/2, must_be_module(_), raises(loads([must_be_module(true)], 'l8.'), domain_error(module_header, _))).
works(load_files/2, optimise(_),
      ( loads([optimise(true)], ':- use_module(library(debug)). l9 :- assertion(fail).'), answers(y, l9, [y]) )).
works(load_files/2, redefine_module(_),
      ( loaded('g.pl', ':- module(m10, []). l(1).'), loads([redefine_module(true)], ':- module(m10, []). l(2).'),
        answers(X, m10:l(X), [2]) )).
works(load_files/2, reexport(_),
      ( put_file('f.pl', ':- module(m11, [l11/0]). l11.'), load_files(m12:f, [reexport(true)]),
        module_property(m12, exports([l11/0])) )).
works(load_files/2, scope_settings(_),
      ( loads([scope_settings(false)], ':- style_check(-singleton).'), \+ style_check(?(singleton)), style_check(+singleton) )).
works(load_files/2, stream(_), ( open_string('l13(stream).', S), loads([stream(S)], 'l13(disk).'), answers(X, l13(X), [stream]) )).
refused(load_files/2, Option, loads([Option], '')) :-
    member(Option, [check_script(false), derived_from(x), dialect(sicstus), format(qlf), redefine_module(ask), sandboxed(true)]).
harmless(load_files/2, Option, 'a load prints no progress, saves nothing, and knows a change by the text', loads([Option], '')) :-
    member(Option, [autoload(true), modified(0), qcompile(auto), register(false), silent(true)]).

works(directive, det/1, ( loads([], ':- det(d1/1). d1(1). d1(2).'), raises(d1(_), determinism_error(_, det, nondet, _)) )).
works(directive, (discontiguous)/1, heard(loads([], ':- discontiguous d2/1. d2(1). d3. d2(2).'), [])).
works(directive, (dynamic)/1, ( loads([], ':- dynamic d4/0.'), answers(y, d4, []) )).
works(directive, encoding/1, ( loads([], ':- encoding(iso_latin_1).\nd5(\'\xc3\\xa9\\').'), answers(A, d5(A), ['\xc3\\xa9\']) )).
works(directive, export/1, ( loads([], ':- module(m14, []). :- export(d6/0). d6.'), answers(y, d6, [y]) )).
works(directive, if/1, ( loads([], ':- if(fail). d7(1). :- elif(true). d7(2). :- else. d7(3). :- endif.'), answers(X, d7(X), [2]) )).
works(directive, import/1, ( loads([], ':- module(m15, []). d8.'), import(m15:d8/0), answers(y, d8, [y]) )).
works(directive, include/1, ( put_file('g.pl', 'd9(1).'), loads([], ':- include(g). d9(2).'), answers(X, d9(X), [1, 2]) )).
works(directive, initialization(_, after_load), writes(loads([], ':- initialization(write(b), after_load). :- write(a).'), ab)).
works(directive, initialization(_, now), writes(loads([], ':- initialization(write(a), now). :- write(b).'), ab)).
works(directive, initialization(_, program),
      ( put_file('g.pl', ':- initialization(write(b), program).'), writes(loads([], ':- [g]. :- write(a).'), ab) )).
works(directive, (meta_predicate)/1, ( loads([], ':- meta_predicate d10(:, -). d10(X, X).'), answers(X, d10(a, X), [user:a]) )).
works(directive, (multifile)/1,
      ( loaded('g.pl', ':- multifile d11/1. d11(1).'), loads([], ':- multifile d11/1. d11(2).'), answers(X, d11(X), [1, 2]) )).
works(directive, no_style_check/1, heard(loads([], ':- no_style_check(single_var). d12(X).'), [])).
works(directive, set_module(base(_)), ( assertz(m16:d13), set_module(m17:base(m16)), answers(y, m17:d13, [y]) )).
works(directive, set_module(class(_)), ( set_module(m18:class(library)), module_property(m18, class(library)) )).
works(directive, style_check(-singleton), heard(loads([], ':- style_check(-singleton). d14(X).'), [])).
works(directive, style_check(-(discontiguous)), heard(loads([], ':- style_check(-discontiguous). d15(1). d16. d15(2).'), [])).
works(directive, (table)/1, ( loads([], ':- table d17/0. d17 :- d17. d17.'), answers(y, d17, [y]) )).
works(directive, (thread_local)/1, ( loads([], ':- thread_local d18/0.'), answers(y, d18, []) )).
works(directive, (dynamic) as incremental,
      ( loads([], ':- dynamic d19/1 as incremental. :- table d20/1 as incremental. d20(X) :- d19(X).'),
        answers(X, d20(X), []), assertz(d19(1)), answers(X, d20(X), [1]) )).
works(directive, 'an unknown option of a predicate', raises(dynamic(d21/0 as max_answers(1)), domain_error(_, _))).
works(directive, (module_transparent)/1,
      ( loads([], ':- module_transparent d25/1. d25(M) :- context_module(M).'), answers(M, m21:d25(M), [m21]) )).
works(directive, expects_dialect/1,
      ( make_directory_path(dialect), put_file('dialect/own.pl', ':- module(own, [d26/0]). d26.'),
        assertz(file_search_path(library, '.')),
        writes(loads([], ':- expects_dialect(own). :- d26, prolog_load_context(dialect, D), write(D).'), own) )).
works(load_files/2, dialect(_),
      ( make_directory_path(dialect), put_file('dialect/other.pl', ':- module(other, [d27/0]). d27.'),
        assertz(file_search_path(library, '.')),
        writes(loads([dialect(other)], ':- d27, prolog_load_context(dialect, D), write(D).'), other) )).
refused(directive, expects_dialect(sicstus), expects_dialect(sicstus)).
refused(directive, module/3, heard_error(':- module(m19, [], [sicstus]).')).
refused(directive, set_module(program_space(_)), set_module(m20:program_space(1000))).
harmless(directive, initialization(_, When), 'no state is saved or restored', initialization(fail, When)) :-
    member(When, [prepare_state, restore, restore_state]).
harmless(directive, Name/1, 'it describes a program to other tools', call(Name, d22/0)) :-
    member(Name, [mode, public, require, volatile]).
harmless(directive, redefine_system_predicate/1, 'what may be redefined needs no notice', redefine_system_predicate(d23)).
harmless(directive, (dynamic) as Option, 'it chooses among ways to the same answers', dynamic(d24/0 as Option)) :-
    member(Option, [abstract(0), lazy, local, opaque, private, shared, subsumptive, variant, volatile]).

heard_error(Text) :-
    heard(loads([], Text), [error-Error|_]),
    throw(Error).
