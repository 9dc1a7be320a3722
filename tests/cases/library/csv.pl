:- include('../harness').

main :- show_cases.

case(parse('a,1,2.5, 3\n"b,c","d""e","4",\r\n', [], _)).
case(parse('', [], _)).
case(parse('a\n\n"b\nc"', [], _)).
case(parse('a,b\nc', [], _)).
case(parse('a,b\nc', [match_arity(false), functor(r)], _)).
case(parse('a,b', [arity(3)], _)).
case(parse(' a b ; 1 ', [separator(0';), strip(true)], _)).
case(parse('a,1', [convert(false), case(up)], _)).
case(parse('"a",b', [ignore_quotes(true)], _)).
case(parse('#x\n\na', [skip_header(#)], _)).
case(parse('"a', [], _)).
case(generate([r(a, 'b,c', 'd"e', 1.5, "s t", ''), r('x\ny')], [], _)).
case(generate([r('a;b', 'c,d')], [separator(0';)], _)).
case(through_file([row(a, 'b\nc'), row(1, '"')], _, _)).
case(through_file([row('a\n"\n\nb', 'c\n', '\n,'), row(1, 2, 3)], _, _)).

parse(Text, Options, Rows) :-
    atom_codes(Text, Codes),
    phrase(csv(Rows, Options), Codes).

generate(Rows, Options, Text) :-
    phrase(csv(Rows, Options), Codes),
    atom_codes(Text, Codes).

through_file(Rows, AtOnce, OneByOne) :-
    tmp_file(csv, File),
    csv_write_file(File, Rows),
    csv_read_file(File, AtOnce),
    findall(Line-Row, csv_read_file_row(File, Row, [line(Line)]), OneByOne),
    delete_file(File).
