% Unit tests.
%
% The loader makes a module of what lies between begin_tests/1,2 and
% end_tests/1, with the facts '$unit'(Name, Options) and, for each test,
% '$test'(Name, Options, Goal, File:Line).
%
% A test ends as passed, failed, blocked, fixme or skipped. Each instance that
% its forall/1 option gives it counts as a test.

:- module(plunit,
          [ run_tests/0, run_tests/1, current_test/5, current_test_unit/2,
            load_test_files/1, running_tests/0, set_test_options/1,
            test_report/1, '$run_tests'/0
          ]).

:- dynamic
    setting/1,
    running/1,
    fixme/3.

%!  run_tests
%   Runs every unit, and succeeds if no test fails.
run_tests :-
    run_tests(all).

%!  run_tests(+Spec)
%   Runs Unit, Unit:Test, Unit:[Test, ...], or a list of those.
run_tests(Spec) :-
    outcomes(Spec, Outcomes),
    summarise(Outcomes, user_error, '% ', Failed),
    Failed == 0.

%!  '$run_tests'
%   What `ferrolog test` runs.
'$run_tests' :-
    outcomes(all, Outcomes),
    summarise(Outcomes, user_output, '', Failed),
    (   Failed == 0
    ->  true
    ;   halt(1)
    ).

%!  current_test_unit(?Unit, ?Options)
%   Unit is loaded, and began with Options.
current_test_unit(Unit, Options) :-
    unit(Unit, _, Options).

%!  current_test(?Unit, ?Test, ?Line, ?Body, ?Options)
%   Test is a test of Unit, and calling Body runs it.
current_test(Unit, Test, Line, Module:Goal, Options) :-
    unit(Unit, Module, _),
    Module:'$test'(Test, Given, Goal, _:Line),
    as_list(Given, Options).

%!  set_test_options(+Options)
%   silent(true) leaves out the warnings, and timeout(Seconds) limits each test.
%   Tests are always loaded, and run only when asked for. The options for the
%   look of the report and for threads change no verdict.
set_test_options(Options) :-
    must_be(list, Options),
    maplist(check_setting, Options),
    forall(member(Option, Options), asserta(setting(Option))).

check_setting(Option) :-
    must_be(compound, Option),
    (   is_unsupported(Option)
    ->  '$unsupported_option'(Option)
    ;   functor(Option, Name, 1),
        memberchk(Name, [ cleanup, concurrent, format, jobs, load, occurs_check,
                          output, run, show_blocked, silent, sto, timeout
                        ])
    ->  true
    ;   domain_error(test_option, Option)
    ).

is_unsupported(load(never)).
is_unsupported(run(When)) :- When \== manual.
is_unsupported(occurs_check(all)).
is_unsupported(sto(true)).

%!  load_test_files(+Options)
%   Loads NAME.plt for each loaded NAME.pl that has one, into the same module.
load_test_files(Options) :-
    set_test_options(Options),
    forall(( source_file(File),
             atom_concat(File, t, Tests),
             exists_file(Tests)
           ),
           (   module_property(Module, file(File))
           ->  ensure_loaded(Module:Tests)
           ;   ensure_loaded(user:Tests)
           )).

%!  running_tests
%   Prints the tests that are running.
running_tests :-
    forall(running(Test), report(note, Test, 'is running', [])).

%!  test_report(+What)
%   With fixme, prints how each test marked so ended in the last run.
test_report(What) :-
    must_be(oneof([fixme]), What),
    forall(fixme(Test, Reason, Outcome),
           report(note, Test, '~w (fixme: ~w)', [Outcome, Reason])).

unit(Unit, Module, Options) :-
    current_predicate(Module:'$unit'/2),
    Module:'$unit'(Unit, Options).

as_list(Given, List) :-
    (   is_list(Given)
    ->  List = Given
    ;   List = [Given]
    ).

% option_in(?Option, +Options): never binds an option that is a variable.
option_in(Option, Options) :-
    member(Given, Options),
    nonvar(Given),
    Given = Option.

% Units

outcomes(Spec, Outcomes) :-
    retractall(fixme(_, _, _)),
    findall(Outcome, ( selected(Spec, Unit, Tests), unit_outcome(Unit, Tests, Outcome) ), Outcomes).

selected(Spec, Unit, Tests) :-
    must_be(nonvar, Spec),
    (   Spec == all
    ->  true
    ;   is_list(Spec)
    ->  member(Part, Spec),
        selected(Part, Unit, Tests)
    ;   (   Spec = Unit:Named
        ->  as_list(Named, Tests)
        ;   Unit = Spec
        ),
        (   \+ unit(Unit, _, _)
        ->  existence_error(unit_test, Unit)
        ;   true
        )
    ).

