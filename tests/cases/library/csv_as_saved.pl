% CSV files as programs and people save them, through each of the readers.

:- include('../scratch').

reader(Options, Rows) :- csv_read_file('data.csv', Rows, Options).
reader(Options, Rows) :- findall(Row, csv_read_file_row('data.csv', Row, Options), Rows).
reader(Options, Rows) :- with_stream(S, csv_read_stream(S, Rows, Options)).
reader(Options, Rows) :- csv_options(Compiled, Options), with_stream(S, each_row(S, Compiled, Rows)).
reader(Options, Rows) :- once(phrase_from_file(csv(Rows, Options), 'data.csv')).

with_stream(S, Goal) :-
    setup_call_cleanup(open('data.csv', read, S, [bom(false)]), Goal, close(S)).

each_row(S, Compiled, Rows) :-
    csv_read_row(S, Row, Compiled),
    (   Row == end_of_file
    ->  Rows = []
    ;   Rows = [Row|More],
        each_row(S, Compiled, More)
    ).

% Prints each different outcome that the readers have.
show(Text, Options) :-
    put_file('data.csv', Text),
    findall(Outcome, ( clause(reader(Options, Rows), Goal), outcome(Goal, Rows, Outcome) ), Outcomes),
    list_to_set(Outcomes, Different),
    format('~q~n', [Text]),
    forall(member(Outcome, Different), format('    ~w~n', [Outcome])).

outcome(Goal, Rows, Outcome) :-
    catch(( Goal -> format(string(Outcome), '~q', [Rows]) ; Outcome = fails ), Error, message_to_string(Error, Outcome)).

main :-
    in_scratch(forall(saved(Text, Options), show(Text, Options))),
    forall(member(Rows, [[row(''), row(' '), row(a)], [row('a\rb', '')]]),
           (   phrase(csv(Rows), Codes),
               phrase(csv(Read), Codes),
               format('~q~n', [Read])
           )).

saved('a,b\n1,2', []).
saved('\na,b\n\n1,2\n\n\n', []).
saved('a,b\r\n\r\n1,2\r\n \t', []).
saved('a,b\r1,2\r', []).
saved('a,b\r\r\n1,2\r\r\n', []).
saved('\xef\\xbb\\xbf\"a",b\n  \n1,2\n', []).
saved('"a\r\n\r\nb",c\r"d\re","f""g"\r', []).
saved('a\tb\n\t\n', [separator(0'\t)]).
saved('# one\r\r# two\ra,b\r#,c\r', [skip_header(#)]).
saved('name;price\r\rtea;1,5\r', []).
saved('a;b\n', [arity(2)]).
saved('Prices in May\n\nname,price\n', []).
saved('a,b\n"1\n",2\n1,2,3\n', []).
saved('a,b\n1,2\nTotal\n', []).
saved('a,b\n"1,2\n3,4\n', []).
