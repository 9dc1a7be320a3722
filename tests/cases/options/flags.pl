% The flags. The last row checks that each has one.

:- include('../walk').

parses(Text, Term) :-
    term_to_atom(Read, Text),
    Read =@= Term.

on_terminal(Goal, Text) :-
    with_output_to(string(Text), ( set_stream(current_output, tty(true)), Goal )).

grow(List) :- grow([x|List]).

with_small_rationals(Goal) :-
    setup_call_cleanup(set_prolog_flag(max_rational_size, 8), Goal, set_prolog_flag(max_rational_size, infinite)).

:- det(twice/0).
twice.
twice.

:- table number_from/2.
number_from(N, M) :- between(N, inf, M).

% flag_works(?Flag, ?Value, :Goal): Goal succeeds only while Flag has Value.
flag_works(access_level, system, catch(op(500, xfy, m3:'|'), error(permission_error(_, _, _), _), fail)).
flag_works(argv, [a], current_prolog_flag(argv, [a])).
flag_works(back_quotes, atom, parses('`a`', a)).
flag_works(char_conversion, true, setup_call_cleanup(char_conversion(x, y), parses(x, y), char_conversion(x, x))).
flag_works(character_escapes, false, parses('\'\\n\'', '\\n')).
flag_works(color_term, true, on_terminal(ansi_format(bold, x, []), "\e[1mx\e[0m")).
flag_works(hyperlink_term, true, \+ on_terminal(ansi_hyperlink(current_output, '/a'), "/a")).
flag_works(debug, true, current_prolog_flag(debug, true)).
flag_works(occurs_check, true, \+ X = f(X)).
flag_works(determinism_error, silent, twice).
flag_works(double_quotes, codes, parses('"a"', [97])).
flag_works(encoding, iso_latin_1, ( open(f, write, S), write(S, '\xe9\'), close(S), file_bytes(f, [233]) )).
flag_works(float_format, '~1f', writes(write(0.26), '0.3')).
flag_works(float_overflow, infinity, 1.0Inf is 1.0e308 * 10).
flag_works(float_rounding, to_positive, 0.33333333333333337 is 1 / 3.0).
flag_works(float_undefined, nan, 1.5NaN is sqrt(-1)).
flag_works(float_underflow, error, raises(_ is 1.0e-308 / 10, evaluation_error(float_underflow))).
flag_works(float_zero_div, infinity, 1.0Inf is 1 / 0.0).
flag_works(iso, true, ( X is 4 / 2, X == 2.0 )).
flag_works(max_rational_size_action, float, with_small_rationals(0.5 is 1 rdiv 2)).
flag_works(optimise, true, ( loaded('f.pl', ':- use_module(library(debug)). f1 :- assertion(fail).'), answers(y, f1, [y]) )).
flag_works(optimise_debug, true, ( loaded('f.pl', ':- use_module(library(debug)). f2 :- assertion(fail).'), answers(y, f2, [y]) )).
flag_works(os_argv, [a], current_prolog_flag(os_argv, [a])).
flag_works(posix_shell, '/no/such/shell', \+ catch(shell(true), _, fail)).
flag_works(prefer_rationals, true, 1r2 is 1 / 2).
flag_works(print_write_options, [], writes(print('A'), 'A')).
flag_works(program_space_limit, 0, raises(assertz(f3), resource_error(program_space))).
flag_works(rational_syntax, natural, ( parses('2/4', 1r2), writes(write(1r2), '1/2') )).
flag_works(stack_limit, 4_000_000, raises(grow([]), resource_error(_))).
flag_works(table_incremental, true, ( table(t1/0), predicate_property(t1, tabled(incremental)) )).
flag_works(table_subsumptive, true, ( table(t2/0), predicate_property(t2, tabled(subsumptive)) )).
flag_works(table_space, 1_000_000, raises(number_from(1, _), resource_error(_))).
flag_works(tmp_dir, '.', ( tmp_file(x, File), file_directory_name(File, Folder), same_file(Folder, '.') )).
flag_works(unknown, fail, answers(y, f4, [])).
flag_works(user_flags, error, raises(set_prolog_flag(misspelt, true), domain_error(prolog_flag, _))).
flag_works(var_prefix, true, parses('A', 'A')).
flag_works(allow_variable_name_as_functor, true, parses('_f(A(b))', '_f'('A'(b)))).
flag_works(verbose, silent, on_standard_error(print_message(informational, format(a, [])), "")).
flag_works(warn_override_implicit_import, false,
           heard(( loaded('m.pl', ':- module(m1, [f5/0]). f5.'), loaded('f.pl', 'f5.') ), [])).

on_standard_error(Goal, Text) :-
    stream_property(Old, alias(user_error)),
    open(errors, write, S),
    setup_call_cleanup(set_stream(S, alias(user_error)), Goal, ( set_stream(Old, alias(user_error)), close(S) )),
    read_file_to_string(errors, Text, []).

works(flag, Flag, with_flag(Flag, Value, Goal)) :-
    flag_works(Flag, Value, Goal).
works(flag, 'char_conversion, in a source file',
      ( loaded('f.pl', ':- char_conversion(\'\xe9\\', y), set_prolog_flag(char_conversion, true).\n% It\'s on.\nf7(\xe9\). f7(\'\xe9\\').'),
        set_prolog_flag(char_conversion, false), answers(X, f7(X), [y, '\xe9\']) )).
works(flag, 'a flag of one module',
      ( set_prolog_flag(m2:unknown, fail), set_prolog_flag(m2:double_quotes, codes),
        answers(y, m2:f6, []), is_undefined(f6), parses('"a"', "a") )).
works(create_prolog_flag/3, access(_), ( create_prolog_flag(c1, a, [access(read_only)]), is_refused(set_prolog_flag(c1, b)) )).
works(create_prolog_flag/3, keep(_), ( set_prolog_flag(c2, a), create_prolog_flag(c2, b, [keep(true)]), current_prolog_flag(c2, a) )).
works(create_prolog_flag/3, type(_), ( create_prolog_flag(c3, a, [type(term)]), set_prolog_flag(c3, f(1)) )).
works(set_prolog_stack/2, limit(_),
      ( current_prolog_flag(stack_limit, Old),
        with_flag(stack_limit, Old, ( set_prolog_stack(global, limit(8_000_000)), current_prolog_flag(stack_limit, 8_000_000) )) )).
works(flag, max_rational_size, with_small_rationals(raises(_ is 1 rdiv 2, resource_error(tripwire(_, 1r2))))).
works(flag, max_table_answer_size,
      ( set_prolog_flag(max_table_answer_size, infinite), \+ current_prolog_flag(max_table_answer_size, _) )).
% It cannot be switched off again.
works(flag, fileerrors, setup_call_cleanup(fileerrors(Old, false), \+ see('no such file'), fileerrors(_, Old))).
works(flag, protect_static_code, ( set_prolog_flag(protect_static_code, true), raises(clause(grow(_), _), permission_error(_, _, _)) )).
works(flag, 'each has a row', forall(( current_prolog_flag(Flag, _), \+ has_row(Flag) ), ( writeln(Flag), fail ))).

refused(flag, Flag, set_prolog_flag(Flag, Value)) :-
    member(Flag-Value,
           [ allow_dot_in_atom-true, character_escapes_unicode-false,
             file_name_case_handling-case_insensitive, file_name_variables-true,
             heartbeat-1, max_answers_for_subgoal-1, max_integer_size-1000, max_table_answer_size-1,
             max_table_subgoal_size-1, quasi_quotations-false, sandboxed_load-true, stream_type_check-true,
             threads-true, toplevel_goal-main, toplevel_mode-recursive, write_attributes-dots
           ]).
refused(flag, Flag, set_prolog_flag(Flag, 0)) :-
    member(Flag,
           [ address_bits, arch, bounded, dialect, traditional, emulated_dialect,
             executable, ferrolog_version, float_max, float_max_integer, float_min,
             integer_rounding_function, max_arity, max_char_code, max_integer, max_procedure_arity,
             max_tagged_integer, min_integer, min_tagged_integer, pid, unix, version, version_data
           ]).

harmless(flag, Flag, Reason, with_flag(Flag, Value, true)) :-
    member(Flag-Value-Reason,
           [ autoload-false-'in SWI-Prolog it loads the libraries at once',
             cpu_count-1-'it only says where goals run',
             gc-false-'collection cannot be seen',
             generate_debug_info-false-'the tracer needs no preparation',
             last_call_optimisation-false-'it would only use more memory',
             max_answers_for_subgoal_action-suspend-'its limit cannot be set',
             max_table_answer_size_action-fail-'its limit cannot be set',
             max_table_subgoal_size_action-abstract-'its limit cannot be set',
             verbose_load-normal-'a load prints no progress',
             xref-true-'it is for tools to read'
           ]).

has_row(Flag) :-
    (   row(flag, Flag, _, _)
    ->  true
    ;   % These are tested from the command line and the toplevel, and the last were made above.
        memberchk(Flag, [answer_write_options, debugger_write_options, on_error, on_warning,
                          toplevel_list_wfs_residual_program, c1, c2, c3])
    ).