unit_outcome(Unit, Names, Outcome) :-
    unit(Unit, Module, Options),
    findall(test(Unit:Name, Place, Module, TestOptions, Goal),
            ( Module:'$test'(Name, Given, Goal, Place),
              \+ \+ memberchk(Name, Names),
              as_list(Given, Own),
              include(subsumes_term(timeout(_)), Options, Inherited),
              append(Own, Inherited, TestOptions)
            ),
            Tests),
    (   option_in(blocked(_), Options)
    ->  member(_, Tests),
        Outcome = blocked
    ;   prepare(Module, Options, Readiness),
        (   Readiness == ready
        ->  findall(Each, ( member(Test, Tests), test_outcome(Test, Each) ), Outcomes),
            clean_up(Module, Options, Unit),
            member(Outcome, Outcomes)
        ;   member(Test, Tests),
            conclude(Readiness, Test, Outcome)
        )
    ).

% prepare(+Module, +Options, -Readiness): ready, skipped or failed(Why).
prepare(_, Options, failed(Format-[Option])) :-
    member(Option, Options),
    objection(Option, Format),
    !.
prepare(Module, Options, Readiness) :-
    catch(( \+ applies(Options, Module)
          ->  Readiness = skipped
          ;   call_options(Options, setup, Module)
          ->  Readiness = ready
          ;   Readiness = failed('its setup failed'-[])
          ),
          Ball,
          ( pass_on_abort(Ball),
            Readiness = failed('its setup raised ~p'-[Ball])
          )).

% A test with a misspelt option would pass without checking anything.
objection(Option, 'ferrolog does not support its option ~p') :-
    nonvar(Option),
    is_unsupported(Option).
objection(Option, 'it has the unknown option ~p') :-
    \+ ( nonvar(Option), ( unusual(Option, _) ; check(Option, _) ; is_plain_option(Option) ) ).

is_plain_option(Option) :-
    functor(Option, Name, Arity),
    memberchk(Name/Arity,
              [ true/0, nondet/0, blocked/1, cleanup/1, concurrent/1, condition/1, fixme/1,
                forall/1, jobs/1, occurs_check/1, setup/1, sto/1, timeout/1
              ]).

% A test that names the kinds of unification that it is for is skipped under any other.
applies(Options, Module) :-
    (   option_in(sto(_), Options)
    ->  current_prolog_flag(occurs_check, Mode),
        memberchk(Mode-Kind, [false-rational_trees, true-finite_trees]),
        option_in(sto(Kind), Options)
    ;   true
    ),
    call_options(Options, condition, Module).

clean_up(Module, Options, Owner) :-
    catch(ignore(call_options(Options, cleanup, Module)),
          Ball,
          ( pass_on_abort(Ball),
            format(user_error, '~Nwarning: the cleanup of ~q raised ~p~n', [Owner, Ball])
          )).

call_options([], _, _).
call_options([Option|Options], Name, Module) :-
    (   compound(Option),
        Option =.. [Name, Goal]
    ->  call(Module:Goal)
    ;   true
    ),
    call_options(Options, Name, Module).

pass_on_abort(Ball) :-
    (   Ball == '$aborted'
    ->  throw(Ball)
    ;   true
    ).

% Tests

% test_outcome(+Test, -Outcome): has a solution for each instance.
test_outcome(Test, Outcome) :-
    Test = test(_, _, _, Options, _),
    (   option_in(blocked(_), Options)
    ->  Outcome = blocked
    ;   setup_call_cleanup(asserta(running(Test), Reference),
                           findall(Each, verdict(Test, Each), Verdicts),
                           erase(Reference)),
        member(Verdict, Verdicts),
        conclude(Verdict, Test, Outcome)
    ).

conclude(Verdict, Test, Outcome) :-
    Test = test(_, _, _, Options, _),
    functor(Verdict, Kind, _),
    (   option_in(fixme(Reason), Options)
    ->  assertz(fixme(Test, Reason, Kind)),
        Outcome = fixme
    ;   Outcome = Kind,
        forall(Verdict = failed(Format-Arguments), report(error, Test, Format, Arguments))
    ).

verdict(Test, Verdict) :-
    catch(instance_verdict(Test, Verdict),
          Ball,
          ( pass_on_abort(Ball),
            Verdict = failed('its generator raised ~p'-[Ball])
          )).

instance_verdict(Test, Verdict) :-
    Test = test(_, _, Module, Options, _),
    (   option_in(forall(Generator), Options)
    ->  term_variables(Generator, Variables),
        call(Module:Generator),
        copy_term(Variables, Values),
        run_checking(Test, Plain),
        (   Plain = failed(Format-Arguments)
        ->  atom_concat('with ~p, ', Format, Longer),
            Verdict = failed(Longer-[Values|Arguments])
        ;   Verdict = Plain
        )
    ;   run_checking(Test, Verdict)
    ).

% Runs an instance with the flag occurs_check as the test or the settings ask.
run_checking(Test, Verdict) :-
    Test = test(_, _, _, Options, _),
    (   ( option_in(occurs_check(Mode), Options) ; setting(occurs_check(Mode)) )
    ->  current_prolog_flag(occurs_check, Usual),
        setup_call_cleanup(set_prolog_flag(occurs_check, Mode),
                           once(run_instance(Test, Verdict)),
                           set_prolog_flag(occurs_check, Usual))
    ;   run_instance(Test, Verdict)
    ).

run_instance(Test, Verdict) :-
    Test = test(Name, _, Module, Options, _),
    prepare(Module, Options, Readiness),
    (   Readiness == ready
    ->  expectation(Options, Expected),
        catch(judge(Expected, Test, Verdict), Ball, judge_exception(Expected, Ball, Verdict)),
        clean_up(Module, Options, Name)
    ;   Verdict = Readiness
    ).

expectation(Options, Expected) :-
    (   option_in(Option, Options),
        unusual(Option, Unusual)
    ->  Expected = Unusual
    ;   convlist(check, Options, Checks),
        Expected = true(Checks)
    ).

unusual(fail, fail).
unusual(false, fail).
unusual(throws(Ball), throws(Ball)).
unusual(exception(Ball), throws(Ball)).
unusual(error(Formal), throws(error(Formal, _))).
unusual(error(Formal, Context), throws(error(Formal, Context))).
unusual(all(Comparison), answers(=, Comparison)).
unusual(set(Comparison), answers(sort, Comparison)).

check(Option, Check) :-
    compound(Option),
    (   Option = true(Check)
    ->  true
    ;   functor(Option, _, 2),
        Check = Option
    ).

judge(true(Checks), Test, Verdict) :-
    Test = test(_, _, Module, Options, _),
    (   limited(Options, first_solution(Test))
    ->  verify(Checks, Module, Verdict)
    ;   Verdict = failed('it failed'-[])
    ).
judge(fail, Test, Verdict) :-
    Test = test(_, _, Module, Options, Goal),
    (   limited(Options, Module:Goal)
    ->  Verdict = failed('it succeeded, and should have failed'-[])
    ;   Verdict = passed
    ).
judge(throws(Ball), Test, failed('it ~w, and should have raised ~p'-[Ending, Ball])) :-
    Test = test(_, _, Module, Options, Goal),
    (   limited(Options, Module:Goal)
    ->  Ending = succeeded
    ;   Ending = failed
    ).
judge(answers(Normalise, Comparison), Test, Verdict) :-
    Test = test(_, _, Module, Options, Goal),
    Comparison =.. [Compare, Template, Listed],
    limited(Options, findall(Template, Module:Goal, Found)),
    call(Normalise, Found, Answers),
    call(Normalise, Listed, Expected),
    (   maplist(Module:Compare, Answers, Expected)
    ->  Verdict = passed
    ;   Verdict = failed('its answers are ~p, and should be ~p'-[Answers, Expected])
    ).

judge_exception(Expected, Ball, Verdict) :-
    (   Expected = throws(General),
        subsumes_term(General, Ball)
    ->  Verdict = passed
    ;   pass_on_abort(Ball),
        (   Expected = throws(General)
        ->  Verdict = failed('it raised ~p, and should have raised ~p'-[Ball, General])
        ;   Verdict = failed('it raised ~p'-[Ball])
        )
    ).

first_solution(Test) :-
    Test = test(_, _, Module, Options, Goal),
    call_cleanup(Module:Goal, Exhausted = true),
    (   ( Exhausted == true ; option_in(nondet, Options) ; once(setting(silent(Silent))), Silent == true )
    ->  true
    ;   report(warning, Test, 'it succeeded with a choice point', [])
    ).

limited(Options, Goal) :-
    (   ( option_in(timeout(Seconds), Options) ; setting(timeout(Seconds)) )
    ->  (   Seconds > 0
        ->  call_with_time_limit(Seconds, Goal)
        ;   once(Goal)
        )
    ;   once(Goal)
    ).

verify([], _, passed).
verify([Check|Checks], Module, Verdict) :-
    (   call(Module:Check)
    ->  verify(Checks, Module, Verdict)
    ;   Verdict = failed('its answer is wrong: ~p does not hold'-[Check])
    ).

% Reports

report(Severity, test(Name, File:Line, _, _, _), Format, Arguments) :-
    format(user_error, '~N~w: test ~q: ', [Severity, Name]),
    format(user_error, Format, Arguments),
    format(user_error, '~n --> ~w:~d~n', [File, Line]).

summarise(Outcomes, Stream, Prefix, Failed) :-
    forall(( member(Kind, [blocked, fixme, skipped]),
             count(Outcomes, Kind, Count),
             Count > 0
           ),
           format(Stream, '~N~w~d ~w~n', [Prefix, Count, Kind])),
    count(Outcomes, passed, Passed),
    count(Outcomes, failed, Failed),
    format(Stream, '~N~w~d passed, ~d failed~n', [Prefix, Passed, Failed]).

count(Outcomes, Kind, Count) :-
    include(==(Kind), Outcomes, Matching),
    length(Matching, Count).
